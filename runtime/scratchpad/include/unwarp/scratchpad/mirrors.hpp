// An accelerator cannot reach what the host can: managed and pinned memory, and the program's
// __device__ variables. For the length of a launch, it gets a copy of each that the kernel may use.
#ifndef UNWARP_SCRATCHPAD_MIRRORS_HPP
#define UNWARP_SCRATCHPAD_MIRRORS_HPP

#include <unwarp/accelerator.h>

#include <cstddef>
#include <optional>
#include <vector>

namespace unwarp::scratchpad {

// An allocation or a variable.
struct Region {
  char* start;
  size_t bytes;
  bool is_on_device;
  bool is_const;
};

// Also finds the one that ends at the address.
std::optional<Region> region_at(const void* address);

// All that would need a mirror.
std::vector<Region> host_regions();

class Mirrors {
 public:
  explicit Mirrors(const unwarp_accelerator& device) : device_(device) {}
  Mirrors(const Mirrors&) = delete;
  Mirrors& operator=(const Mirrors&) = delete;
  ~Mirrors();

  // Where the device finds the region's first byte.
  char* place(const Region& region, bool may_be_written);

  // An address that lies in no known region stays as it is.
  template <class Pointee>
  Pointee* on_device(Pointee* pointer) {
    const auto region = region_at((const void*)pointer);
    if (!region) return pointer;
    return (Pointee*)(place(*region, true) + ((const char*)pointer - region->start));
  }

  // Device memory that lasts as long as the mirrors. Null `contents` leave it unset.
  char* scratch(size_t bytes, const void* contents);

  // After the launch, brings back what it may have changed.
  void copy_back();

 private:
  struct Mirror {
    Region region;
    char* start;
    bool may_be_written;
  };

  const unwarp_accelerator& device_;
  std::vector<Mirror> mirrors_;
  std::vector<void*> allocations_;
};

}  // namespace unwarp::scratchpad

#endif
