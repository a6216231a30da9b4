inline float squared_distance(global const float* a, global const float* b, int dims) {
  float sum = 0.0f;
  for (index_t d = 0; d < dims; d++) {
    float difference = a[d] - b[d];
    sum += difference * difference;
  }
  return sum;
}

KERNEL void kmeans(global const float* restrict points, global const float* restrict centroids,
                   global int* restrict labels, int n, int clusters, int dims) {
  index_t i = GLOBAL(0);
  if (i >= n) return;
  float least = FLT_MAX;
  int nearest = 0;
  for (index_t c = 0; c < clusters; c++) {
    float distance = squared_distance(&points[i * dims], &centroids[c * dims], dims);
    if (distance < least) {
      least = distance;
      nearest = c;
    }
  }
  labels[i] = nearest;
}
