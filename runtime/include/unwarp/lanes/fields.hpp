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

// `address` is that of the first field, a number of 4 or 8 bytes. Some lane must be active, and
// idle lanes get any value.
template <int N, class X, int W>
UNWARP_LANE_OP auto load_fields(const X& address, BasicMask<W> mask) {
  return detail::load_records<N>(detail::with_any_index(address), mask);
}

// Narrow fields have to fill one word.
template <class X, int W, class... Values>
UNWARP_LANE_OP void store_fields(const X& address, BasicMask<W> mask, const Values&... values) {
  using T = detail::Pointee<X>;
  constexpr int N = sizeof...(Values);
  if constexpr (sizeof(T) < 4) {
    static_assert(N * sizeof(T) == 4);
    BasicLanes<unsigned, W> word = 0u;
    int shift = -detail::bit_count<T>;
    ((word |= cast<unsigned>(cast<std::make_unsigned_t<T>>(values))
              << (shift += detail::bit_count<T>)),
     ...);
    store(cast<unsigned*>(pointers(address)), word, mask);
  } else {
    const Fields<T, W, N> fields = {{detail::spilled<BasicLanes<T, W>>(values)...}};
    detail::store_records(detail::with_any_index(address), fields, mask);
  }
}

}  // namespace unwarp::lanes

#endif
