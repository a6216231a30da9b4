// One launch: a group of a cluster's cores, and all that they share while it runs.
#ifndef UNWARP_MT3000_GROUP_HPP
#define UNWARP_MT3000_GROUP_HPP

#include <list>
#include <string>
#include <vector>

#include "clock.hpp"
#include "core.hpp"
#include "hthread_emulator.h"
#include "regions.hpp"

namespace unwarp::emulation::mt3000 {

class Dsp;

struct Description {
  std::string name;
  std::vector<std::pair<std::string, uintptr_t>> buffers;
  bool is_strict = false, raises = false, tolerates_races = false;
  const void* module = nullptr;
};

// A launch that the host has asked for, and that has passed its checks.
struct Order {
  const unwarp_mt3000_kernel* kernel;
  int cluster;
  unsigned cores;  // A bit for each.
  std::vector<uint64_t> words;
  Description description;
  Site site;
};

struct Traffic {
  uint64_t ddr_bytes_read = 0, ddr_bytes_written = 0, gsm_bytes = 0;
  double ddr_load = 0, gsm_load = 0;  // Bytes on each bus since all cores last met.
};

struct Barrier {
  unsigned arrived = 0, expected = 0;
  uint64_t openings = 0;
};

struct Lock {
  unsigned holders = 0;
  bool is_exclusive = false;
  Clock last_release, last_exclusive_release;
};

class Group {
 public:
  Group(const Order& order, Allocations& allocations);

  // On this OS thread, to the end. False after a fault that was raised.
  bool run();

  // Once all cores have met at `latest`: the time at which the buses have caught up too.
  Clock drain(Clock latest);

  // Where the program's variables are, if the address is among them.
  Region* variables_at(uintptr_t address);

  const Order& order;
  Allocations& allocations;
  Ordering& ordering;
  const uint64_t number;
  std::vector<Dsp*> cores;
  Region gsm;
  std::vector<Watched> watched;  // Objects outside the stacks.
  Barrier barriers[barrier_count];
  Lock locks[lock_count];
  Traffic traffic;

 private:
  void name_arguments();
  void count();

  std::list<Region> variables_;
  Clock last_meeting_;
};

}  // namespace unwarp::emulation::mt3000

#endif
