__device__ float damp(float x);
