// One side of a transfer: rows that are evenly spaced.
#ifndef UNWARP_MT3000_SHAPE_HPP
#define UNWARP_MT3000_SHAPE_HPP

#include <algorithm>

#include "ranges.hpp"

namespace unwarp::emulation::mt3000 {

struct Shape {
  uintptr_t start = 0;
  size_t rows = 0, row_bytes = 0;
  ptrdiff_t pitch = 0;

  // Rows with no gaps between them become one.
  static Shape of(const void* start, size_t rows, size_t row_bytes, ptrdiff_t gap) {
    if (gap == 0 || rows <= 1 || row_bytes == 0)
      return dense({address_of(start), rows * row_bytes});
    return {address_of(start), rows, row_bytes, static_cast<ptrdiff_t>(row_bytes) + gap};
  }

  static Shape dense(Range range) {
    return {range.start, 1, range.bytes, static_cast<ptrdiff_t>(range.bytes)};
  }

  size_t bytes() const { return rows * row_bytes; }
  Range row(size_t number) const { return {start + number * pitch, row_bytes}; }

  Range hull() const {
    const uintptr_t last = row(rows - 1).start;
    return pitch < 0 ? Range{last, start + row_bytes - last}
                     : Range{start, last + row_bytes - start};
  }

  // Exact for rows that go up and are apart.
  bool may_overlap(Range range) const {
    if (!hull().overlaps(range)) return false;
    if (pitch <= static_cast<ptrdiff_t>(row_bytes) || range.start <= start) return true;
    const size_t column = (range.start - start) % pitch;
    return column < row_bytes || column + range.bytes > static_cast<size_t>(pitch);
  }

  // The bytes from `offset` on, to the end of their row.
  Range rest_of_row(size_t offset) const {
    const size_t column = offset % row_bytes;
    return {row(offset / row_bytes).start + column, row_bytes - column};
  }
};

}  // namespace unwarp::emulation::mt3000

#endif
