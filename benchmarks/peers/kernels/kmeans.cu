#include <cfloat>

__device__ float squared_distance(const float* a, const float* b, int dims) {
  float sum = 0.0f;
  for (int d = 0; d < dims; d++) {
    float difference = a[d] - b[d];
    sum += difference * difference;
  }
  return sum;
}

// Assigns each point to its nearest centroid.
__global__ void kmeans(const float* __restrict__ points, const float* __restrict__ centroids,
                       int* __restrict__ labels, int n, int clusters, int dims) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float least = FLT_MAX;
  int nearest = 0;
  for (int c = 0; c < clusters; c++) {
    float distance = squared_distance(&points[i * dims], &centroids[c * dims], dims);
    if (distance < least) {
      least = distance;
      nearest = c;
    }
  }
  labels[i] = nearest;
}
