// Runs a kernel's clusters side by side. Surplus ones queue, as they do on the device.
#include <list>

#include "errors.hpp"
#include "model.hpp"
#include "thread_pool.hpp"
#include "unwarp/observer.h"
#include "xpu_core.hpp"

namespace unwarp::xpu::emulator {
namespace {

struct SpareClusters {
  std::mutex mutex;
  std::vector<std::unique_ptr<Cluster>> clusters;
};

std::unique_ptr<Cluster> borrow_cluster(SpareClusters& spare) {
  std::lock_guard lock(spare.mutex);
  if (spare.clusters.empty()) return std::make_unique<Cluster>();
  std::unique_ptr<Cluster> cluster = std::move(spare.clusters.back());
  spare.clusters.pop_back();
  return cluster;
}

void run_clusters(const void* context, uint64_t first, uint64_t end) {
  Job& job = *static_cast<Job*>(const_cast<void*>(context));
  SpareClusters& spare = runtime::global<SpareClusters>();
  std::unique_ptr<Cluster> cluster = borrow_cluster(spare);
  for (uint64_t id = first; id < end; ++id) cluster->run(job, id);
  std::lock_guard lock(spare.mutex);
  spare.clusters.push_back(std::move(cluster));
}

int refuse(const Description& description, const Rule& rule, const std::string& cause,
           emulation::Site site) {
  const std::string diagnostic =
      render(rule, true, {cause}, site, text("kernel '%s'", description.name));
  if (!description.raises) exit_with(rule, diagnostic);
  unwarp_report_failure(diagnostic.c_str());
  return XPUERR_KEXCEPTION;
}

int launch(const Description& description, const Function& function, int clusters, int cores,
           const char* arguments, emulation::Site site) {
  if (clusters < 1 || clusters > max_clusters || cores < 1 || cores > max_cores)
    return refuse(description, rules::launch_shape,
                  text("a launch of %d clusters of %d cores", clusters, cores), site);
  if (function.argument_bytes > max_argument_bytes)
    return refuse(description, rules::arguments_exceeded,
                  text("the arguments take %zu bytes; a launch has %zu", function.argument_bytes,
                       max_argument_bytes),
                  site);

  std::lock_guard lock(device().mutex);
  Job job;
  job.name = description.name;
  job.is_strict = description.is_strict;
  job.raises = description.raises;
  if (emulation::are_counters_wanted())
    job.costs = emulation::BlockCosts::of(reinterpret_cast<uintptr_t>(function.kernel));
  job.description = &description;
  job.function = &function;
  job.arguments = arguments;
  job.clusters = clusters;
  job.cores = cores;
  job.memory = &device().memory;
  if (description.is_hand_written) job.races = std::make_unique<GlobalRaces>();

  const GlobalMemory::Opened opened(*job.memory, job.memory->extent());
  runtime::spread(clusters, model.clusters, run_clusters, &job);
  if (job.has_failed) return XPUERR_KEXCEPTION;
  emulation::record_launch(job.name, job.counts);
  return XPU_SUCCESS;
}

// What xpu_launch_config and xpu_launch_argument_set have said, on this host thread.
struct Manual {
  int clusters, cores;
  size_t argument_bytes;
  char arguments[max_argument_bytes];
};

Manual& manual() {
  // On the heap, because the hooks' initial-exec variable needs this library's block to be small.
  thread_local const std::unique_ptr<Manual> state = std::make_unique<Manual>();
  return *state;
}

struct Handle {
  Description description;
  Function function;
};

struct Functions {
  std::mutex mutex;
  std::list<Handle> all;
};

bool is_handle(XPUFunc function) {
  Functions& handles = runtime::global<Functions>();
  std::lock_guard lock(handles.mutex);
  return std::any_of(handles.all.begin(), handles.all.end(),
                     [=](const Handle& handle) { return &handle == function; });
}

}  // namespace
}  // namespace unwarp::xpu::emulator

using namespace unwarp::xpu;
using namespace unwarp::xpu::emulator;

int unwarp_xpu_launch(const Description* description, const Function* function, int clusters,
                      int cores, XPUStream, const char* arguments) {
  return launch(*description, *function, clusters, cores, arguments, UNWARP_CALLER);
}

XPUFunc unwarp_xpu_function(const Description* description, const Function* function) {
  Functions& handles = unwarp::runtime::global<Functions>();
  std::lock_guard lock(handles.mutex);
  Description kept = *description;
  kept.buffers = nullptr;
  kept.buffer_count = 0;
  return &handles.all.emplace_back(Handle{kept, *function});
}

int xpu_launch_config(int clusters, int cores, XPUStream) {
  manual() = {clusters, cores, 0, {}};
  return XPU_SUCCESS;
}

int xpu_launch_argument_set(const void* argument, size_t bytes, size_t offset) {
  if (!argument || offset % 4 || offset > max_argument_bytes || bytes > max_argument_bytes - offset)
    return XPUERR_INVALID_PARAM;
  std::memcpy(manual().arguments + offset, argument, bytes);
  manual().argument_bytes = std::max(manual().argument_bytes, (offset + bytes + 3) / 4 * 4);
  return XPU_SUCCESS;
}

int xpu_launch_async(XPUFunc function) {
  const Manual& state = manual();
  const Handle* handle = static_cast<const Handle*>(function);
  const char* mistake = !is_handle(function)
                            ? "a function that is not from unwarp::xpu::function_of"
                        : state.argument_bytes != handle->function.argument_bytes
                            ? "arguments that do not fill the kernel's parameters"
                            : nullptr;
  if (!mistake)
    return launch(handle->description, handle->function, state.clusters, state.cores,
                  state.arguments, UNWARP_CALLER);
  report_on_host(rules::bad_host_call, {text("xpu_launch_async got %s", mistake)}, UNWARP_CALLER);
  return XPUERR_INVALID_PARAM;
}
