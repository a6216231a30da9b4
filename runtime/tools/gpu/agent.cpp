#include "agent.hpp"

#include <map>
#include <mutex>

#include "../agent/channel.hpp"
#include "../agent/host_threads.hpp"
#include "../agent/signals.hpp"
#include "../common/lasting.hpp"
#include "../common/memory.hpp"
#include "catalog.hpp"
#include "device.hpp"

namespace unwarp::tools {
namespace {

struct Allocation {
  size_t bytes;
  unwarp_memory memory;
};

struct Agent {
  std::mutex mutex;  // While one launch is recorded, other threads neither launch nor free.
  std::map<const void*, Allocation> allocations;
  std::map<std::string, size_t> unasked;  // Kernels that just run now, and how often they have.
};

Agent& agent() { return lasting<Agent>(); }

// The variables come with each launch: they have no address until the program has started CUDA,
// and another one on each device and after each reset.
Json launch_event(const NamedKernel& kernel, const Launch& launch) {
  std::vector<std::string> arguments;
  for (size_t position = 0; position < kernel.parameter_count; ++position)
    arguments.push_back(hex(launch.arguments[position], kernel.parameter_sizes[position]));
  std::vector<std::vector<uintptr_t>> allocations;
  for (const auto& [start, allocation] : agent().allocations)
    allocations.push_back({uintptr_t(start), allocation.bytes, allocation.memory, /*margin*/ 0});
  Json event;
  event.add("event", "launch").add("kernel", kernel.key).add("on_fibers", false);
  event.add("grid", launch.grid).add("block", launch.block).add("shared", launch.shared_bytes);
  event.add("arguments", arguments).add("allocations", allocations);
  return event.add("variables", describe_variables()).add("device", device_name());
}

cudaError_t serve(const NamedKernel& kernel, const Launch& launch) {
  cudaError_t result = cudaSuccess;
  for (Command command; (command = receive()).verb != "resume";) {
    const void* address = reinterpret_cast<void*>(command.numbers[0]);
    Json reply;
    if (command.verb == "read") {
      const std::string bytes = read_memory(address, command.numbers[1]);
      send_bytes(bytes.data(), bytes.size());
      continue;
    }
    if (command.verb == "run") {
      result = launch.enqueue();
      if (result != cudaSuccess) reply.add("refusal", cudaGetErrorString(result));
      reply.add("fault", int(cudaDeviceSynchronize()));
    } else if (command.verb == "is_mapped") {
      reply.add("mapped", is_mapped(command.numbers[0]) || is_known_to_cuda(address));
    } else if (command.verb == "stop_asking") {
      agent().unasked[kernel.key];
    }
    send(reply);
  }
  return result;
}

// After the program has published its kernels, and before its own constructors. It leaves CUDA
// alone, since the program may want to set it up.
__attribute__((constructor(102))) void start() {
  if (!open_channel()) return;
  std::vector<std::string> kernels;
  for (size_t number = 0; const unwarp_named_kernel* kernel = unwarp_kernel_at(number); ++number)
    kernels.push_back(kernel->name);
  Json event;
  event.add("event", "start").add("base", base_of(dlopen(nullptr, RTLD_NOW)));
  event.add("question", report_signals()).add("kernels", kernels);
  send(event.add("variables", std::vector<Json>()));
  receive();  // The command to resume.
}

__attribute__((destructor(102))) void finish() {
  if (!has_channel()) return;
  for (const auto& [key, launches] : agent().unasked)
    send(Json().add("event", "unasked").add("kernel", key).add("launches", launches));
}

}  // namespace

cudaError_t observe(const Launch& launch) {
  if (!has_channel()) return launch.enqueue();
  std::lock_guard lock(agent().mutex);
  const NamedKernel* kernel = kernel_with_stub(launch.stub);
  if (!kernel || (kernel->parameter_count && !launch.arguments)) return launch.enqueue();
  if (const auto unasked = agent().unasked.find(kernel->key); unasked != agent().unasked.end()) {
    ++unasked->second;
    return launch.enqueue();
  }
  // Work in any stream may still have to write this launch's inputs.
  const cudaError_t earlier = cudaDeviceSynchronize();
  if (earlier == cudaErrorCudartUnloading) return launch.enqueue();  // From a static destructor.
  require(earlier, "waiting for earlier work");
  std::fflush(stdout);  // So that what unwarp says follows what the program has said.
  running_kernel = kernel->key, is_launching = true;
  send(launch_event(*kernel, launch));
  const cudaError_t result = serve(*kernel, launch);
  running_kernel = nullptr, is_launching = false;
  return result;
}

void note_allocation(const void* start, size_t bytes, unwarp_memory memory) {
  std::lock_guard lock(agent().mutex);
  if (start && bytes) agent().allocations[start] = {bytes, memory};
}

void forget_allocation(const void* start) {
  std::lock_guard lock(agent().mutex);
  agent().allocations.erase(start);
}

void forget_all_allocations() {
  std::lock_guard lock(agent().mutex);
  agent().allocations.clear();
}

}  // namespace unwarp::tools
