// The host's calls for clusters, programs, memory and synchronisation objects.
#include <unistd.h>

#include "chip.hpp"
#include "hthread_host.h"
#include "rules.hpp"

using namespace unwarp::emulation;
using namespace unwarp::emulation::mt3000;

namespace {

Cluster& open_cluster(HostCall& call, int number) {
  Cluster& cluster = call.cluster(number);
  if (!cluster.is_open) call.fail(rules::not_ready, text("cluster %d is not open", number));
  return cluster;
}

int take_id(uint64_t& taken, unsigned count) {
  for (unsigned id = 0; id < count; ++id)
    if (!(taken >> id & 1)) return taken |= uint64_t{1} << id, id;
  return -1;
}

// An id does not tell its cluster, and the device's calls take any id, so the first holder serves.
void return_id(HostCall& call, uint64_t Cluster::* taken, const char* what, unsigned id) {
  for (Cluster& cluster : call.chip.clusters) {
    if (id >= lock_count || !(cluster.*taken >> id & 1)) continue;
    cluster.*taken &= ~(uint64_t{1} << id);
    return;
  }
  call.fail(rules::bad_id, text("there is no %s %d among the live ones", what, id));
}

}  // namespace

int hthread_dev_open(int cluster) {
  HostCall(UNWARP_CALLER).cluster(cluster).is_open = true;
  return HT_SUCCESS;
}

int hthread_dev_close(int number) {
  HostCall call(UNWARP_CALLER);
  Cluster& cluster = call.cluster(number);
  call.chip.finish_all();
  if (!cluster.is_open) return HT_NOT_INITIALIZED;
  cluster.is_open = false;
  cluster.image.reset();
  cluster.taken_cores = 0;
  for (auto& [id, group] : call.chip.groups)
    if (group.cluster == number) group.cores = 0;
  return HT_SUCCESS;
}

int hthread_dev_owner(int cluster) {
  return HostCall(UNWARP_CALLER).cluster(cluster).is_open ? getpid() : 0;
}

int hthread_get_avail_threads(int cluster) {
  return cores_per_cluster -
         __builtin_popcountll(HostCall(UNWARP_CALLER).cluster(cluster).taken_cores);
}

// The kernels are in the program already, so no file is read.
int hthread_dat_load(int cluster, const char* path) {
  HostCall call(UNWARP_CALLER);
  if (!path) return HT_FAIL_UNKNOWN;
  open_cluster(call, cluster).image = path;
  return HT_SUCCESS;
}

int hthread_dat_unload(int number) {
  HostCall call(UNWARP_CALLER);
  Cluster& cluster = call.cluster(number);
  call.chip.finish_all();
  if (!cluster.image) return HT_PROGRAM_UNLOADED;
  cluster.image.reset();
  return HT_SUCCESS;
}

const char* hthread_dat_query(int number) {
  HostCall call(UNWARP_CALLER);
  const Cluster& cluster = call.cluster(number);
  return cluster.image ? cluster.image->c_str() : nullptr;
}

void* hthread_malloc(int cluster, unsigned long bytes, int mode) {
  HostCall call(UNWARP_CALLER);
  call.cluster(cluster);
  return call.chip.allocations.allocate(Space::ddr, cluster, bytes, mode);
}

void hthread_free(void* memory) {
  HostCall call(UNWARP_CALLER);
  call.chip.finish_all();
  if (memory && !call.chip.allocations.release(Space::ddr, memory))
    call.fail(rules::bad_free, "this is no live block from hthread_malloc");
}

int hthread_barrier_create(int cluster) {
  return take_id(HostCall(UNWARP_CALLER).cluster(cluster).taken_barriers, barrier_count);
}

int hthread_rwlock_create(int cluster) {
  return take_id(HostCall(UNWARP_CALLER).cluster(cluster).taken_locks, lock_count);
}

void hthread_barrier_destroy(int barrier) {
  HostCall call(UNWARP_CALLER);
  return_id(call, &Cluster::taken_barriers, "barrier", barrier);
}

void hthread_rwlock_destroy(int lock) {
  HostCall call(UNWARP_CALLER);
  return_id(call, &Cluster::taken_locks, "lock", lock);
}

void unwarp_mt3000_register(const unwarp_mt3000_kernel* kernel) {
  HostCall(UNWARP_CALLER).chip.programs.add(kernel);
}

void unwarp_mt3000_unregister(const unwarp_mt3000_kernel* kernel) {
  HostCall call(UNWARP_CALLER);
  call.chip.finish_all();
  call.chip.programs.remove(kernel);
}

// Stands in for access() in users' host code, to which the device's image must seem to exist.
extern "C" int unwarp_mt3000_access(const char* path, int mode) {
  return HostCall(UNWARP_CALLER).chip.programs.has_image(path) ? 0 : access(path, mode);
}
