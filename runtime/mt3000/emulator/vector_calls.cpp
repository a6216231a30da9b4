// What the intrinsics of <compiler/m3000.h> and vector_math.h do.
#include <cmath>
#include <type_traits>

#include "dsp.hpp"

using namespace unwarp::emulation;
using namespace unwarp::emulation::mt3000;

namespace {

template <class Element>
using Lanes = std::array<Element, vector_bytes / sizeof(Element)>;

template <class Element>
Element lane_of(const unwarp_bits& bits, size_t lane) {
  Element value;
  std::memcpy(&value, reinterpret_cast<const char*>(&bits) + lane * sizeof value, sizeof value);
  return value;
}

// One vector operation, whose lanes are `compute(lane)`.
template <class Compute>
__attribute__((always_inline)) inline unwarp_bits operate(Dsp& core, Compute compute) {
  using Element = decltype(compute(0));
  Lanes<Element> lanes;
  for (size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] = compute(lane);
  ++core.counts.vector_operations;
  if (std::is_floating_point_v<Element>) core.counts.vector_lanes += lanes.size();
  unwarp_bits bits;
  std::memcpy(&bits, &lanes, sizeof bits);
  return bits;
}

// Calls `visit` with a zero of the element's type. Integers are unsigned, so that they wrap.
template <class Visit>
unwarp_bits for_element(unwarp_element element, Visit visit) {
  if (element == unwarp_f64) return visit(double{});
  if (element == unwarp_f32) return visit(float{});
  return element == unwarp_i64 ? visit(uint64_t{}) : visit(uint32_t{});
}

template <class Element>
using Word = std::conditional_t<sizeof(Element) == 8, uint64_t, uint32_t>;

unwarp_bits& svr_of(Dsp& core) {
  ++core.tally.vector_moves;
  return core.svr;
}

// Reduced exactly first, so that whole and half turns give exact results.
template <class Real>
Real sine_of_half_turns(long double turns) {
  turns = std::remainder(turns, 2);
  if (std::fabs(turns) > 0.5L) turns = std::copysign(1, turns) - turns;
  return std::sin(turns * std::acos(-1.0L));
}

// The library's functions that C lacks, beside those that it has.
namespace library {

using namespace std;

template <class Real>
Real fdiv(Real a, Real b) {
  return a / b;
}
template <class Real>
Real frec(Real a) {
  return 1 / a;
}
template <class Real>
Real exp10(Real a) {
  return std::pow(10.0L, a);
}
template <class Real>
Real sinpi(Real a) {
  return sine_of_half_turns<Real>(a);
}
template <class Real>
Real cospi(Real a) {
  return sine_of_half_turns<Real>(0.5L - std::fabs(std::remainder(a, Real{2})));
}

template <class Real>
Real frfrexp(Real a) {
  int exponent;
  return std::frexp(a, &exponent);
}

template <class Real>
Real evaluate(unwarp_function function, Real a, Real b) {
#define UNWARP_OPERANDS_1 a
#define UNWARP_OPERANDS_2 a, b
#define UNWARP_CASE(name, arity, bounds) \
  case unwarp_vm_##name:                 \
    return library::name(UNWARP_OPERANDS_##arity);
  switch (function) { UNWARP_VECTOR_MATH(UNWARP_CASE) }
  __builtin_unreachable();
}

}  // namespace library
}  // namespace

unwarp_bits unwarp_mt3000_load(const void* address, long words) {
  const Range range = {address_of(address) + words * word_bytes, vector_bytes};
  UNWARP_CORE.access_vector(range.start, false);
  unwarp_bits value;
  std::memcpy(&value, range.data(), range.bytes);
  return value;
}

void unwarp_mt3000_store(unwarp_bits value, void* address, long words) {
  const Range range = {address_of(address) + words * word_bytes, vector_bytes};
  UNWARP_CORE.access_vector(range.start, true);
  std::memcpy(range.data(), &value, range.bytes);
}

unwarp_bits unwarp_mt3000_broadcast(uint64_t word) {
  ++UNWARP_CORE.tally.vector_moves;
  unwarp_bits value;
  std::fill(std::begin(value.word), std::end(value.word), word);
  return value;
}

unwarp_bits unwarp_mt3000_multiply_add(unwarp_element element, int subtracts, unwarp_bits a,
                                       unwarp_bits b, unwarp_bits c) {
  Dsp& core = UNWARP_CORE;
  return for_element(element, [&](auto zero) {
    using Element = decltype(zero);
    return operate(core, [&](size_t lane) -> Element {
      const Element x = lane_of<Element>(a, lane), y = lane_of<Element>(b, lane),
                    z = lane_of<Element>(c, lane);
      if constexpr (std::is_floating_point_v<Element>)
        return std::fma(x, y, subtracts ? -z : z);
      else
        return x * y + (subtracts ? -z : z);
    });
  });
}

unwarp_bits unwarp_mt3000_magnitude(unwarp_element element, unwarp_bits a) {
  Dsp& core = UNWARP_CORE;
  return for_element(element, [&](auto zero) {
    using Element = decltype(zero);
    return operate(core, [&](size_t lane) -> Element {
      const Element x = lane_of<Element>(a, lane);
      if constexpr (std::is_floating_point_v<Element>)
        return std::fabs(x);
      else
        return static_cast<std::make_signed_t<Element>>(x) < 0 ? -x : x;
    });
  });
}

unwarp_bits unwarp_mt3000_equal(unwarp_element element, unwarp_bits a, unwarp_bits b) {
  Dsp& core = UNWARP_CORE;
  return for_element(element, [&](auto zero) {
    using Element = decltype(zero);
    return operate(core, [&](size_t lane) -> Word<Element> {
      return lane_of<Element>(a, lane) == lane_of<Element>(b, lane);
    });
  });
}

unwarp_bits unwarp_mt3000_select(unwarp_element element, unwarp_bits mask, unwarp_bits a,
                                 unwarp_bits b) {
  Dsp& core = UNWARP_CORE;
  return for_element(element, [&](auto zero) {
    using Bits = Word<decltype(zero)>;
    return operate(
        core, [&](size_t lane) { return lane_of<Bits>(lane_of<Bits>(mask, lane) ? a : b, lane); });
  });
}

unwarp_bits unwarp_mt3000_widen(int half, unwarp_bits floats) {
  return operate(UNWARP_CORE,
                 [&](size_t lane) -> double { return lane_of<float>(floats, 2 * lane + half); });
}

unwarp_bits unwarp_mt3000_math(unwarp_function function, unwarp_element element, unwarp_bits a,
                               unwarp_bits b) {
  Dsp& core = UNWARP_CORE;
  ++core.tally.vector_math_calls;
  const auto apply = [&](auto zero) {
    using Real = decltype(zero);
    return operate(core, [&](size_t lane) {
      return library::evaluate(function, lane_of<Real>(a, lane), lane_of<Real>(b, lane));
    });
  };
  return element == unwarp_f64 ? apply(double{}) : apply(float{});
}

unwarp_bits unwarp_mt3000_read_svr() { return svr_of(UNWARP_CORE); }
void unwarp_mt3000_write_svr(unwarp_bits value) { svr_of(UNWARP_CORE) = value; }
uint64_t unwarp_mt3000_read_svr_word(int word) { return svr_of(UNWARP_CORE).word[word]; }
void unwarp_mt3000_write_svr_word(int word, uint64_t value) {
  svr_of(UNWARP_CORE).word[word] = value;
}
