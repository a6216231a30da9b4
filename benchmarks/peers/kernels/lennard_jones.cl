// OpenCL's double3 has a fourth, unused element, and CUDA's has none.
typedef struct {
  double x, y, z;
} triple;

KERNEL void lennard_jones(global triple* restrict forces, global const triple* restrict positions,
                          global const int* restrict neighbours, int per_atom,
                          double cutoff_squared, int atoms) {
  index_t i = GLOBAL(0);
  if (i >= atoms) return;
  double x = positions[i].x, y = positions[i].y, z = positions[i].z;
  double fx = 0.0, fy = 0.0, fz = 0.0;
  for (index_t n = 0; n < per_atom; n++) {
    index_t j = neighbours[n * atoms + i];
    double dx = x - positions[j].x, dy = y - positions[j].y, dz = z - positions[j].z;
    double r2 = dx * dx + dy * dy + dz * dz;
    if (r2 < cutoff_squared) {
      double inverse2 = 1.0 / r2;
      double inverse6 = inverse2 * inverse2 * inverse2;
      double strength = inverse2 * inverse6 * (48.0 * inverse6 - 24.0);
      fx += dx * strength;
      fy += dy * strength;
      fz += dz * strength;
    }
  }
  forces[i].x = fx;
  forces[i].y = fy;
  forces[i].z = fz;
}
