__device__ __forceinline__ float activate(float x) {
  return 0.5f * x * (1.0f + tanhf(0.7978845608f * (x + 0.044715f * x * x * x)));
}

// Adds a bias to each row and applies GELU, four values at a time.
__global__ void gelu(float* __restrict__ out, const float* __restrict__ in,
                     const float* __restrict__ bias, int n, int cols) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 4) {
    float4 v = reinterpret_cast<const float4*>(in)[i];
    float4 b = reinterpret_cast<const float4*>(bias)[i % (cols / 4)];
    v.x = activate(v.x + b.x);
    v.y = activate(v.y + b.y);
    v.z = activate(v.z + b.z);
    v.w = activate(v.w + b.w);
    reinterpret_cast<float4*>(out)[i] = v;
  }
}
