__global__ void old_sum(float* out) {
  __shared__ volatile float part[64];
  part[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = part[threadIdx.x ^ 1];
}

__global__ void shift(int* out, int* count) {
  __shared__ int row[33];
  row[threadIdx.x] = threadIdx.x;
  int next = row[threadIdx.x + 1];
  out[atomicAdd(count, 1)] = next;
}

__global__ void orderly(int* count) {
  __shared__ int row[33];
  row[threadIdx.x] = threadIdx.x;
  __syncthreads();
  atomicAdd(count, row[threadIdx.x + 1]);
}

int main() {}
