inline float4 activate(float4 x) {
  return 0.5f * x * (1.0f + tanh(0.7978845608f * (x + 0.044715f * x * x * x)));
}

KERNEL void gelu(global float4* restrict out, global const float4* restrict in,
                 global const float4* restrict bias, int n, int cols) {
  index_t i = GLOBAL(0);
  if (i < n / 4) out[i] = activate(in[i] + bias[(uint)i % (cols / 4)]);
}
