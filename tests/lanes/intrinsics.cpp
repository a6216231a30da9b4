// The vector forms that are exact, against the scalar functions that define them.
#include <unwarp/cuda/device_functions.hpp>

#include "harness.hpp"

#define A at(a, lane)
#define B at(b, lane)
#define C at(c, lane)

void check_words(const Lanes<unsigned>& a, const Lanes<unsigned>& b, const Lanes<unsigned>& c) {
  const Lanes<int> signed_a = cast<int>(a), signed_b = cast<int>(b);
  EXPECT_LANES(simd::popc(a), __popc(A));
  EXPECT_LANES(simd::clz(signed_a), __clz(A));
  EXPECT_LANES(simd::ffs(signed_a), __ffs(A));
  EXPECT_LANES(simd::brev(a), __brev(A));
  EXPECT_LANES(simd::mul24(signed_a, signed_b), __mul24(A, B));
  EXPECT_LANES(simd::mul24(a[0], b), __umul24(a[0], B));
  EXPECT_LANES(simd::mulhi(signed_a, signed_b), __mulhi(A, B));
  EXPECT_LANES(simd::mulhi(a, b[0]), __umulhi(A, b[0]));
  EXPECT_LANES(simd::sad(signed_a, signed_b, c), __sad(A, B, C));
  EXPECT_LANES(simd::sad(a[0], b[0], c), __usad(a[0], b[0], C));
  EXPECT_LANES(simd::byte_perm(a, b, c), __byte_perm(A, B, C));
  EXPECT_LANES(simd::funnelshift_l(b, c, a), __funnelshift_l(B, C, A));
  EXPECT_LANES(simd::funnelshift_r(b, c, a), __funnelshift_r(B, C, A));
  EXPECT_LANES(simd::funnelshift_lc(b, c, a), __funnelshift_lc(B, C, A));
  EXPECT_LANES(simd::funnelshift_rc(b, c, a), __funnelshift_rc(B, C, A));
}

void check_long_words(const Lanes<unsigned long long>& a) {
  EXPECT_LANES(simd::popc(a), __popcll(A));
  EXPECT_LANES(simd::clz(cast<long long>(a)), __clzll(A));
  EXPECT_LANES(simd::ffs(cast<long long>(a)), __ffsll(A));
  EXPECT_LANES(simd::brev(a), __brevll(A));
}

template <class T>
void check_floats(const Lanes<T>& a, const Lanes<T>& b) {
  EXPECT_LANES(simd::round(a), std::round(A));
  EXPECT_LANES(simd::fdim(a, b), std::fdim(A, B));
  EXPECT_LANES(simd::fmod(a, b, Mask(true)), std::fmod(A, B));
  // A constant bound takes a short cut.
  EXPECT_LANES(simd::max(a, T{0}), A > 0 ? A : T{0});
  EXPECT_LANES(simd::min(T{0}, a), A <= 0 ? A : T{0});
  EXPECT_LANES(simd::max(a, -T{0}), std::copysign(A > 0 ? A : T{0}, A >= 0 ? A : T{-1}));
  EXPECT_LANES(simd::min(a, T{1}), std::fmin(A, T{1}));
  EXPECT_LANES(simd::min(a, Limits<T>::quiet_NaN()), A);
  if constexpr (sizeof(T) == 4) {
    EXPECT_LANES(simd::saturate(a), __saturatef(A));
    EXPECT_LANES(simd::fast_divide(a, b), __fdividef(A, B));
  }
#if defined(UNWARP_PLAIN_LANES) || defined(UNWARP_LIBM_MATH)
  EXPECT_LANES(simd::exp(a, Mask(true)), std::exp(A));
  EXPECT_LANES(simd::log10(a, Mask(true)), std::log10(A));
  EXPECT_LANES(simd::pow(a, b[0], Mask(true)), std::pow(A, b[0]));
  EXPECT(simd::tanh(a[0]), std::tanh(a[0]));
#endif
}

template <class T>
void check_floats() {
  for (std::size_t i = 0; i < edge_values<T>().size(); i += width) {
    for (std::size_t j = 0; j < edge_values<T>().size(); ++j) {
      check_floats(edge_lanes<T>(i), edge_lanes<T>(j));
    }
  }
}

int main() {
  const auto random = [](int) { return random_bits(); };
  for (std::size_t start = 0; start < edge_values<unsigned>().size(); ++start) {
    check_words(edge_lanes<unsigned>(start), edge_lanes<unsigned>(start * 7),
                lanes_of<unsigned>(random));
    check_words(lanes_of<unsigned>(random), lanes_of<unsigned>(random),
                edge_lanes<unsigned>(start));
    check_long_words(edge_lanes<unsigned long long>(start));
  }
  check_floats<float>();
  check_floats<double>();
  return finish();
}
