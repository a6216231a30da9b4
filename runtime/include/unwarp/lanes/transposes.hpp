// Moves between rows in memory and columns in vectors. Lane i's row of N elements is at at(i).
#ifndef UNWARP_LANES_TRANSPOSES_HPP
#define UNWARP_LANES_TRANSPOSES_HPP

#include "x86.hpp"

namespace unwarp::lanes::detail {

template <int N>
using Count = std::integral_constant<int, N>;

#if defined(UNWARP_AVX2_LANES)

// Transposes four vectors of 32-bit lanes within each of their halves. It is its own inverse.
UNWARP_LANE_OP void transpose_halves(__m256 (&v)[4]) {
  const __m256 low01 = _mm256_unpacklo_ps(v[0], v[1]), high01 = _mm256_unpackhi_ps(v[0], v[1]);
  const __m256 low23 = _mm256_unpacklo_ps(v[2], v[3]), high23 = _mm256_unpackhi_ps(v[2], v[3]);
  v[0] = _mm256_shuffle_ps(low01, low23, 0x44), v[1] = _mm256_shuffle_ps(low01, low23, 0xee);
  v[2] = _mm256_shuffle_ps(high01, high23, 0x44), v[3] = _mm256_shuffle_ps(high01, high23, 0xee);
}

// The same for two vectors of 64-bit lanes.
UNWARP_LANE_OP void transpose_halves(__m256 (&v)[2]) {
  const __m256d first = __m256d(v[0]), second = __m256d(v[1]);
  v[0] = __m256(_mm256_unpacklo_pd(first, second));
  v[1] = __m256(_mm256_unpackhi_pd(first, second));
}

template <class V, int N>
inline constexpr bool has_transpose = N * sizeof(ElementOf<V>) == 16;

template <class V, int N, class At>
UNWARP_LANE_OP void load_transposed(V* columns, At at) {
  __m256 rows[N];
  repeat<N>([&](int row) UNWARP_INLINED {
    rows[row] = _mm256_loadu2_m128(reinterpret_cast<const float*>(at(row + N)),
                                   reinterpret_cast<const float*>(at(row)));
  });
  transpose_halves(rows);
  repeat<N>([&](int column) UNWARP_INLINED { columns[column] = V(rows[column]); });
}

template <class V, int N, class At>
UNWARP_LANE_OP void store_transposed(const V* columns, At at) {
  __m256 rows[N];
  repeat<N>([&](int column) UNWARP_INLINED { rows[column] = __m256(columns[column]); });
  transpose_halves(rows);
  repeat<2 * N>([&](int lane)
                    UNWARP_INLINED { write(at(lane), half_of(rows[lane % N], lane / N)); });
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
