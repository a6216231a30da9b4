// Small records that lie side by side, one for each lane, such as float3s or the pixels of a row.
// They move as whole vectors, and shuffles sort their cells into fields.
#ifndef UNWARP_LANES_PACKED_HPP
#define UNWARP_LANES_PACKED_HPP

#include "types.hpp"

namespace unwarp::lanes::detail {

#if defined(UNWARP_PLAIN_LANES)
inline constexpr bool has_shuffles = false;
#else
inline constexpr bool has_shuffles = true;
#endif

inline constexpr int most_packed_cells = 4;

// Lane i of the result is lane Source[i] of `a` followed by `b`.
template <int... Source, class V>
UNWARP_LANE_OP V shuffle_pair(V a, V b) {
#if defined(UNWARP_PLAIN_LANES)
  return (Source + ...) == 0 ? a : b;
#elif defined(__clang__)
  return __builtin_shufflevector(a, b, Source...);
#else
  return __builtin_shuffle(a, b, Vector<Unsigned<ElementOf<V>>>{Source...});
#endif
}

// Lane i of the result is lane Order::source(i) of the first Count vectors, taken end to end.
template <class Order, int Count, class V, int... Lane>
UNWARP_LANE_OP V arrange(const V* vectors, std::integer_sequence<int, Lane...> lanes) {
  constexpr int size = sizeof...(Lane), last = Count - 1;
  if constexpr (Count == 2) {
    return shuffle_pair<Order::source(Lane) % (2 * size)...>(vectors[0], vectors[1]);
  } else {
    return shuffle_pair<(Order::source(Lane) / size == last ? size + Order::source(Lane) % size
                                                            : Lane)...>(
        arrange<Order, last>(vectors, lanes), vectors[last]);
  }
}

// Where each record's cell `Field` lies, in vectors of which the last was read `Back` cells early.
template <int Size, int Cells, int Back, int Field>
struct FieldOrder {
  static constexpr int source(int lane) {
    const int cell = lane * Cells + Field;
    return cell < (Cells - 1) * Size ? cell : cell + Back;
  }
};

// Which field's lane belongs in each cell of vector `Number` in memory.
template <int Size, int Cells, int Number>
struct MemoryOrder {
  static constexpr int source(int lane) {
    const int cell = Number * Size + lane;
    return cell % Cells * Size + cell / Cells;
  }
};

// Reads the first fields of records of `Cells` cells, and nothing beyond the last that is wanted.
template <int Cells, class C, int W, int... Field>
UNWARP_LANE_OP void load_packed(BasicLanes<C, W>* fields, const C* start,
                                std::integer_sequence<int, Field...>) {
  constexpr int size = vector_lanes<Stored<C>>, back = Cells - sizeof...(Field);
  constexpr auto lanes = std::make_integer_sequence<int, size>{};
  repeat<BasicLanes<C, W>::part_count>([&](int part) UNWARP_INLINED {
    Vector<Stored<C>> vectors[Cells];
    repeat<Cells>([&](int number) UNWARP_INLINED {
      const C* from = start + (part * Cells + number) * size - (number == Cells - 1 ? back : 0);
      vectors[number] = load_vector(reinterpret_cast<const char*>(from), Tag<C>{});
    });
    ((fields[Field].parts[part] =
          arrange<FieldOrder<size, Cells, back, Field>, Cells>(vectors, lanes)),
     ...);
  });
}

// Writes all the fields.
template <class C, int W, int... Field>
UNWARP_LANE_OP void store_packed(const BasicLanes<C, W>* fields, C* start,
                                 std::integer_sequence<int, Field...>) {
  constexpr int size = vector_lanes<Stored<C>>, cells = sizeof...(Field);
  constexpr auto lanes = std::make_integer_sequence<int, size>{};
  repeat<BasicLanes<C, W>::part_count>([&](int part) UNWARP_INLINED {
    const Vector<Stored<C>> vectors[] = {fields[Field].parts[part]...};
    (store_vector(reinterpret_cast<char*>(start + (part * cells + Field) * size),
                  arrange<MemoryOrder<size, cells, Field>, cells>(vectors, lanes), Tag<C>{}),
     ...);
  });
}

// Loads N fields if the records are `distance` bytes apart and have Cells cells. Says whether it
// did.
template <int N, int Cells, class C, int W>
UNWARP_LANE_OP bool load_if_packed(BasicLanes<C, W>* fields, std::uintptr_t start,
                                   std::uintptr_t distance) {
  if constexpr (has_shuffles && N <= Cells && Cells <= most_packed_cells &&
                Cells - N < vector_lanes<Stored<C>>) {
    if (distance != Cells * sizeof(C)) return false;
    load_packed<Cells>(fields, reinterpret_cast<const C*>(start),
                       std::make_integer_sequence<int, N>{});
    return true;
  } else {
    return false;
  }
}

}  // namespace unwarp::lanes::detail

#endif
