// Runs a gang of CUDA threads in lockstep, as the lanes of SIMD vectors under a mask.
//
// A kernel says `using namespace unwarp::lanes32` or `lanes16`. A value that all threads share
// stays a plain scalar; any other is a Ramp (consecutive integers), Stepped (evenly spaced
// integers or pointers), Lanes or a Mask. Operators and functions
// take any mix of these that have one element type.
//
// Define UNWARP_PLAIN_LANES for a back end in standard C++17, without vector extensions.
#ifndef UNWARP_LANES_HPP
#define UNWARP_LANES_HPP

#include "abi.h"
#include "lanes/address.hpp"
#include "lanes/arithmetic.hpp"
#include "lanes/atomics.hpp"
#include "lanes/calls.hpp"
#include "lanes/cast.hpp"
#include "lanes/compare.hpp"
#include "lanes/control.hpp"
#include "lanes/describe.hpp"
#include "lanes/division.hpp"
#include "lanes/fields.hpp"
#include "lanes/gangs.hpp"
#include "lanes/locals.hpp"
#include "lanes/math.hpp"
#include "lanes/memory.hpp"
#include "lanes/per_gang.hpp"
#include "lanes/types.hpp"
#include "lanes/warp.hpp"

namespace unwarp::lanes32 {

using namespace lanes;
namespace simd = lanes::simd;

template <class T>
using Lanes = BasicLanes<T, 32>;
template <class T>
using Ramp = BasicRamp<T, 32>;
template <class T>
using Stepped = BasicStepped<T, 32>;
template <class T>
using Private = BasicPrivate<T, 32>;
template <class T>
using LoopMask = BasicLoopMask<T, 32>;
using Mask = BasicMask<32>;
using Block = unwarp_block;

UNWARP_LANE_OP Rows<32> rows(const Block& block) {
  return Rows<32>(lanes::detail::joined_size(block));
}
UNWARP_LANE_OP Warps warps(const Block& block) { return Warps(block.size); }

}  // namespace unwarp::lanes32

// Half the width suits blocks that are 16 threads across. It has no warp operations.
namespace unwarp::lanes16 {

using namespace lanes;
namespace simd = lanes::simd;

template <class T>
using Lanes = BasicLanes<T, 16>;
template <class T>
using Ramp = BasicRamp<T, 16>;
template <class T>
using Stepped = BasicStepped<T, 16>;
template <class T>
using Private = BasicPrivate<T, 16>;
template <class T>
using LoopMask = BasicLoopMask<T, 16>;
using Mask = BasicMask<16>;
using Block = unwarp_block;

UNWARP_LANE_OP Rows<16> rows(const Block& block) {
  return Rows<16>(lanes::detail::joined_size(block));
}

}  // namespace unwarp::lanes16

#endif
