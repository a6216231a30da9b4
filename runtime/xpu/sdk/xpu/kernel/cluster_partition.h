// Dealing work to cores.
#ifndef UNWARP_CLUSTER_PARTITION_H
#define UNWARP_CLUSTER_PARTITION_H

#include "cluster.h"

// Gives the worker a run of whole blocks of `align`. The lowest ids get one spare block each.
template <class Index>
void partition(int worker, int workers, std::common_type_t<Index> length, int align, Index* start,
               Index* end) {
  const Index blocks = roundup_div(length, align);
  const Index each = blocks / workers, spare = blocks % workers;
  const Index first = worker * each + min<Index>(worker, spare);
  *start = min<Index>(first * align, length);
  *end = min<Index>((first + each + (worker < spare)) * align, length);
}

// Splits the rows, and the columns too if there are fewer rows than workers. The device's library
// may cut elsewhere: all that is promised is that each element has one worker.
template <class Index>
void partition2d(int worker, int workers, std::common_type_t<Index> rows,
                 std::common_type_t<Index> columns, Index* row_start, Index* row_end,
                 Index* column_start, Index* column_end) {
  const int per_row = rows > 0 && rows < workers ? workers / rows : 1;
  partition<Index>(worker / per_row, workers / per_row, rows, 1, row_start, row_end);
  partition<Index>(worker % per_row, per_row, columns, 1, column_start, column_end);
  if (*column_start == *column_end) *row_end = *row_start;
}

// A multiple of `align` that gives all workers something to do, and is at most `capacity`.
inline int64_t get_1d_buflen(int64_t length, int workers, int64_t capacity, int align) {
  return min<int64_t>(roundup(max<int64_t>(roundup_div(length, workers), 1), align), capacity);
}

#endif
