// Counting through the blocks of a grid, or the threads of a block, with x varying fastest.
#ifndef UNWARP_SRC_GRID_HPP
#define UNWARP_SRC_GRID_HPP

#include <cstdint>

#include "unwarp/abi.h"

namespace unwarp::runtime {

inline uint64_t volume(unwarp_dim3 size) { return uint64_t{size.x} * size.y * size.z; }

inline unwarp_dim3 index_at(uint64_t rank, unwarp_dim3 size) {
  const uint64_t row = rank / size.x;
  return {unsigned(rank % size.x), unsigned(row % size.y), unsigned(row / size.y)};
}

inline void advance(unwarp_dim3& index, unwarp_dim3 size) {
  if (++index.x < size.x) return;
  index.x = 0;
  if (++index.y < size.y) return;
  index.y = 0;
  ++index.z;
}

}  // namespace unwarp::runtime

#endif
