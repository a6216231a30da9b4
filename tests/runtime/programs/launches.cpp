// Launches of ported kernels, with stubs and bindings spelled as the translator spells them.
#include <sys/wait.h>
#include <unistd.h>

#include <thread>
#include <unwarp/cuda.hpp>
#include <vector>

#include "check.hpp"

struct alignas(64) Wide {
  explicit Wide(int start) : value(start) {}
  Wide(Wide&&) = default;
  int value;
};

__device__ volatile int total;
__constant__ const int weights[2] = {10, 20};
static __shared__ float (&outer_shared)[] = ::unwarp::DynamicShared();

__global__ void mark(int* __restrict__ out, const int step) { ::unwarp::launch(mark, out, step); }
__global__ void mark(int* out, Wide wide) { ::unwarp::launch(mark, out, wide); }
__global__ void weigh() { ::unwarp::launch(weigh); }
__global__ void chain(int* const __restrict__ done) { ::unwarp::launch(chain, done); }
__global__ void leave() { ::unwarp::launch(leave); }
__global__ void unbound(int* out) { ::unwarp::launch(unbound, out); }
__global__ void resized(int* out, long step) { ::unwarp::launch(resized, out, step); }

__global__ void with_body(int* out, int step) {
  if (::unwarp::launched(with_body, out, step)) return;
  *out = -1;
}

template <int Repeat, class Function>
__global__ void apply(int* out, Function function) {
  if (::unwarp::launched(::unwarp::instance<7, ::unwarp::Constant<Repeat>, Function>,
                         apply<Repeat, Function>, out, function))
    return;
  *out = -function(Repeat);
}

namespace ported {

template <class Value>
Value& argument(void* const* arguments, int position) {
  return *static_cast<Value*>(arguments[position]);
}

void mark_block(const unwarp_block* block, void* const* arguments) {
  static __shared__ volatile int (&inner_shared)[] = ::unwarp::DynamicShared();
  CHECK(block->dynamic_shared == &outer_shared[0] && block->dynamic_shared == &inner_shared[0]);
  CHECK(reinterpret_cast<size_t>(block->dynamic_shared) % 1024 == 0);
  const unwarp_dim3 index = block->index, size = block->size, grid = block->grid;
  argument<int*>(arguments, 0)[(index.z * grid.y + index.y) * grid.x + index.x] +=
      argument<int>(arguments, 1) * size.x * size.y * size.z;
}

void weigh_block(const unwarp_block*, void* const* arguments) {
  argument<int>(arguments, 0) += argument<int[2]>(arguments, 1)[1];
}

void chain_block(const unwarp_block* block, void* const* arguments) {
  int* done = argument<int*>(arguments, 0);
  while (atomicAdd(done, 0) != int(block->index.x)) std::this_thread::yield();
  atomicAdd(done, 1);
}

void leave_block(const unwarp_block* block, void* const*) {
  if (block->index.x == 5) exit(7);
}

const size_t narrow_sizes[] = {8, 4}, wide_sizes[] = {8, 64};
const unwarp_kernel mark = {"mark", mark_block, 2, narrow_sizes, 1024, 256, {}, nullptr};
const unwarp_kernel mark_wide = {"mark", mark_block, 2, wide_sizes, 0, 1024, {}, nullptr};
const unwarp_kernel weigh = {"weigh", weigh_block, 0, nullptr, 0, 1024, {}, nullptr};
const unwarp_kernel chain = {"chain", chain_block, 1, narrow_sizes, 0, 1024, {}, nullptr};
const unwarp_kernel leave = {"leave", leave_block, 0, nullptr, 0, 1024, {}, nullptr};

}  // namespace ported

const auto mark_int = static_cast<void (*)(int*, int)>(mark);

static struct LaunchesOutsideMain {
  LaunchesOutsideMain() { (::unwarp::configure(1, 1), weigh()); }
  ~LaunchesOutsideMain() { OK(cudaDeviceSynchronize()); }
} launches_outside_main;

CASE(every_block_runs_once) {
  for (const dim3 grid : {dim3(1), dim3(2), dim3(7, 5, 3), dim3(1, 1, 900), dim3(100003)}) {
    std::vector<int> out(grid.x * grid.y * grid.z);
    (::unwarp::configure(grid, dim3(2, 3, 4)), mark(out.data(), 2));
    for (const int value : out) CHECK(value == 48);
  }
}

CASE(overloads_and_variables_are_bound) {
  int out = 0;
  (::unwarp::configure(1, 2), mark(&out, Wide(21)));
  CHECK(out == 42);
  (::unwarp::configure(1, 1), weigh());
  CHECK(total == 40);
  (::unwarp::configure(1, 1), with_body(&out, 1));
  CHECK(out == 43);
}

CASE(instances_have_their_own_keys) {
  const int factor = 5;
  const auto times = [factor = factor](int value) { return factor * value; };
  const auto bound = ::unwarp::device_lambda<::unwarp::LambdaSite<3>>(times);
  const auto other = ::unwarp::device_lambda<::unwarp::LambdaSite<3, int>>(times);
  static_assert(sizeof bound == sizeof times);
  int out = 0;
  (::unwarp::configure(1, 1), apply<1>(&out, bound));
  CHECK(out == 5);
  (::unwarp::configure(1, 1), apply<2>(&out, bound));
  CHECK(out == -10);
  (::unwarp::configure(1, 1), apply<1>(&out, other));
  CHECK(out == -5);
}

CASE(arguments_may_launch_or_throw) {
  int out[2] = {};
  const auto step = [&] {
    try {
      (::unwarp::configure(1, 100), mark(out, [&]() -> int { throw 1; }()));
    } catch (int) {
    }
    (::unwarp::configure(1, 3), mark(out + 1, 1));
    return out[1];
  };
  (::unwarp::configure(1, 7), mark(out, step()));
  CHECK(out[0] == 21 && out[1] == 3);
}

CASE(bad_launches_run_nothing) {
  int out = 0;
  const auto attempt = [&](dim3 grid, dim3 block, size_t shared = 0, cudaStream_t in = nullptr) {
    (::unwarp::configure(grid, block, shared, in), mark(&out, 1));
    return cudaGetLastError();
  };
  CHECK(attempt(0, 1) == cudaErrorInvalidConfiguration);
  CHECK(attempt(dim3(1, 65536), 1) == cudaErrorInvalidConfiguration);
  CHECK(attempt(1, dim3(32, 33)) == cudaErrorInvalidConfiguration);
  CHECK(attempt(1, 257) == cudaErrorInvalidValue);
  CHECK(attempt(1, 1, 47 * 1024 + 1) == cudaErrorInvalidValue);
  CHECK(attempt(1, 1, 0, cudaStream_t(0x1234)) == cudaErrorInvalidResourceHandle);
  CHECK(out == 0);
  OK(attempt(1, 256, 47 * 1024));

  const auto opt_in = cudaFuncAttributeMaxDynamicSharedMemorySize;
  FAILS(cudaFuncSetAttribute(mark_int, opt_in, 163 * 1024), cudaErrorInvalidValue);
  OK(cudaFuncSetAttribute(mark_int, opt_in, 162 * 1024));
  OK(attempt(1, 1, 162 * 1024));
  CHECK(out == 257);
}

CASE(occupancy_follows_the_limits) {
  cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, mark_int));
  CHECK(attributes.maxThreadsPerBlock == 256 && attributes.sharedSizeBytes == 1024);
  int blocks, grid, size;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, mark_int, 129, 0));
  CHECK(blocks == 12);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, mark_int, 32, 40 * 1024));
  CHECK(blocks == 3);
  OK(cudaOccupancyMaxPotentialBlockSize(&grid, &size, mark_int));
  CHECK(size == 256 && grid == 8 * atoi(getenv("UNWARP_THREADS")));
  OK(cudaOccupancyMaxPotentialBlockSize(&grid, &size, unbound));
  CHECK(size == 1024);
}

CASE(launches_by_address) {
  int out = 0, *pointer = &out, step = 1;
  void* arguments[] = {&pointer, &step};
  OK(cudaLaunchKernel(mark_int, 1, 2, arguments));
  OK(cudaLaunchKernel((void*)mark_int, 1, 4, arguments));
  CHECK(unwarp_launch_kernel(&ported::mark, {1, 1, 1}, {8, 1, 1}, 0, arguments) == 0);
  FAILS(cudaLaunchKernel(mark_int, 1, 2000, arguments), cudaErrorInvalidConfiguration);
  CHECK(out == 14);
  OK(cudaLaunchKernel(weigh, 1, 1, nullptr));
  CHECK(total == 40);
}

CASE(blocks_may_wait_for_earlier_ones) {
  int done = 0;
  (::unwarp::configure(500, 1), chain(&done));
  CHECK(done == 500);
}

CASE(host_threads_share_a_stream) {
  int out[16] = {};
  std::vector<std::thread> threads;
  for (int number = 0; number < 4; ++number)
    threads.emplace_back([&] {
      for (int round = 0; round < 500; ++round) (::unwarp::configure(16, 1), mark(out, 1));
    });
  for (std::thread& thread : threads) thread.join();
  for (const int value : out) CHECK(value == 2000);
}

CASE(forked_child_can_launch) {
  int out[16] = {}, status = -1;
  (::unwarp::configure(16, 1), mark(out, 1));
  if (fork() == 0) {
    (::unwarp::configure(16, 1), mark(out, 1));
    _exit(out[15]);
  }
  wait(&status);
  CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 2);
}

CASE(dies_by_exit_in_a_kernel) { (::unwarp::configure(8, 1), leave()); }
CASE(dies_unbound) { (::unwarp::configure(1, 1), unbound(nullptr)); }
CASE(dies_unbound_by_address) { cudaLaunchKernel((void*)unbound, 1, 1, nullptr); }
CASE(dies_unconfigured) { weigh(); }
CASE(dies_resized) { (::unwarp::configure(1, 1), resized(nullptr, 1)); }

UNWARP_REGISTER_KERNELS {
  ::unwarp::bind(static_cast<void (*)(int*, int)>(mark), ::ported::mark);
  ::unwarp::bind(static_cast<void (*)(int*, Wide)>(mark), ::ported::mark_wide);
  ::unwarp::bind(static_cast<void (*)()>(weigh), ::ported::weigh, total, weights);
  ::unwarp::bind(static_cast<void (*)()>(weigh), ::ported::weigh, total, weights);
  ::unwarp::bind(chain, ::ported::chain);
  ::unwarp::bind(leave, ::ported::leave);
  ::unwarp::bind(resized, ::ported::mark);
  ::unwarp::bind(with_body, ::ported::mark);
  ::unwarp::bind(::unwarp::instance<7, ::unwarp::Constant<1>, ::unwarp::LambdaSite<3>>,
                 ::ported::mark);
}
