// A thread's local arrays, and its locals whose address is taken.
#ifndef UNWARP_LANES_LOCALS_HPP
#define UNWARP_LANES_LOCALS_HPP

#include "address.hpp"

namespace unwarp::lanes {
namespace detail {

// Element `index` of an array of any rank. Counting in bytes keeps the compiler from assuming that
// the index stays within the innermost row.
template <class L, class I>
UNWARP_LANE_OP L& flat_element(L* array, I index) {
  return *cast<L*>(cast<std::uintptr_t>(array) + static_cast<std::uintptr_t>(index) * sizeof(L));
}

template <class T, class I, int W>
UNWARP_OUT_OF_LINE BasicLanes<T, W> gather_own(const BasicLanes<T, W>* array,
                                               const BasicLanes<I, W>& index, BasicMask<W> mask) {
  BasicLanes<T, W> result{};
  if (none(mask)) return result;
  const I first = index[lowest_bit(mask.bits)];
  if (none(mask & (index != first))) return select(mask, flat_element(array, first), result);
  for_each_bit(mask.bits,
               [&](int lane) { result.set(lane, flat_element(array, index[lane])[lane]); });
  return result;
}

template <class T, class I, int W>
UNWARP_OUT_OF_LINE void scatter_own(BasicLanes<T, W>* array, const BasicLanes<I, W>& index,
                                    const BasicLanes<T, W>& value, BasicMask<W> mask) {
  if (none(mask)) return;
  const I first = index[lowest_bit(mask.bits)];
  if (none(mask & (index != first))) return assign(flat_element(array, first), value, mask);
  for_each_bit(mask.bits,
               [&](int lane) { flat_element(array, index[lane]).set(lane, value[lane]); });
}

}  // namespace detail

// Lane i reads lane i of array[index[i]].
template <class T, class Index, int W>
UNWARP_LANE_OP BasicLanes<T, W> load_own(const BasicLanes<T, W>* array, const Index& index,
                                         BasicMask<W> mask) {
  using Indices = BasicLanes<detail::ValueOf<Index>, W>;
  return detail::detached(detail::gather_own(array, detail::spilled<Indices>(index), mask));
}

// Lane i writes lane i of array[index[i]].
template <class T, class Index, int W>
UNWARP_LANE_OP void store_own(BasicLanes<T, W>* array, const Index& index,
                              const detail::Given<BasicLanes<T, W>>& value, BasicMask<W> mask) {
  using Indices = BasicLanes<detail::ValueOf<Index>, W>;
  detail::scatter_own(array, detail::spilled<Indices>(index), detail::detached(value), mask);
}

// One uninitialised T for each lane, laid out as C lays it out, so that pointers into it work.
template <class T, int W>
class BasicPrivate {
 public:
  UNWARP_LANE_OP BasicStepped<T*, W> address() {
    return pointers(cast<T*>(bytes_) + BasicRamp<int, W>{0});
  }

 private:
  alignas(T) unsigned char bytes_[W * sizeof(T)];
};

}  // namespace unwarp::lanes

#endif
