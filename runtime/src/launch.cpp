// Launches: pending configurations, validation, and running a ported kernel's blocks.
#include "unwarp/launch.h"

#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "fibers.hpp"
#include "grid.hpp"
#include "kernels.hpp"
#include "limits.hpp"
#include "streams.hpp"
#include "thread_pool.hpp"

using namespace unwarp::runtime;

namespace {

thread_local unwarp_configuration* pending = nullptr;

// Not an object with a destructor, which would be gone when a static destructor launches.
thread_local void* dynamic_shared = nullptr;

void* allocate_dynamic_shared() {
  static const pthread_key_t freed_at_thread_exit = [] {
    pthread_key_t key;
    if (pthread_key_create(&key, std::free) != 0) fatal("cannot create a thread-specific key");
    return key;
  }();
  void* memory = std::aligned_alloc(1024, multiprocessor_shared_bytes);
  if (!memory) fatal("out of memory for a block's shared memory");
  pthread_setspecific(freed_at_thread_exit, memory);
  return std::memset(memory, 0, multiprocessor_shared_bytes);
}

bool fits(unwarp_dim3 size, unwarp_dim3 limit) {
  return size.x && size.y && size.z && size.x <= limit.x && size.y <= limit.y && size.z <= limit.z;
}

cudaError_t validate(const unwarp_configuration& launch, const KernelLimits& limits) {
  if (!fits(launch.grid, max_grid_size) || !fits(launch.block, max_block_size) ||
      volume(launch.block) > max_block_threads)
    return cudaErrorInvalidConfiguration;
  if (volume(launch.block) > limits.max_threads ||
      launch.shared_bytes > limits.max_dynamic_shared_bytes)
    return cudaErrorInvalidValue;
  return cudaSuccess;
}

template <class Run>
cudaError_t submit(const unwarp_configuration& launch, const KernelLimits& limits, Run run) {
  return stream_call(static_cast<cudaStream_t>(launch.stream), [&] {
    const cudaError_t error = validate(launch, limits);
    if (!error) run();
    return error;
  });
}

struct PortedGrid {
  const unwarp_kernel* kernel;
  unwarp_dim3 grid, block;
  void* const* arguments;
};

void run_ported_blocks(const void* context, uint64_t first, uint64_t end) {
  const PortedGrid job = *static_cast<const PortedGrid*>(context);
  unwarp_block block = {index_at(first, job.grid), job.block, job.grid, unwarp_dynamic_shared()};
  for (uint64_t rank = first; rank < end; ++rank, advance(block.index, job.grid))
    job.kernel->run_block(&block, job.arguments);
}

cudaError_t launch_ported(const unwarp_configuration& launch, const KernelLimits& limits,
                          const unwarp_kernel* kernel, void* const* arguments) {
  const PortedGrid job = {kernel, launch.grid, launch.block, arguments};
  return submit(launch, limits,
                [&] { spread(volume(job.grid), pool_size(), run_ported_blocks, &job); });
}

cudaError_t launch_bound(const unwarp_configuration& launch, const void* stub,
                         const Binding& binding, void* const* parameters) {
  const KernelLimits limits = limits_of(stub, &binding);
  if (binding.variables.empty()) return launch_ported(launch, limits, binding.kernel, parameters);
  std::vector<void*> arguments(parameters, parameters + binding.kernel->parameter_count);
  arguments.insert(arguments.end(), binding.variables.begin(), binding.variables.end());
  return launch_ported(launch, limits, binding.kernel, arguments.data());
}

// The host compiler and the translator each laid the parameters out, and must agree.
void check_parameters(const unwarp_call& call, const unwarp_kernel& kernel) {
  if (call.parameter_count != kernel.parameter_count)
    fatal("kernel '%s' has %zu parameters in host code, but was ported with %zu", kernel.name,
          call.parameter_count, kernel.parameter_count);
  for (size_t position = 0; position < call.parameter_count; ++position)
    if (call.parameter_sizes[position] != kernel.parameter_sizes[position])
      fatal("parameter %zu of kernel '%s' has %zu bytes in host code, but was ported with %zu",
            position + 1, kernel.name, call.parameter_sizes[position],
            kernel.parameter_sizes[position]);
}

void refuse_nested_launch() {
  if (running_blocks()) fatal("a kernel launched a kernel; dynamic parallelism is not supported");
}

}  // namespace

void* unwarp_dynamic_shared() {
  if (!dynamic_shared) dynamic_shared = allocate_dynamic_shared();
  return dynamic_shared;
}

void unwarp_push_configuration(unwarp_configuration* configuration) {
  refuse_nested_launch();
  configuration->outer = pending;
  pending = configuration;
}

void unwarp_drop_configuration(unwarp_configuration* configuration) {
  if (pending == configuration) pending = configuration->outer;
}

void unwarp_launch_call(const unwarp_call* call) {
  const Binding* binding = find_binding(call->key);
  if (!pending || running_blocks())
    fatal("kernel '%s' was called like a function; launch it with <<<grid, block>>>",
          binding ? binding->kernel->name : "(not ported)");
  unwarp_configuration& launch = *pending;
  pending = launch.outer;

  if (binding) {
    check_parameters(*call, *binding->kernel);
    launch.result = launch_bound(launch, call->stub, *binding, call->arguments);
  } else if (call->run_thread) {
    const FiberGrid job = {launch.grid, launch.block, call->run_thread, call->context};
    launch.result = submit(launch, limits_of(call->stub, nullptr), [&] { run_on_fibers(job); });
  } else {
    fatal("a kernel was launched that has no ported code; port the program again with the same "
          "sources and macros that it is built with");
  }
}

int unwarp_launch_kernel(const unwarp_kernel* kernel, unwarp_dim3 grid, unwarp_dim3 block,
                         size_t shared_bytes, void* const* arguments) {
  refuse_nested_launch();
  if (!kernel) return recorded(cudaErrorInvalidDeviceFunction);
  if (!arguments && kernel->parameter_count) return recorded(cudaErrorInvalidValue);
  const size_t static_bytes = std::min(kernel->static_shared_bytes, max_shared_bytes);
  return launch_ported({grid, block, shared_bytes, nullptr, cudaSuccess, nullptr},
                       {kernel->max_threads, static_bytes, max_shared_bytes - static_bytes}, kernel,
                       arguments);
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  refuse_nested_launch();
  if (!kernel) return recorded(cudaErrorInvalidDeviceFunction);
  const Binding* binding = find_binding(kernel);
  if (!binding)
    fatal("cudaLaunchKernel got the address of a kernel that has no ported code; pass the kernel "
          "without a cast to void*, or launch it with <<<grid, block>>>");
  if (!arguments && binding->kernel->parameter_count) return recorded(cudaErrorInvalidValue);
  const unwarp_configuration launch = {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z},
                                       shared_bytes, stream, cudaSuccess, nullptr};
  return launch_bound(launch, kernel, *binding, arguments);
}
