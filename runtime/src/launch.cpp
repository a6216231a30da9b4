// Launches: pending configurations, and their validation.
#include "unwarp/launch.h"

#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "blocks.hpp"
#include "catalog.hpp"
#include "fibers.hpp"
#include "grid.hpp"
#include "kernels.hpp"
#include "limits.hpp"
#include "observer.hpp"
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
  // A gang's idle lanes may read a little to either side of shared memory.
  constexpr size_t margin = 1024, bytes = multiprocessor_shared_bytes + 2 * margin;
  void* memory = std::aligned_alloc(1024, bytes);
  if (!memory) fatal("out of memory for a block's shared memory");
  pthread_setspecific(freed_at_thread_exit, memory);
  return static_cast<char*>(std::memset(memory, 0, bytes)) + margin;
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

cudaError_t submit(const unwarp_configuration& configuration, const KernelLimits& limits,
                   const void* key, unwarp_launch launch) {
  return stream_call(static_cast<cudaStream_t>(configuration.stream), [&] {
    if (const cudaError_t error = validate(configuration, limits)) return error;
    if (observer) {
      launch.name = kernel_name(key);
      observer->launch(&launch);
    } else {
      launch.run(&launch, launch.kernel);
    }
    return cudaSuccess;
  });
}

void run_original(const unwarp_launch* launch, const unwarp_kernel*) {
  const unwarp_call& call = *static_cast<const unwarp_call*>(launch->context);
  run_on_fibers({launch->grid, launch->block, call.run_thread, call.context});
}

cudaError_t launch_ported(const unwarp_configuration& launch, const KernelLimits& limits,
                          const void* key, const unwarp_kernel* kernel, void* const* arguments) {
  return submit(launch, limits, key,
                {nullptr, launch.grid, launch.block, launch.shared_bytes, kernel->parameter_count,
                 kernel->parameter_sizes, arguments, kernel, run_blocks, nullptr});
}

cudaError_t launch_original(const unwarp_configuration& launch, const KernelLimits& limits,
                            const unwarp_call& call) {
  return submit(launch, limits, call.key,
                {nullptr, launch.grid, launch.block, launch.shared_bytes, call.parameter_count,
                 call.parameter_sizes, call.arguments, nullptr, run_original,
                 const_cast<unwarp_call*>(&call)});
}

cudaError_t launch_bound(const unwarp_configuration& launch, const KernelLimits& limits,
                         const void* key, const Binding& binding, void* const* parameters) {
  if (binding.variables.empty())
    return launch_ported(launch, limits, key, binding.kernel, parameters);
  std::vector<void*> arguments(parameters, parameters + binding.kernel->parameter_count);
  arguments.insert(arguments.end(), binding.variables.begin(), binding.variables.end());
  return launch_ported(launch, limits, key, binding.kernel, arguments.data());
}

// The limits of a kernel that has opted in to all the shared memory that it can.
KernelLimits widest_limits(const unwarp_kernel* kernel) {
  const size_t static_bytes = std::min(kernel->static_shared_bytes, max_shared_bytes);
  return {kernel->max_threads, static_bytes, max_shared_bytes - static_bytes};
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

void unwarp_observe(const unwarp_observer* tool) { observer = tool; }

int unwarp_in_kernel() { return running_blocks(); }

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
    launch.result =
        launch_bound(launch, limits_of(call->stub, binding), call->key, *binding, call->arguments);
  } else if (call->run_thread) {
    launch.result = launch_original(launch, limits_of(call->stub, nullptr), *call);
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
  return launch_ported({grid, block, shared_bytes, nullptr, cudaSuccess, nullptr},
                       widest_limits(kernel), nullptr, kernel, arguments);
}

int unwarp_launch_named(const unwarp_named_kernel* kernel, unwarp_dim3 grid, unwarp_dim3 block,
                        size_t shared_bytes, void* const* arguments) {
  refuse_nested_launch();
  unwarp_configuration launch = {grid, block, shared_bytes, nullptr, cudaSuccess, nullptr};
  if (const Binding* binding = find_binding(kernel->key)) {
    launch.result =
        launch_bound(launch, widest_limits(binding->kernel), kernel->key, *binding, arguments);
  } else if (!kernel->caller) {
    launch.result = cudaErrorInvalidDeviceFunction;
  } else {
    cudaFuncSetAttribute(kernel->key, cudaFuncAttributeMaxDynamicSharedMemorySize,
                         static_cast<int>(max_shared_bytes));
    unwarp_push_configuration(&launch);
    kernel->caller(kernel->key, arguments);
  }
  const cudaError_t fault = notice_fault();
  if (fault) clear_fault();
  return launch.result ? launch.result : fault;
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
  return launch_bound(launch, limits_of(kernel, binding), kernel, *binding, arguments);
}
