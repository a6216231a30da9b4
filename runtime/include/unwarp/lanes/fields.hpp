// Loads and stores of N neighbouring fields of one type, such as a float4's. Each lane's fields
// move together, and are transposed in registers.
#ifndef UNWARP_LANES_FIELDS_HPP
#define UNWARP_LANES_FIELDS_HPP

#include "memory.hpp"
#include "transposes.hpp"

namespace unwarp::lanes {

template <class T, int W, int N>
struct Fields {
  BasicLanes<T, W> values[N];

  UNWARP_LANE_OP const BasicLanes<T, W>& operator[](int field) const { return values[field]; }
};

namespace detail {

template <class T, long Stride, class Index>
UNWARP_LANE_OP auto with_any_index(const Address<T, Stride, Index>& address) {
  return strided<Stride, T, CommonLanes<Index>>(address.base, address.index);
}

template <class X>
UNWARP_LANE_OP auto with_any_index(const X& address) {
  using T = std::remove_pointer_t<ValueOf<X>>;
  return strided<1>(static_cast<T*>(nullptr), relabel<std::uint64_t, T*, width_of<X>>(address));
}

// The addresses of a whole gang, if they are evenly spaced. Otherwise the distance is zero.
struct Spacing {
  std::uintptr_t start, distance;
};

template <class T, int W>
UNWARP_LANE_OP Spacing spacing_of(const BasicStepped<T*, W>& address) {
  return {cast<std::uintptr_t>(address[0]), address.is_even() ? address.distance() : 0};
}

template <class T, int W>
UNWARP_LANE_OP Spacing spacing_of(const BasicLanes<T*, W>&) {
  return {};
}

template <class T, long Stride, class Index>
UNWARP_LANE_OP Spacing spacing_of(const Address<T, Stride, Index>& address) {
  if constexpr (is_progression<Index>) {
    return spacing_of(pointers(address));
  } else {
    const auto distance = static_cast<std::uintptr_t>(is_consecutive(address.index) ? Stride : 0);
    return {cast<std::uintptr_t>(start_of(address)), distance};
  }
}

// Without shuffles across a whole vector, records of 16 bytes are best transposed in slices.
template <class T, int N>
inline constexpr bool suits_shuffles =
    has_shuffles && N <= most_packed_cells && (has_mask_registers || N * sizeof(T) < 16);

// Calls visit(field, Count<n>) for pieces of n fields: as many as fit in 16 bytes, or a half of
// that.
template <class T, int N, int First = 0, class Visit>
UNWARP_LANE_OP void for_each_piece(Visit visit) {
  if constexpr (First < N) {
    constexpr int most = 16 / sizeof(T), left = N - First;
    constexpr int count = left >= most ? most : left >= 2 ? 2 : 1;
    visit(First, Count<count>{});
    for_each_piece<T, N, First + count>(visit);
  }
}

template <int N, class T, long Stride, class I, int W>
UNWARP_OUT_OF_LINE Fields<T, W, N> load_records(Address<T, Stride, BasicLanes<I, W>>&& address,
                                                BasicMask<W> mask) {
  if (!mask.is_full())  // Idle lanes read what an active one does.
    address.index = select(mask, address.index, address.index[lowest_bit(mask.bits)]);
  Fields<T, W, N> result;
  for (int part = 0; part < BasicLanes<T, W>::part_count; ++part) {
    for_each_piece<T, N>([&](int first, auto count) UNWARP_INLINED {
      const auto at = [&](int lane) UNWARP_INLINED {
        return reinterpret_cast<const char*>(address[part * vector_lanes<Stored<T>> + lane] +
                                             first);
      };
      Vector<Stored<T>> columns[count()];
      load_columns(columns, at, count);
      repeat<count()>([&](int n)
                          UNWARP_INLINED { result.values[first + n].parts[part] = columns[n]; });
    });
  }
  return result;
}

template <int N, class T, long Stride, class I, int W>
UNWARP_OUT_OF_LINE void store_records(const Address<T, Stride, BasicLanes<I, W>>& address,
                                      const Fields<T, W, N>& fields, BasicMask<W> mask) {
  constexpr int lanes = vector_lanes<Stored<T>>;
  for (int part = 0; part < BasicLanes<T, W>::part_count; ++part) {
    const std::uint32_t bits = mask.bits >> part * lanes & low_bits(lanes);
    if (bits != low_bits(lanes)) {
      for_each_bit(bits << part * lanes, [&](int lane) UNWARP_INLINED {
        repeat<N>([&](int n) UNWARP_INLINED { write(address[lane] + n, fields[n][lane]); });
      });
      continue;
    }
    for_each_piece<T, N>([&](int first, auto count) UNWARP_INLINED {
      const auto at = [&](int lane) UNWARP_INLINED {
        return reinterpret_cast<char*>(address[part * lanes + lane] + first);
      };
      Vector<Stored<T>> columns[count()];
      repeat<count()>([&](int n) UNWARP_INLINED { columns[n] = fields[first + n].parts[part]; });
      store_columns(columns, at, count);
    });
  }
}

}  // namespace detail

// `address` is that of the first field, which is a number. Some lane must be active, and idle lanes
// get any value.
template <int N, class X, int W>
UNWARP_LANE_OP auto load_fields(const X& address, BasicMask<W> mask) {
  using namespace detail;
  using T = Pointee<X>;
  Fields<T, W, N> result;
  // Narrow fields that lie a word apart come cheaper one by one.
  if constexpr (suits_shuffles<T, N> && N * sizeof(T) != 4) {
    const auto [start, distance] = spacing_of(address);
    BasicLanes<Cell<T>, W> cells[N];
    if (mask.is_full() && (load_if_packed<N, N>(cells, start, distance) ||
                           (N == 3 && sizeof(T) > 1 && has_mask_registers &&
                            load_if_packed<N, 4>(cells, start, distance)))) {
      repeat<N>([&](int n) UNWARP_INLINED { result.values[n] = relabel<T>(cells[n]); });
      return result;
    }
  }
  if constexpr (sizeof(T) < 4) {
    repeat<N>([&](int n) UNWARP_INLINED {
      result.values[n] = load(offset<T>(pointers(address), n * sizeof(T)), mask);
    });
  } else {
    const auto records = load_records<N>(with_any_index(address), mask);
    repeat<N>([&](int n) UNWARP_INLINED { result.values[n] = detached(records[n]); });
  }
  return result;
}

template <class X, int W, class... Values>
UNWARP_LANE_OP void store_fields(const X& address, BasicMask<W> mask, const Values&... values) {
  using namespace detail;
  using T = Pointee<X>;
  constexpr int N = sizeof...(Values);
  if constexpr (N * sizeof(T) == 4) {
    BasicLanes<unsigned, W> word = 0u;
    int shift = -bit_count<T>;
    ((word |= cast<unsigned>(cast<std::make_unsigned_t<T>>(values)) << (shift += bit_count<T>)),
     ...);
    store(cast<unsigned*>(pointers(address)), word, mask);
  } else {
    if constexpr (suits_shuffles<T, N>) {
      const auto [start, distance] = spacing_of(address);
      if (mask.is_full() && distance == N * sizeof(T)) {
        const BasicLanes<Cell<T>, W> cells[] = {to_cells<T, W>(values)...};
        return store_packed(cells, cast<Cell<T>*>(start), std::make_integer_sequence<int, N>{});
      }
    }
    if constexpr (sizeof(T) < 4) {
      std::size_t n = 0;
      (store(offset<T>(pointers(address), n++ * sizeof(T)), values, mask), ...);
    } else {
      const Fields<T, W, N> fields = {{spilled<BasicLanes<T, W>>(values)...}};
      store_records(with_any_index(address), fields, mask);
    }
  }
}

}  // namespace unwarp::lanes

#endif
