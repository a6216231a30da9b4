#define BLOCK_SIZE 256
#define SOFTENING 0.01f

// A body's w is its mass.
__device__ float3 attract(float4 self, float4 other, float3 a) {
  float3 r = make_float3(other.x - self.x, other.y - self.y, other.z - self.z);
  float inverse = rsqrtf(r.x * r.x + r.y * r.y + r.z * r.z + SOFTENING);
  float s = other.w * inverse * inverse * inverse;
  a.x += r.x * s;
  a.y += r.y * s;
  a.z += r.z * s;
  return a;
}

__global__ void nbody(const float4* __restrict__ bodies, float4* __restrict__ accelerations,
                      int n) {
  __shared__ float4 tile[BLOCK_SIZE];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 self = bodies[i];
  float3 a = make_float3(0.0f, 0.0f, 0.0f);
  for (int start = 0; start < n; start += BLOCK_SIZE) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < BLOCK_SIZE; j++) a = attract(self, tile[j], a);
    __syncthreads();
  }
  accelerations[i] = make_float4(a.x, a.y, a.z, 0.0f);
}
