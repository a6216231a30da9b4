// The memory that cores share: DDR, HBSM and GSM.
#ifndef UNWARP_MT3000_REGIONS_HPP
#define UNWARP_MT3000_REGIONS_HPP

#include <map>
#include <string>

#include "machine.hpp"
#include "races.hpp"
#include "ranges.hpp"

namespace unwarp::emulation::mt3000 {

struct Region {
  Range range;
  Space space = Space::ddr;
  int cluster = 0;
  int mode = 0;             // From hthread_malloc, and 0 for all other memory.
  void* storage = nullptr;  // What to free, unless an observer owns it.
  uint64_t passed_to = 0;   // The last launch that had it as an argument.
  std::string name = {};    // In that launch.
  History history = {};
};

class Allocations {
 public:
  // Null if the cluster has too little left.
  void* allocate(Space space, int cluster, size_t bytes, int mode);
  // False unless a block of that space starts there.
  bool release(Space space, void* start);

  // The last that starts at or before the address, which may lie beyond its end.
  Region* before(uintptr_t address);
  // The one that the address is in, or just outside.
  Region* near(uintptr_t address);

  void forget_histories();

 private:
  size_t& used(Space space, int cluster) { return used_[cluster][space == Space::hbsm]; }

  std::map<uintptr_t, Region> by_start_;
  size_t used_[cluster_count][2] = {};
};

}  // namespace unwarp::emulation::mt3000

#endif
