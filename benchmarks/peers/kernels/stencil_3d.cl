#define AT(i, j, k) (((k) * ny + (j)) * nx + (i))

KERNEL void stencil_3d(global const double* restrict u, global double* restrict next, int nx,
                       int ny, int nz) {
  index_t i = GLOBAL(0), j = GLOBAL(1);
  if (i < 1 || i >= nx - 1 || j < 1 || j >= ny - 1) return;
  double below = u[AT(i, j, 0)], here = u[AT(i, j, 1)];
  for (index_t k = 1; k < nz - 1; k++) {
    double above = u[AT(i, j, k + 1)];
    next[AT(i, j, k)] = (1.0 / 6.0) * (u[AT(i - 1, j, k)] + u[AT(i + 1, j, k)] +
                                       u[AT(i, j - 1, k)] + u[AT(i, j + 1, k)] + below + above);
    below = here;
    here = above;
  }
}
