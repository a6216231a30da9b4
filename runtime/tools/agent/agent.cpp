// The agent is linked into a ported program. It stops the program before it starts and at each
// launch, and carries out unwarp's commands until it is told to resume.
#include <dlfcn.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <map>
#include <optional>

#include "../common/lasting.hpp"
#include "../common/memory.hpp"
#include "allocations.hpp"
#include "channel.hpp"
#include "cuda_runtime_api.h"
#include "host_threads.hpp"
#include "margins.hpp"
#include "muting.hpp"
#include "reference_link.hpp"
#include "signals.hpp"
#include "snapshots.hpp"

namespace unwarp::tools {
namespace {

enum class Side { port, unfused, reference };

struct Agent {
  std::optional<ReferenceLink> reference;
  void* unfused = nullptr;
  Snapshots snapshots;
  std::vector<Range> watched;
  std::map<const char*, size_t> unasked;  // Kernels that just run now, and how often they have.
  bool is_profiling = false;              // All kernels just run then, and are timed.
  std::vector<Json> timings;              // Those that have yet to be sent.
};

Agent& agent() { return lasting<Agent>(); }

template <class Item>
std::vector<Item> items_in(const std::string& payload) {
  std::vector<Item> items(payload.size() / sizeof(Item));
  std::memcpy(items.data(), payload.data(), items.size() * sizeof(Item));
  return items;
}

Json load(Side side, const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW);
  if (!library) return Json().add("error", dlerror());
  Json reply = Json().add("base", base_of(library));
  if (side == Side::unfused) return agent().unfused = library, reply;
  running_reference = static_cast<unwarp_reference*>(dlsym(library, "unwarp_reference_library"));
  running_reference->start([](const char* json) { send_text(json); });
  delegate_memory(running_reference->memory);
  return reply.add("changed",
                   agent().reference.emplace(*running_reference).differently_initialized());
}

const unwarp_kernel* unfused_twin(const unwarp_kernel* kernel) {
  Dl_info symbol;
  const bool is_named = dladdr(kernel, &symbol) && symbol.dli_saddr == kernel;
  void* twin = is_named ? dlsym(agent().unfused, symbol.dli_sname) : nullptr;
  return twin ? static_cast<const unwarp_kernel*>(twin) : kernel;
}

bool is_in_kernel() {
  unwarp_dim3 block, thread;
  return unwarp_in_kernel() || (running_reference && running_reference->position(&block, &thread));
}

// Gives the run's fault, and leaves none behind.
int run(const unwarp_launch& launch, Side side, unsigned order, bool is_muted,
        const std::vector<Range>& margins = {}) {
  agent().snapshots.restore(Version::before);
  agent().snapshots.mark_changed();
  paint_margins(margins);
  std::optional<Muting> muting;
  if (is_muted) muting.emplace(is_in_kernel);
  if (side == Side::reference) return agent().reference->run(launch, order, agent().watched);
  launch.run(&launch, side == Side::unfused ? unfused_twin(launch.kernel) : launch.kernel);
  return unwarp_exchange_fault(cudaSuccess);
}

// The payload holds 64-bit words: the grid, the block, the shared bytes, and then where in the
// payload each argument starts.
int launch_named(size_t kernel, size_t parameter_count, const std::string& payload) {
  const auto words = items_in<uint64_t>(payload);
  const auto triple = [&](size_t first) {
    return unwarp_dim3{unsigned(words[first]), unsigned(words[first + 1]),
                       unsigned(words[first + 2])};
  };
  char* aligned = static_cast<char*>(std::aligned_alloc(256, (payload.size() / 256 + 1) * 256));
  std::memcpy(aligned, payload.data(), payload.size());
  std::vector<void*> arguments;
  for (size_t position = 0; position < parameter_count; ++position)
    arguments.push_back(aligned + words[7 + position]);
  const int result = unwarp_launch_named(unwarp_kernel_at(kernel), triple(0), triple(3), words[6],
                                         arguments.data());
  std::free(aligned);
  return result;
}

// `launch` is null before the program starts.
Json carry_out(const Command& command, const unwarp_launch* launch) {
  const auto [first, second, third] = command.numbers;
  const std::string &verb = command.verb, &payload = command.payload;
  Snapshots& snapshots = agent().snapshots;
  void* address = reinterpret_cast<void*>(first);
  Json reply;
  if (verb == "load") {
    reply = load(Side(first), payload);
  } else if (verb == "allocate") {
    reply.add("error", int(cudaMalloc(&address, first))).add("address", address);
  } else if (verb == "free") {
    cudaFree(address);
  } else if (verb == "write") {
    std::memcpy(address, payload.data(), payload.size());
    written(address, nullptr, payload.size());
    snapshots.mark_changed();
  } else if (verb == "mark_written") {
    written(address, nullptr, second);
  } else if (verb == "is_mapped") {
    reply.add("mapped", is_mapped(first));
  } else if (verb == "launch") {
    reply.add("error", launch_named(first, second, payload));
  } else if (verb == "watch") {
    snapshots.watch(agent().watched = items_in<Range>(payload));
  } else if (verb == "run") {
    reply.add("fault", run(*launch, Side(first), second, third));
  } else if (verb == "probe") {
    const auto margins = items_in<Range>(payload);
    run(*launch, Side(first), 0, true, margins);
    reply.add("scratches", scratches(margins));
  } else if (verb == "restore") {
    snapshots.restore(Version(first));
  } else if (verb == "keep") {
    reply.add("changed", snapshots.keep());
  } else if (verb == "differences") {
    reply.add("differences", snapshots.differences());
  } else if (verb == "stop_asking") {
    agent().unasked[launch->name];
  } else if (verb == "profile") {
    agent().is_profiling = true;
  }
  return reply;
}

void serve(const unwarp_launch* launch) {
  for (;;) {
    const Command command = receive();
    const auto [first, second, third] = command.numbers;
    if (command.verb == "resume") {
      agent().snapshots.watch(agent().watched = {});
      return void(unwarp_exchange_fault(first));
    }
    if (command.verb == "exit") std::fflush(nullptr), std::_Exit(0);
    if (command.verb == "read")
      send_bytes(agent().snapshots.view(Version(third), reinterpret_cast<char*>(first)), second);
    else
      send(carry_out(command, launch));
  }
}

void stop_at(const unwarp_launch& launch) {
  std::fflush(stdout);  // So that what unwarp says follows what the program has said.
  std::vector<std::string> arguments;
  for (size_t position = 0; position < launch.parameter_count; ++position)
    arguments.push_back(hex(launch.arguments[position], launch.parameter_sizes[position]));
  Json event;
  event.add("event", "launch").add("kernel", launch.name).add("on_fibers", !launch.kernel);
  event.add("grid", launch.grid).add("block", launch.block).add("shared", launch.shared_bytes);
  event.add("other_threads", has_other_threads());
  describe_allocations(event.add("arguments", arguments));
  send(event);
  serve(&launch);
}

void send_timings() {
  send(Json().add("event", "timings").add("launches", agent().timings));
  agent().timings.clear();
}

int64_t nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// A stop at each launch would let the workers fall asleep, so the timings go out in batches.
void time_launch(const unwarp_launch& launch) {
  const int64_t start = nanoseconds();
  launch.run(&launch, launch.kernel);
  const int64_t end = nanoseconds();
  Json& timing = agent().timings.emplace_back();
  timing.add("kernel", launch.name).add("start", start).add("end", end);
  timing.add("grid", launch.grid).add("block", launch.block);
  if (agent().timings.size() == 4096) send_timings();
}

void observe_launch(const unwarp_launch* launch) {
  running_kernel = launch->name, is_launching = true;
  const auto unasked = agent().unasked.find(launch->name);
  if (unasked != agent().unasked.end()) ++unasked->second;
  if (has_channel() && agent().is_profiling)
    time_launch(*launch);
  else if (has_channel() && unasked == agent().unasked.end())
    stop_at(*launch);
  else
    launch->run(launch, launch->kernel);
  running_kernel = nullptr, is_launching = false;
}

// After the program has published its kernels, and before its own constructors.
__attribute__((constructor(102))) void start() {
  if (!open_channel()) return;
  static const unwarp_observer observer = {allocate, adopt, release, written, observe_launch};
  unwarp_observe(&observer);
  std::vector<std::string> kernels;
  for (size_t number = 0; const unwarp_named_kernel* kernel = unwarp_kernel_at(number); ++number)
    kernels.push_back(kernel->name);
  std::vector<Json> variables;
  for (size_t number = 0; const auto* variable = unwarp_variable_at(number); ++number)
    variables.push_back(Json()
                            .add("name", variable->name)
                            .add("address", variable->address)
                            .add("bytes", variable->bytes)
                            .add("const", variable->is_const));
  Json event;
  event.add("event", "start").add("base", base_of(dlopen(nullptr, RTLD_NOW)));
  send(event.add("question", report_signals()).add("kernels", kernels).add("variables", variables));
  serve(nullptr);
}

__attribute__((destructor(102))) void finish() {
  if (!has_channel()) return;
  if (agent().is_profiling) send_timings();
  for (const auto& [name, launches] : agent().unasked)
    send(Json().add("event", "unasked").add("kernel", name).add("launches", launches));
}

}  // namespace
}  // namespace unwarp::tools

// A library of kernels has none of its own. Only a replay can check it, which never gets here.
__attribute__((weak)) int main() {
  unwarp::tools::send(unwarp::tools::Json().add("event", "no-main"));
  return 2;
}
