// Pointers that know their memory, and rings of buffers for overlapping copies with work.
#ifndef UNWARP_CLUSTER_PRIMITIVE_TEMPLATE_H
#define UNWARP_CLUSTER_PRIMITIVE_TEMPLATE_H

#include "cluster_primitive.h"

// Lengths are in elements.
// clang-format off
#define UNWARP_BUFFER_POINTER(Name, Qualifier, load, store) \
  template <class T> \
  struct Name { \
    Qualifier T* ptr; \
    explicit Name(Qualifier T* start) : ptr(start) {} \
    UNWARP_XPU_CALL void gm_load(_global_ptr_ const T* source, int length) const { \
      load(source, ptr, length * sizeof(T)); \
    } \
    UNWARP_XPU_CALL void gm_load_async(_global_ptr_ const T* source, int length) const { \
      load##_ASYNC(source, ptr, length * sizeof(T)); \
    } \
    UNWARP_XPU_CALL void gm_store(_global_ptr_ T* target, int length) const { \
      store(ptr, target, length * sizeof(T)); \
    } \
    UNWARP_XPU_CALL void gm_store_async(_global_ptr_ T* target, int length) const { \
      store##_ASYNC(ptr, target, length * sizeof(T)); \
    } \
  };

UNWARP_BUFFER_POINTER(LmPtr, , GM2LM, LM2GM)
UNWARP_BUFFER_POINTER(SmPtr, _shared_ptr_, GM2SM, SM2GM)
UNWARP_BUFFER_POINTER(GsmPtr, _group_shared_ptr_, GM2GSM, GSM2GM)
// clang-format on

#undef UNWARP_BUFFER_POINTER

namespace unwarp::xpu {

// Points at one of `count` buffers of `length` elements, which lie in a row.
template <int count, int length, class Pointer>
class Ring : public Pointer {
 public:
  explicit Ring(Pointer first) : Pointer(first) {}

  Pointer next() const {
    return Pointer(this->ptr + (current_ + 1 < count ? 1 : 1 - count) * length);
  }

  void toggle() {
    this->ptr = next().ptr;
    current_ = (current_ + 1) % count;
  }

 private:
  int current_ = 0;
};

}  // namespace unwarp::xpu

template <int length, class Pointer>
using DoublePtr = unwarp::xpu::Ring<2, length, Pointer>;
template <int length, class Pointer>
using TriplePtr = unwarp::xpu::Ring<3, length, Pointer>;

#endif
