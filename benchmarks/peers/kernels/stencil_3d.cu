#define AT(i, j, k) (((k) * ny + (j)) * nx + (i))

// One Jacobi sweep of Laplace's equation. Each thread marches up a column.
__global__ void stencil_3d(const double* __restrict__ u, double* __restrict__ next, int nx, int ny,
                           int nz) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < 1 || i >= nx - 1 || j < 1 || j >= ny - 1) return;
  double below = u[AT(i, j, 0)], here = u[AT(i, j, 1)];
  for (int k = 1; k < nz - 1; k++) {
    double above = u[AT(i, j, k + 1)];
    next[AT(i, j, k)] = (1.0 / 6.0) * (u[AT(i - 1, j, k)] + u[AT(i + 1, j, k)] +
                                       u[AT(i, j - 1, k)] + u[AT(i, j + 1, k)] + below + above);
    below = here;
    here = above;
  }
}
