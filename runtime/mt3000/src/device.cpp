// The CUDA API's device, which is one cluster, on hthreads.
#include <hthread_host.h>

#include <cstdlib>

#include "errors.hpp"
#include "unwarp/mt3000/launcher.hpp"

#ifndef UNWARP_VENDOR_SDK
#include <hthread_emulator.h>
#define UNWARP_MT3000_IMAGE "ported.dat"
#endif

namespace unwarp::mt3000 {
namespace {

constexpr unsigned cores_in_cluster = 24;

// UNWARP_CLUSTER picks it, so that four processes can share a chip.
int cluster() {
  static const int number = [] {
    const char* text = std::getenv("UNWARP_CLUSTER");
    if (text && (text[0] < '0' || text[0] > '3' || text[1]))
      runtime::fatal("UNWARP_CLUSTER is '%s', but must be 0, 1, 2 or 3", text);
    const int chosen = text ? text[0] - '0' : 0;
    if (hthread_dev_open(chosen) != HT_SUCCESS) runtime::fatal("cannot open cluster %d", chosen);
    if (hthread_dat_load(chosen, UNWARP_MT3000_IMAGE) != HT_SUCCESS)
      runtime::fatal("cannot load the kernels from '%s'", UNWARP_MT3000_IMAGE);
    return chosen;
  }();
  return number;
}

// The group is kept from one launch to the next, unless that needs another number of cores.
int group_of(unsigned cores) {
  static int group = -1;
  static unsigned size = 0;
  if (size == cores) return group;
  if (group >= 0) hthread_group_destroy(group);
  group = hthread_group_create(cluster(), size = cores);
  if (group < 0) runtime::fatal("cannot get %u cores of cluster %d", cores, cluster());
  return group;
}

const char* name() { return "MT-3000"; }

unsigned cores() { return cores_in_cluster; }

// Copies to vector memory take whole words.
void* allocate(size_t bytes) { return hthread_malloc(cluster(), (bytes + 7) / 8 * 8, HT_MEM_RW); }

void release(void* start) { hthread_free(start); }

// The host reaches DDR itself, and every launch has been waited for.
int copy(void* target, int, const void* source, int, size_t bytes) {
  std::memmove(target, source, bytes);
  return 0;
}

constexpr unwarp_accelerator accelerator = {name,    cores, allocate,
                                            release, copy,  /*is_open_to_host=*/1};

// Before the program's own constructors, which may allocate.
__attribute__((constructor(101))) void attach() { unwarp_attach(&accelerator); }

void describe([[maybe_unused]] const scratchpad::Launch& launch) {
#ifndef UNWARP_VENDOR_SDK
  std::vector<unwarp_mt3000_buffer> buffers;
  for (const auto& buffer : launch.buffers()) buffers.push_back({buffer.name, buffer.address});
  const unwarp_mt3000_launch description = {launch.name(),   buffers.data(), buffers.size(), true,
                                            launch.raises(), true,           nullptr};
  unwarp_mt3000_describe(&description);
#endif
}

}  // namespace

const unwarp_accelerator& device() { return accelerator; }

// The costs are the emulator's model's, in cycles.
const scratchpad::Machine& machine() {
  static const scratchpad::Machine known = {1, cores_in_cluster, 6 << 20, 5 << 20, 660, 8.3, 34};
  return known;
}

void run(const scratchpad::Launch& launch, const char* kernel, std::initializer_list<Word> scalars,
         std::initializer_list<Word> pointers) {
  std::vector<uint64_t> words;
  for (const auto& list : {scalars, pointers})
    for (const Word word : list) words.push_back(word.bits);
  const int group = group_of(launch.cores());
  describe(launch);
  if (hthread_group_exec(group, kernel, scalars.size(), pointers.size(), words.data()) !=
          HT_SUCCESS ||
      hthread_group_wait(group) != HT_SUCCESS)
    unwarp_report_failure("the cluster could not run the kernel");
}

}  // namespace unwarp::mt3000
