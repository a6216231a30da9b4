// Forces from a neighbour list, which is stored so that a warp reads it in one piece.
__global__ void lennard_jones(double3* __restrict__ forces, const double3* __restrict__ positions,
                              const int* __restrict__ neighbours, int per_atom,
                              double cutoff_squared, int atoms) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= atoms) return;
  double3 self = positions[i];
  double3 f = {0.0, 0.0, 0.0};
  for (int n = 0; n < per_atom; n++) {
    double3 other = positions[neighbours[n * atoms + i]];
    double dx = self.x - other.x, dy = self.y - other.y, dz = self.z - other.z;
    double r2 = dx * dx + dy * dy + dz * dz;
    if (r2 < cutoff_squared) {
      double inverse2 = 1.0 / r2;
      double inverse6 = inverse2 * inverse2 * inverse2;
      double strength = inverse2 * inverse6 * (48.0 * inverse6 - 24.0);
      f.x += dx * strength;
      f.y += dy * strength;
      f.z += dz * strength;
    }
  }
  forces[i] = f;
}
