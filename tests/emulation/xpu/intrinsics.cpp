// The intrinsics against scalar loops.
#include "cases.hpp"

namespace {

constexpr int mask = 0x5a0f36c1;

template <class Vector>
Vector sample(int seed) {
  Vector vector;
  for (size_t i = 0; i < 64 / sizeof vector[0]; ++i) vector[i] = int((i + 1) * seed % 11) - 4;
  return vector;
}

template <class Vector, class Expected>
__attribute__((noinline)) bool has_lanes(const Vector& vector, Expected expected) {
  using Lane = std::decay_t<decltype(vector[0])>;
  for (size_t i = 0; i < 64 / sizeof(Lane); ++i)
    if (vector[i] != Lane(expected(i))) return false;
  return true;
}

}  // namespace

#define LANES(vector, expected) \
  CHECK(has_lanes(vector, [&]([[maybe_unused]] int i) { return expected; }))

#define CHECK_FORMS(name, first, left, expected, ...)                                      \
  {                                                                                        \
    const auto result = [&](int i) {                                                       \
      const auto l = left, r = b[i];                                                       \
      return expected;                                                                     \
    };                                                                                     \
    LANES(name(first, __VA_ARGS__), result(i));                                            \
    LANES(name##_mz(first, __VA_ARGS__, mask), mask >> i & 1 ? result(i) : 0);             \
    LANES(name##_mh(first, __VA_ARGS__, held, mask), mask >> i & 1 ? result(i) : held[i]); \
  }

#define CHECK_OPERATION(name, expected, ...)            \
  CHECK_FORMS(vv##name, a, a[i], expected, __VA_ARGS__) \
  CHECK_FORMS(sv##name, a[2], a[2], expected, __VA_ARGS__)

#define CHECK_TEST(name, op)                                                             \
  {                                                                                      \
    int both = 0, scalar = 0;                                                            \
    for (size_t i = 0; i < 64 / sizeof a[0]; ++i)                                        \
      both |= (a[i] op b[i]) << i, scalar |= (a[2] op b[i]) << i;                        \
    CHECK(vv##name(a, b) == both && sv##name(a[2], b) == scalar);                        \
    CHECK(vv##name##_mz(a, b, mask) == (both & mask));                                   \
    CHECK(sv##name##_mh(a[2], b, 0x1234, mask) == ((scalar & mask) | (0x1234 & ~mask))); \
  }

#define SAMPLES(T) const T##_t a = sample<T##_t>(3), b = sample<T##_t>(7), held = sample<T##_t>(5)

#define CHECK_TYPE(T)                                                                   \
  KERNEL(arithmetic_of_##T, 1, 1) {                                                     \
    SAMPLES(T);                                                                         \
    CHECK_OPERATION(add_##T, l + r, b)                                                  \
    CHECK_OPERATION(sub_##T, l - r, b)                                                  \
    CHECK_OPERATION(mul_##T, (l * r), b)                                                \
    CHECK_OPERATION(mac_##T, (l * r) + a[i], b, a)                                      \
    CHECK_OPERATION(min_##T, l < r ? l : r, b)                                          \
    CHECK_OPERATION(max_##T, l > r ? l : r, b)                                          \
    CHECK_TEST(lt_##T, <)                                                               \
    CHECK_TEST(le_##T, <=)                                                              \
    CHECK_TEST(eq_##T, ==)                                                              \
    CHECK_TEST(neq_##T, !=)                                                             \
    LANES(vabs_##T(a),                                                                  \
          a[i] > 0 || std::is_unsigned_v<std::decay_t<decltype(a[0])>> ? a[i] : -a[i]); \
    CHECK(vextract_##T(a) == a[0] && vextract_##T(a, 1 << 9) == a[9]);                  \
  }

CHECK_TYPE(float32x16)
CHECK_TYPE(uint32x16)
CHECK_TYPE(int16x32)

KERNEL(bits_and_shifts, 1, 1) {
  SAMPLES(int32x16);
  CHECK_OPERATION(and_int32x16, (l & r), b)
  CHECK_OPERATION(or_int32x16, l | r, b)
  CHECK_OPERATION(xor_int32x16, l ^ r, b)
  LANES(vsrlp_int32x16(96, a), i < 13 ? a[i + 3] : 0);
  LANES(vsrlp_int32x16(8, a), unsigned(a[i]) >> 8 | (i < 15 ? a[i + 1] << 24 : 0));
  LANES(vfix2float(a), a[i]);
  LANES(svxor_float32x16(-0.0f, vfix2float(a)), -a[i]);
}

KERNEL(rounding_modes, 1, 1) {
  const float32x16_t tiny = float32x16_t{} + 1e-10f;
  LANES(svadd_float32x16(1, tiny), 1);
  LANES(svadd_float32x16_ru(1, tiny), nextafterf(1, 2));
  LANES(svsub_float32x16_rd(-1, tiny), nextafterf(-1, -2));
  LANES(svsub_float32x16_mz_rz(1, tiny, 1), i ? 0 : nextafterf(1, 0));
  LANES(svsub_float32x16(1, tiny), 1);
}

KERNEL(moves, 1, 1) {
  SAMPLES(int32x16);
  ARRAY(int, tile, 16);
  GM2LM(x + 100, tile, 64);
  LANES(vload_lm_int32x16_mz(tile, mask), mask >> i & 1 ? 100 + i : 0);
  LANES(vload_lm_int32x16_mh(tile, held, mask), mask >> i & 1 ? 100 + i : held[i]);
  LANES(vgather_lm_int32x16(tile + 4, a * 4), 104 + a[i]);
  vstore_lm_int32x16_mh(tile, a, mask);
  LANES(vload_lm_int32x16(tile), mask >> i & 1 ? a[i] : 100 + i);
  vstore_lm_int32x16_mz(tile, b, mask);
  LANES(vload_lm_int32x16(tile), mask >> i & 1 ? b[i] : 0);
}

CASE(scalar_helpers) {
  CHECK(roundup(10, 3) == 12 && rounddown(10, 3) == 9 && roundup_div(10, 3) == 4);
  CHECK(roundup16(33) == 48 && rounddown32(63) == 32 && roundup_div64(65) == 2);
  CHECK(div16(47) == 2 && mod32(70) == 6 && rounddown32(size_t{1} << 40 | 5) == size_t{1} << 40);
  CHECK(float2fix(2.5f) == 2 && float2fix(-3.6f) == -4 && float2fix(1e20f) == INT32_MAX);
}
