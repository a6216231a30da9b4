// A cluster: up to 64 cores on one OS thread, with their shared memory, barriers and lock.
#ifndef UNWARP_XPU_CLUSTER_HPP
#define UNWARP_XPU_CLUSTER_HPP

#include <memory>
#include <mutex>

#include "core.hpp"
#include "global_memory.hpp"
#include "global_races.hpp"
#include "shared_memory.hpp"
#include "xpu/emulator.h"

namespace unwarp::xpu::emulator {

class XpuCore;
using emulation::CoreSet;

// One launch.
struct Job : emulation::Launch {
  const Description* description;
  const Function* function;
  const char* arguments;
  int clusters, cores;
  const GlobalMemory* memory;
  std::unique_ptr<GlobalRaces> races;  // Only for a kernel that was written by hand.

  std::mutex mutex;  // For the counts.
  emulation::Counts counts;
};

class Cluster {
 public:
  Cluster();
  ~Cluster();

  // One object serves many clusters in turn, since its stacks and histories are costly to make.
  void run(Job& job, int id);

  Job& job() const { return *job_; }
  int id() const { return id_; }
  bool is_stack(uintptr_t address) const;

  void barrier(XpuCore& core, unsigned groups);
  void note_return(const XpuCore& core);
  void lock(XpuCore& core);
  void unlock(XpuCore& core);

  // Orders the core's accesses with those of all that did the same before.
  void synchronise(const XpuCore& core);
  // Starts a new stretch of the core's run.
  void advance(const XpuCore& core);

  // Another core that has lately copied to the same place in GM, with no barrier since, or -1.
  int note_copy_out(const XpuCore& core, uintptr_t target);

  SharedMemory shared;
  emulation::Ordering ordering;

 private:
  struct Barrier {
    CoreSet members, arrived;
  };
  struct CopyOut {
    uintptr_t target;
    emulation::Stamp stamp;
  };

  CoreSet members_of(unsigned groups) const;
  void renew_stamps();

  Job* job_ = nullptr;
  int id_ = 0;
  emulation::Team team_;
  std::vector<std::unique_ptr<XpuCore>> cores_;
  std::vector<emulation::Core*> launched_;
  CoreSet all_ = 0, running_ = 0, waiting_ = 0;
  std::vector<Barrier> barriers_;  // Those at which some core waits.
  unsigned tickets_given_ = 0, ticket_served_ = 0;
  const XpuCore* lock_holder_ = nullptr;
  std::array<CopyOut, 251> copies_out_ = {};  // By target, modulo this prime.
};

}  // namespace unwarp::xpu::emulator

#endif
