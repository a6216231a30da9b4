// An XPU core. Each group of its methods has a source file of its own.
#ifndef UNWARP_XPU_XPU_CORE_HPP
#define UNWARP_XPU_XPU_CORE_HPP

#include <optional>

#include "cluster.hpp"
#include "rules.hpp"

namespace unwarp::xpu::emulator {

using emulation::Access;
using emulation::address_of;
using emulation::Finding;
using emulation::Rule;
using emulation::text;
using emulation::Transfer;

// The fence that finishes accesses to LM, SM or GSM.
constexpr int fence_for(Space space) { return space == Space::shared ? fence_shared : fence_local; }

class XpuCore final : public emulation::Core {
 public:
  XpuCore(Cluster& cluster, int id);

  Cluster& cluster() const { return cluster_; }
  int id() const { return id_; }
  unsigned group() const { return id_ % groups_per_cluster; }

  // xpu_core.cpp: its life, and what must fit.
  void run() override;
  void watch(const Watched& object) override;
  void unwatch(const Watched& object) override;
  std::string identity() const override;
  void suspend() override { settle_suspect(); }
  void resume() override { cluster_.shared.bring_in(group()); }
  void require(int generation, const char* call);
  void barrier(unsigned groups);

  // accesses.cpp
  void check(const Access& access) override;

  // copies.cpp
  void copy(uintptr_t source, uintptr_t target, int bytes, Space from, Space to, int closing_fence,
            const char* call);
  void fence(int spaces);
  // For a point at which the device's core would wait for GM, while the others run.
  void keep_in_step();

  // vectors.cpp
  void load_vector(char* vector, uintptr_t address, Space space, size_t lane_bytes, uint64_t mask);
  void store_vector(const char* vector, uintptr_t address, Space space, size_t lane_bytes,
                    uint64_t mask);
  void gather_vector(char* vector, uintptr_t base, const int32_t* offsets, uint64_t mask);

  // atomics.cpp
  uint32_t load_linked(uintptr_t address);
  bool store_conditional(uintptr_t address, uint32_t value);
  void begin_shared_update(Range word, const char* call);
  uint32_t update_global(uintptr_t address, Update update, uint32_t operand, const char* call);

 private:
  // A store that races unless it turns out to change nothing, which its hook comes too early to
  // see.
  struct Suspect {
    Range range;
    emulation::Conflict conflict;
    emulation::Site site;
    char before[vector_bytes];
  };
  struct Link {
    uintptr_t address;
    uint32_t value;
  };

  // xpu_core.cpp
  void check_local_capacity(const Watched& newest);
  void finish_copies(const char* occasion);

  // places.cpp: which memory an address is in, and whether an access stays inside it.
  std::optional<Space> space_at(uintptr_t address);
  const Watched* object_at(uintptr_t address);
  std::string name_at(uintptr_t address);
  [[noreturn]] void fail_outside(uintptr_t address, const char* action, const Rule& overflow);
  void expect_space(uintptr_t address, Space space, const char* action, const Rule& overflow);
  void admit_global(Range range, const char* action);
  // For LM, SM and GSM. Gives the part that lies in its array.
  Range admit(Range range, Space space, const char* action, const Rule& overflow);
  void check_depth(uintptr_t address);
  void expect_alignment(uintptr_t address, size_t alignment, const Rule& rule);

  // accesses.cpp
  bool try_plain_shared(const Access& access);
  void check_fully(const Access& access);
  // These take what has been admitted.
  void check_not_in_flight(Range range, bool is_write);
  void read_shared(Range range);
  // `incoming` is what will be stored, if that is known. True if another core stored just that.
  bool write_shared(Range range, const void* incoming);
  void update_shared(Range range);
  void note_shared_store(uintptr_t address, Space space) {
    unfenced_ |= fence_for(space);
    last_shared_store_ = address;
  }
  void settle_suspect();
  [[noreturn]] void fail_race(Range range, bool is_write, emulation::Conflict conflict);
  SharedMemory::Cells cells_of(Range range);
  void check_global_race(uintptr_t address, bool is_write, const char* action);

  // copies.cpp
  void check_hazards(const Transfer& transfer, Space from, Space to);
  void check_copy_in(const Transfer& transfer, Space to);
  void check_copy_out(const Transfer& transfer, Space from);
  bool has_unfenced_store(Range range, Space space);
  void land(const Transfer& transfer);

  // vectors.cpp
  Range admit_vector(uintptr_t address, Space space, size_t lane_bytes, uint64_t lanes,
                     const char* action);
  void check_initialised(Range range, uintptr_t vector, size_t lane_bytes);

  Cluster& cluster_;
  const int id_;
  size_t local_limit_ = 0;
  int unfenced_ = 0;    // The fences that stores to SM and GSM still lack.
  unsigned waits_ = 0;  // For GM, since the last barrier.
  uintptr_t last_shared_store_ = 0;
  Range last_allocation_, last_constants_;
  std::optional<Suspect> suspect_;
  std::optional<Link> link_;
  std::optional<Transfer> landed_early_;  // Its buffer's scope has ended, and no fence has come.
};

}  // namespace unwarp::xpu::emulator

#endif
