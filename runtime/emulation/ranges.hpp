// Stretches of memory, and the objects that device code has named.
#ifndef UNWARP_EMULATION_RANGES_HPP
#define UNWARP_EMULATION_RANGES_HPP

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace unwarp::emulation {

// A return address in device code, from which a fault finds its source line.
using Site = uintptr_t;
#define UNWARP_CALLER reinterpret_cast<::unwarp::emulation::Site>(__builtin_return_address(0))

inline uintptr_t address_of(const volatile void* pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

struct Range {
  uintptr_t start = 0;
  size_t bytes = 0;

  uintptr_t end() const { return start + bytes; }
  char* data() const { return reinterpret_cast<char*>(start); }
  bool contains(uintptr_t address) const { return address - start < bytes; }
  bool contains(Range other) const {
    return contains(other.start) && other.bytes <= end() - other.start;
  }
  bool overlaps(Range other) const { return start < other.end() && other.start < end(); }
};

// An object given to UNWARP_WATCH.
struct Watched {
  Range range;
  const char* name;
  Site site;
  bool is_for_group;
};

// Huge but finite in every floating-point format, so that it spoils a result without being masked.
constexpr unsigned char poison_byte = 0x7b;

inline void poison(Range range) { std::memset(range.data(), poison_byte, range.bytes); }

}  // namespace unwarp::emulation

#endif
