// Calls to scalar functions, made once for each active lane in increasing order.
#ifndef UNWARP_LANES_CALLS_HPP
#define UNWARP_LANES_CALLS_HPP

#include <cstdio>

#include "../abi.h"
#include "choice.hpp"

namespace unwarp::lanes {
namespace detail {

template <class Function, int W, class... Arguments>
UNWARP_LANE_OP auto call_each(Function function, BasicMask<W> mask, const Arguments&... arguments) {
  using Result = decltype(function(lane_of(arguments, 0)...));
  if constexpr (std::is_void_v<Result>) {
    for (std::uint32_t left = mask.bits; left != 0; left &= left - 1) {
      function(lane_of(arguments, lowest_bit(left))...);
    }
  } else {
    BasicLanes<Result, W> results{};
    for (std::uint32_t left = mask.bits; left != 0; left &= left - 1) {
      results.set(lowest_bit(left), function(lane_of(arguments, lowest_bit(left))...));
    }
    return detached(results);
  }
}

// Going through a pointer hides from the compiler that the format is no literal.
template <class... Values>
UNWARP_OUT_OF_LINE int print_lane(const char* format, Values... values) {
  int (*const volatile print)(const char*, ...) = std::printf;
  return print(format, values...);
}

}  // namespace detail

// The signature picks one function from an overload set. Inactive lanes of the result are zero.
template <class Signature, int W, class... Arguments>
UNWARP_LANE_OP auto each_lane(Signature* function, BasicMask<W> mask, Arguments&&... arguments) {
  return detail::call_each(function, mask, detail::detached(arguments)...);
}

template <int W, class Format, class... Arguments>
UNWARP_LANE_OP BasicLanes<int, W> print(BasicMask<W> mask, Format&& format,
                                        Arguments&&... arguments) {
  return each_lane(detail::print_lane<detail::ValueOf<Arguments>...>, mask, format, arguments...);
}

// `block` is the unwarp_block or just its index. The strings may differ between lanes.
template <int W, class Block, class Thread, class Condition, class File, class Line, class Name>
UNWARP_LANE_OP void fail_assertion(BasicMask<W> mask, const Block& block, const Thread& thread,
                                   Condition&& condition, File&& file, Line&& line,
                                   Name&& function) {
  unwarp_dim3 index;
  if constexpr (std::is_same_v<Block, unwarp_block>) {
    index = block.index;
  } else {
    index = {block.x, block.y, block.z};
  }
  const auto report = [index](const char* text, const char* path, unsigned number, const char* name,
                              unsigned x, unsigned y, unsigned z) {
    unwarp_report_assertion(text, path, number, name, index, {x, y, z});
  };
  using detail::detached;
  detail::call_each(report, mask, detached(condition), detached(file), detached(line),
                    detached(function), detached(thread.x), detached(thread.y), detached(thread.z));
}

}  // namespace unwarp::lanes

#endif
