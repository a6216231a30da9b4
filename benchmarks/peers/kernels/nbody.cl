#define SOFTENING 0.01f

KERNEL void nbody(global const float4* restrict bodies, global float4* restrict accelerations,
                  int n) {
  local float4 tile[BLOCK_X];
  index_t i = GLOBAL(0);
  float4 self = bodies[i];
  float ax = 0.0f, ay = 0.0f, az = 0.0f;
  for (index_t start = 0; start < n; start += BLOCK_X) {
    tile[THREAD(0)] = bodies[start + THREAD(0)];
    SYNC();
    for (index_t j = 0; j < BLOCK_X; j++) {
      float4 other = tile[j];
      float rx = other.x - self.x, ry = other.y - self.y, rz = other.z - self.z;
      float inverse = rsqrt(rx * rx + ry * ry + rz * rz + SOFTENING);
      float s = other.w * inverse * inverse * inverse;
      ax += rx * s;
      ay += ry * s;
      az += rz * s;
    }
    SYNC();
  }
  accelerations[i] = (float4)(ax, ay, az, 0.0f);
}
