// The ways of cutting a block into gangs.
#ifndef UNWARP_LANES_GANGS_HPP
#define UNWARP_LANES_GANGS_HPP

#include "../abi.h"
#include "arithmetic.hpp"

namespace unwarp::lanes {

// threadIdx
template <class X, class YZ>
struct ThreadIndex {
  X x;
  YZ y, z;
};

template <int W, class Thread>
struct Gang {
  unsigned number;    // within the block
  BasicMask<W> mask;  // the lanes that are threads
  Thread thread;
};

namespace detail {

struct EndOfGangs {};

template <int W>
UNWARP_LANE_OP BasicMask<W> first_lanes(unsigned count) {
  return BasicMask<W>::of_bits(UNWARP_LIKELY(count >= W) ? low_bits(W) : low_bits(count));
}

UNWARP_LANE_OP unwarp_dim3 joined_size(const unwarp_block& block) {
  return {block.size.x * (block.joined + 1), block.size.y, block.size.z};
}

// Divides thread numbers by a block's extent. Exact because dividend * divisor < 2^20.
class SmallDivisor {
 public:
  UNWARP_LANE_OP explicit SmallDivisor(unsigned divisor) : reciprocal_((1u << 20) / divisor + 1) {}

  template <class X>
  UNWARP_LANE_OP auto divide(const X& dividend) const {
    return dividend * reciprocal_ >> 20;
  }

 private:
  unsigned reciprocal_;
};

}  // namespace detail

// Gangs that each lie within one row of the block, so that only threadIdx.x differs between lanes.
// The range is its own iterator.
template <int W>
class Rows {
 public:
  using Thread = ThreadIndex<BasicRamp<unsigned, W>, unsigned>;

  UNWARP_LANE_OP explicit Rows(unwarp_dim3 size)
      : size_x_(size.x), size_y_(size.y), count_((size.x + W - 1) / W * size.y * size.z) {}

  UNWARP_LANE_OP unsigned size() const { return count_; }
  UNWARP_LANE_OP Rows begin() const { return *this; }
  UNWARP_LANE_OP detail::EndOfGangs end() const { return {}; }
  UNWARP_LANE_OP bool operator!=(detail::EndOfGangs) const { return number_ != count_; }

  UNWARP_LANE_OP Gang<W, Thread> operator*() const {
    // The remainder changes nothing, but shows the compiler that indexing by x cannot wrap.
    return {number_, detail::first_lanes<W>(size_x_ - x_), {{x_ % UNWARP_LONGEST_ROW}, y_, z_}};
  }

  UNWARP_LANE_OP void operator++() {
    ++number_;
    if ((x_ += W) < size_x_) return;
    x_ = 0;
    if (++y_ < size_y_) return;
    y_ = 0;
    ++z_;
  }

 private:
  unsigned size_x_, size_y_, count_;
  unsigned number_ = 0, x_ = 0, y_ = 0, z_ = 0;
};

// One thread at a time, so that nothing varies. The range is its own iterator.
class Threads {
 public:
  struct One {
    unwarp_dim3 thread;
  };

  UNWARP_LANE_OP explicit Threads(unwarp_dim3 size) : rows_(size) {}

  UNWARP_LANE_OP Threads begin() const { return *this; }
  UNWARP_LANE_OP detail::EndOfGangs end() const { return {}; }
  UNWARP_LANE_OP bool operator!=(detail::EndOfGangs end) const { return rows_ != end; }
  UNWARP_LANE_OP void operator++() { ++rows_; }

  UNWARP_LANE_OP One operator*() const {
    const auto thread = (*rows_).thread;
    return {{thread.x.first, thread.y, thread.z}};
  }

 private:
  Rows<1> rows_;
};

UNWARP_LANE_OP Threads threads(const unwarp_block& block) { return Threads(block.size); }

// CUDA's warps: 32 threads at a time in linear order. The range is its own iterator.
class Warps {
 public:
  static constexpr int W = 32;
  using Thread = ThreadIndex<BasicLanes<unsigned, W>, BasicLanes<unsigned, W>>;

  UNWARP_LANE_OP explicit Warps(unwarp_dim3 size)
      : size_x_(size.x),
        size_y_(size.y),
        threads_(size.x * size.y * size.z),
        by_x_(size.x),
        by_y_(size.y),
        within_rows_(size.x % W == 0 || size.x == threads_) {}

  UNWARP_LANE_OP unsigned size() const { return (threads_ + W - 1) / W; }
  UNWARP_LANE_OP Warps begin() const { return *this; }
  UNWARP_LANE_OP detail::EndOfGangs end() const { return {}; }
  UNWARP_LANE_OP bool operator!=(detail::EndOfGangs) const { return first_ < threads_; }
  UNWARP_LANE_OP void operator++() { first_ += W; }

  // Makes no call, so the compiler drops the coordinates that a phase does not use.
  UNWARP_LANE_OP Gang<W, Thread> operator*() const {
    Gang<W, Thread> gang;
    gang.number = first_ / W;
    gang.mask = detail::first_lanes<W>(threads_ - first_);
    if (UNWARP_LIKELY(within_rows_)) {
      const auto first = locate(first_);
      gang.thread.x = BasicRamp<unsigned, W>{first.x};
      gang.thread.y = first.y;
      gang.thread.z = first.z;
    } else {
      const auto each = locate<BasicLanes<unsigned, W>>(BasicRamp<unsigned, W>{first_});
      gang.thread.x = detail::detached(each.x);
      gang.thread.y = detail::detached(each.y);
      gang.thread.z = detail::detached(each.z);
    }
    return gang;
  }

 private:
  template <class X>
  UNWARP_LANE_OP ThreadIndex<X, X> locate(const X& linear) const {
    const X row = by_x_.divide(linear);
    const X z = by_y_.divide(row);
    return {linear - row * size_x_, row - z * size_y_, detail::detached(z)};
  }

  unsigned size_x_, size_y_, threads_;
  detail::SmallDivisor by_x_, by_y_;
  bool within_rows_;
  unsigned first_ = 0;
};

// Whether the gangs of 32 that lie in rows are CUDA's warps. Then a global index in x starts each
// at a multiple of 32, and is far from overflowing.
UNWARP_LANE_OP bool has_whole_warps(const unwarp_block& block) {
  return block.size.x % Warps::W == 0 && std::uint64_t{block.size.x} * block.grid.x <= 1u << 30;
}

}  // namespace unwarp::lanes

#endif
