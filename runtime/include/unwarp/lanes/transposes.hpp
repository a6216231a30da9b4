// Moves between rows in memory and columns in vectors. Lane i's row of N elements is at at(i).
#ifndef UNWARP_LANES_TRANSPOSES_HPP
#define UNWARP_LANES_TRANSPOSES_HPP

#include "native.hpp"

namespace unwarp::lanes::detail {

template <int N>
using Count = std::integral_constant<int, N>;

// A row fills one 16-byte slice of a vector. Each back end has these operations on slices:
//
//   load_slices(at)         The vector whose slice i is at at(i)
//   slice_of(x, slice)      One slice of a vector
//   interleave(a, b, half)  Within each slice, alternates the low (0) or high (1) halves' lanes
#if defined(UNWARP_AVX512_LANES)

template <class At>
UNWARP_LANE_OP F32 load_slices(At at) {
  __m512 x = _mm512_castps128_ps512(read<__m128>(at(0)));
  x = _mm512_insertf32x4(x, read<__m128>(at(1)), 1);
  x = _mm512_insertf32x4(x, read<__m128>(at(2)), 2);
  return _mm512_insertf32x4(x, read<__m128>(at(3)), 3);
}

UNWARP_LANE_OP __m128 slice_of(F32 x, int slice) {
  if (slice < 2) return slice ? _mm512_extractf32x4_ps(x, 1) : _mm512_castps512_ps128(x);
  return slice == 2 ? _mm512_extractf32x4_ps(x, 2) : _mm512_extractf32x4_ps(x, 3);
}

UNWARP_LANE_OP F32 interleave(F32 a, F32 b, int half) {
  return half ? _mm512_unpackhi_ps(a, b) : _mm512_unpacklo_ps(a, b);
}

UNWARP_LANE_OP F64 interleave(F64 a, F64 b, int half) {
  return half ? _mm512_unpackhi_pd(a, b) : _mm512_unpacklo_pd(a, b);
}

#elif defined(UNWARP_AVX2_LANES)

template <class At>
UNWARP_LANE_OP F32 load_slices(At at) {
  return _mm256_loadu2_m128(reinterpret_cast<const float*>(at(1)),
                            reinterpret_cast<const float*>(at(0)));
}

UNWARP_LANE_OP __m128i slice_of(F32 x, int slice) { return half_of(x, slice); }

UNWARP_LANE_OP F32 interleave(F32 a, F32 b, int half) {
  return half ? _mm256_unpackhi_ps(a, b) : _mm256_unpacklo_ps(a, b);
}

UNWARP_LANE_OP F64 interleave(F64 a, F64 b, int half) {
  return half ? _mm256_unpackhi_pd(a, b) : _mm256_unpacklo_pd(a, b);
}

#elif defined(UNWARP_NEON_LANES)

template <class At>
UNWARP_LANE_OP F32 load_slices(At at) {
  return read<F32>(at(0));
}

UNWARP_LANE_OP F32 slice_of(F32 x, int) { return x; }

UNWARP_LANE_OP F32 interleave(F32 a, F32 b, int half) {
  return half ? vzip2q_f32(a, b) : vzip1q_f32(a, b);
}

UNWARP_LANE_OP F64 interleave(F64 a, F64 b, int half) {
  return half ? vzip2q_f64(a, b) : vzip1q_f64(a, b);
}

#endif

#if defined(UNWARP_AVX512_LANES) || defined(UNWARP_AVX2_LANES) || defined(UNWARP_NEON_LANES)

// Transposes two vectors of 64-bit lanes within each of their slices. It is its own inverse.
UNWARP_LANE_OP void transpose_slices(F32 (&v)[2]) {
  const F64 first = F64(v[0]), second = F64(v[1]);
  v[0] = F32(interleave(first, second, 0)), v[1] = F32(interleave(first, second, 1));
}

// The same for four vectors of 32-bit lanes.
UNWARP_LANE_OP void transpose_slices(F32 (&v)[4]) {
  F32 low[] = {interleave(v[0], v[1], 0), interleave(v[2], v[3], 0)};
  F32 high[] = {interleave(v[0], v[1], 1), interleave(v[2], v[3], 1)};
  transpose_slices(low), transpose_slices(high);
  v[0] = low[0], v[1] = low[1], v[2] = high[0], v[3] = high[1];
}

template <class V, int N>
inline constexpr bool has_transpose = N * sizeof(ElementOf<V>) == 16;

template <class V, int N, class At>
UNWARP_LANE_OP void load_transposed(V* columns, At at) {
  F32 rows[N];
  repeat<N>([&](int row) UNWARP_INLINED {
    rows[row] = load_slices([&](int slice) UNWARP_INLINED { return at(slice * N + row); });
  });
  transpose_slices(rows);
  repeat<N>([&](int column) UNWARP_INLINED { columns[column] = V(rows[column]); });
}

template <class V, int N, class At>
UNWARP_LANE_OP void store_transposed(const V* columns, At at) {
  F32 rows[N];
  repeat<N>([&](int column) UNWARP_INLINED { rows[column] = F32(columns[column]); });
  transpose_slices(rows);
  repeat<vector_lanes<ElementOf<V>>>(
      [&](int lane) UNWARP_INLINED { write(at(lane), slice_of(rows[lane % N], lane / N)); });
}

#else

template <class V, int N>
inline constexpr bool has_transpose = false;

template <class V, int N, class At>
void load_transposed(V* columns, At at);

template <class V, int N, class At>
void store_transposed(const V* columns, At at);

#endif

template <class V, class At, int N>
UNWARP_LANE_OP void load_columns(V* columns, At at, Count<N>) {
  using S = ElementOf<V>;
  if constexpr (has_transpose<V, N>) {
    load_transposed<V, N>(columns, at);
  } else {
    repeat<N>([&](int column) UNWARP_INLINED {
      const auto cell = [&](int lane)
                            UNWARP_INLINED { return read<S>(at(lane) + column * sizeof(S)); };
      columns[column] = make_vector<S>(cell);
    });
  }
}

template <class V, class At, int N>
UNWARP_LANE_OP void store_columns(const V* columns, At at, Count<N>) {
  using S = ElementOf<V>;
  if constexpr (has_transpose<V, N>) {
    store_transposed<V, N>(columns, at);
  } else {
    repeat<vector_lanes<S>>([&](int lane) UNWARP_INLINED {
      repeat<N>([&](int column) UNWARP_INLINED {
        write(at(lane) + column * sizeof(S), element(columns[column], lane));
      });
    });
  }
}

}  // namespace unwarp::lanes::detail

#endif
