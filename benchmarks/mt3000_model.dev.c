// Kernels that do what the logged runs did, for mt3000_model.py. Matrices are n by n. A run covers
// only their first `rows` rows and the first `steps` of a product, so that large sizes stay cheap.
#include <compiler/m3000.h>

#include "hthread_device.h"

#define KERNEL(name) \
  __global__ void name(int n, int rows, int steps, double* a, double* b, double* c)

static int first_of(int count) { return count * get_thread_id() / get_group_size(); }
static int end_of(int count) { return count * (get_thread_id() + 1) / get_group_size(); }

KERNEL(gemm_direct) {
  const int first = first_of(rows * n), end = end_of(rows * n);
  for (int k = 0; k < steps; ++k)
    for (int at = first; at < end; ++at) c[at] += 1.5 * a[at / n * n + k] * b[k * n + at % n];
}

// One vector at a time, with blocking copies.
KERNEL(gemm_simple_vectors) {
  const int first = first_of(rows) * n, end = end_of(rows) * n;
  lvector double sums, row;
  for (int k = 0; k < steps; ++k)
    for (int at = first; at < end; at += 16) {
      vector_load(c + at, &sums, sizeof sums);
      vector_load(b + k * n + at % n, &row, sizeof row);
      sums = vec_mula(vec_svbcast(1.5 * a[at / n * n + k]), row, sums);
      vector_store(&sums, c + at, sizeof sums);
    }
}

KERNEL(gemm_rows_in_sm) {
  const unsigned bytes = n * sizeof(double);
  double *left = scalar_malloc(bytes), *right = scalar_malloc(bytes), *sums = scalar_malloc(bytes);
  for (int i = first_of(rows), end = end_of(rows); i < end; ++i) {
    scalar_load(a + i * n, left, bytes);
    scalar_load(c + i * n, sums, bytes);
    for (int k = 0; k < steps; ++k) {
      scalar_load(b + k * n, right, bytes);
      for (int j = 0; j < n; ++j) sums[j] += 1.5 * left[k] * right[j];
    }
    scalar_store(sums, c + i * n, bytes);
  }
  scalar_free(left), scalar_free(right), scalar_free(sums);
}

// c = A'(A b), with A b kept after c.
KERNEL(atax_direct) {
  double* product = c + n;
  for (int i = first_of(rows), end = end_of(rows); i < end; ++i)
    for (int j = 0; j < n; ++j) product[i] += a[i * n + j] * b[j];
  group_barrier(0);
  const int first = first_of(n), end = end_of(n);
  for (int i = 0; i < rows; ++i)
    for (int j = first; j < end; ++j) c[j] += a[i * n + j] * product[i];
}

// A software cache with one line, for reading.
typedef struct {
  const double* array;
  double* line;
  long start;
} Cache;

enum { line_length = 1024, line_bytes = line_length * sizeof(double) };

static Cache open_cache(const double* array) {
  return (Cache){array, scalar_malloc(line_bytes), -line_length};
}

static double cached(Cache* cache, long index) {
  if (index < cache->start || index >= cache->start + line_length) {
    cache->start = index & -line_length;
    scalar_load(cache->array + cache->start, cache->line, line_bytes);
  }
  return cache->line[index - cache->start];
}

// As in the logged run, c is not cached.
KERNEL(gemm_cached) {
  const int first = first_of(rows * n), end = end_of(rows * n);
  Cache left = open_cache(a), right = open_cache(b);
  for (int k = 0; k < steps; ++k)
    for (int at = first; at < end; ++at)
      c[at] += 1.5 * cached(&left, at / n * n + k) * cached(&right, k * n + at % n);
  scalar_free(left.line), scalar_free(right.line);
}

KERNEL(atax_cached) {
  Cache matrix = open_cache(a), vector = open_cache(b), product = open_cache(c + n);
  for (int i = first_of(rows), end = end_of(rows); i < end; ++i) {
    double sum = 0;
    for (int j = 0; j < n; ++j) sum += cached(&matrix, i * n + j) * cached(&vector, j);
    c[n + i] = sum;
  }
  group_barrier(0);
  const int first = first_of(n), count = end_of(n) - first;
  double* sums = scalar_malloc(count * sizeof(double));
  for (int j = 0; j < count; ++j) sums[j] = 0;
  for (int i = 0; i < rows; ++i) {
    const double factor = cached(&product, i);
    for (int j = 0; j < count; ++j) sums[j] += cached(&matrix, i * n + first + j) * factor;
  }
  scalar_store(sums, c + first, count * sizeof(double));
  scalar_free(sums), scalar_free(matrix.line), scalar_free(vector.line), scalar_free(product.line);
}
