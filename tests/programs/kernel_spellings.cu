// However a kernel is declared, its stub finds its ported code.
#include <cstdio>
#include <type_traits>

#define DEFINE_UPDATE(name, op) \
  __global__ void update_##name(int *p, int v) { \
    p[threadIdx.x] op v; \
  }
#define HEADER(name) __global__ void name(int *p)
#define GPU_LAMBDA [=] __device__
#define CHECK(call) call

DEFINE_UPDATE(add, +=)
DEFINE_UPDATE(times, *=)
HEADER(increment) {
#define STEP 1
  p[threadIdx.x] += STEP;
}

__global__ void overloaded(int *p, int) { p[threadIdx.x] += 2; }
__global__ void overloaded(int *__restrict__ p, const float v) { p[threadIdx.x] += v; }
extern "C" __global__ void __launch_bounds__(8) bounded(int p[], int bounded) { p[threadIdx.x] += bounded; }
__global__ void empty() {}
__global__ void never_launched(double *p) { *p = 0; }
template <class T> __global__ void never_instantiated(T *p) { *p = T::missing; }

enum class Mode { up, down };
namespace {
struct Hidden { int amount; };
template <class T, Mode M, bool = true, class = std::enable_if_t<std::is_class_v<T>>>
static __global__ void move(int *p, T by) { p[threadIdx.x] += M == Mode::up ? by.amount : -by.amount; }
}  // namespace

template <class... Values> __global__ void add_all(int *p, Values... values) { p[threadIdx.x] += (values + ... + 0); }
template <class T> __global__ void special(int *p, T) { p[threadIdx.x] += 100; }
template <> __global__ void special<char>(int *p, char) { p[threadIdx.x] += 200; }
template __global__ void special<double>(int *, double);

template <class T> __constant__ T offset[2];
namespace tables { __device__ int scale = 2; }
template <class T> __global__ void use_symbols(int *p) { p[threadIdx.x] += offset<T>[1] * tables::scale; }

template <int Times, class F, class... Extra>
__global__ void apply(int *p, F f, Extra... extra) {
  for (int i = 0; i < Times; ++i) p[threadIdx.x] = f(p[threadIdx.x], extra...);
}
template <class T, int Bias>
void add_scaled(int *p, T scale) {
  const char small = 3;
  char tiny = Bias;
  apply<2><<<1, 8>>>(p, [=] __device__(int v) { return v + tiny + int(scale * small); });
}
template <class T>
struct Runner {
  void run(int *p, T amount) { apply<1><<<1, 8>>>(p, GPU_LAMBDA(auto v, int more) { return v + amount + more; }, 5); }
};

int main() {
  int *p, want = 0;
  cudaMallocManaged(&p, 8 * sizeof(int));
  cudaMemset(p, 0, 8 * sizeof(int));
  const auto expect = [&](int value, int line) {
    want = value;
    if (cudaDeviceSynchronize() == cudaSuccess && p[0] == want && p[7] == want) return;
    printf("FAIL line %d: got %d, want %d\n", line, p[7], want);
    exit(1);
  };
#define EXPECT(value) expect(value, __LINE__)
  update_add<<<1, 8>>>(p, 3), update_times<<<1, 8>>>(p, 5), EXPECT(15);
  increment<<<1, 8>>>(p), EXPECT(15 + STEP);
  overloaded<<<1, 8>>>(p, 0), overloaded<<<1, 8>>>(p, 4.0f), EXPECT(want + 6);
  bounded<<<1, 8>>>(p, 8), empty<<<1, 1>>>(), EXPECT(want + 8);
  bounded<<<1, 9>>>(p, 8);
  if (cudaGetLastError() == cudaSuccess) return puts("FAIL launch bounds"), 1;
  move<Hidden, Mode::up><<<1, 8>>>(p, {9}), move<Hidden, Mode::down><<<1, 8>>>(p, {2}), EXPECT(want + 7);
  add_all<<<1, 8>>>(p), add_all<<<1, 8>>>(p, 1, 2L, 'a'), EXPECT(want + 100);
  special<<<1, 8>>>(p, 'x'), special<<<1, 8>>>(p, 1.0), EXPECT(want + 300);
  const short shorts[2] = {0, 21};
  cudaMemcpyToSymbol(offset<short>, shorts, sizeof shorts);
  use_symbols<short><<<1, 8>>>(p), use_symbols<int><<<1, 8>>>(p), EXPECT(want + 42);
  add_scaled<double, 1>(p, 1.5), add_scaled<double, 2>(p, 2), EXPECT(want + 2 * 5 + 2 * 8);
  Runner<short>().run(p, 1), Runner<long>().run(p, 2), EXPECT(want + 13);
  double wide = 2.5;
  short narrow = 2;
  const auto both = [narrow, wide, sum = narrow + 1] __host__ __device__(int v) { return int(v + narrow * wide) + sum; };
  apply<1><<<1, 8>>>(p, both), EXPECT(both(want));
  int amount = 6;
  void *arguments[] = {&p, &amount};
  CHECK(cudaLaunchKernel((void *)update_add, 1, 8, arguments, 0, 0)), EXPECT(want + 6);
  puts("PASS");
}
