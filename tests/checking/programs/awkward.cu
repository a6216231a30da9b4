// Right ports that are easy to blame, and launches that are easy to miss.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <thread>

constexpr int count = 1024;

struct Padded {
  char tag;
  double weight;
  unsigned low : 3, high : 4;
};
union Word {
  float real;
  int whole;
};
struct Node {
  Node* next;
  const char* label;
  float value;
};

__device__ float by_name[count], by_address[count];
__constant__ float factor = 1.1f;

__device__ int thread() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ float noise(int i) { return int(i * 2654435761u * (i + 77u)) / 2e9f; }

__global__ void mandelbrot(int* counts) {
  const float a = -0.75f + thread() * 1e-5f, b = 0.1f;
  float x = 0, y = 0;
  int n = 0;
  for (; n < 500 && x * x + y * y < 4; ++n) {
    const float next = x * x - y * y + a;
    y = 2 * x * y + b, x = next;
  }
  counts[thread()] = n;
}
__global__ void cancellation(float* y) {
  const float a = noise(thread());
  y[thread()] = a * a - (a + 1e-6f) * (a - 1e-6f);
}
__global__ void floats_behind_char(char* y) {
  reinterpret_cast<float*>(y)[thread()] = noise(thread()) * factor + 0.3f;
}
__global__ void float_atomics(float* bins) { atomicAdd(bins + thread() % 4, 2 + noise(thread())); }
__global__ void queue(int* size, int* slots) { slots[atomicAdd(size, 1)] = thread(); }
__global__ void last_writer(int* winner) { *winner = thread() + 1; }
__global__ void padded(Padded* y) {
  Padded own;
  own.tag = 1, own.weight = noise(thread()), own.low = 5, own.high = thread();
  y[thread()] = own;
}
__global__ void in_union(Word* y) { y[thread()].real = noise(thread()) * factor + 0.3f; }
__global__ void linked(Node* y) { y[thread()] = {y + (thread() + 1) % count, "node", 2.f}; }
__global__ void variables(float* y) { by_name[thread()] += 1, y[thread()] += factor; }
__global__ void pointer_to_variable(float** y) { y[thread()] = by_name + thread(); }
__global__ void increment(int* y) { y[thread()] += 1; }
__global__ void saturating(int* y, float big) { y[thread()] = noise(thread()) * big; }
#define TO_INT(x) int(x)
__global__ void saturating_in_macro(int* y, float big) { y[thread()] = TO_INT(big * thread()); }
template <class To>
__global__ void saturating_in_template(To* y, float big) {
  y[thread()] = big * thread();
}
__global__ void wide_shift(unsigned* y) { y[thread()] = 12345u << thread() % 64; }
__global__ void zero_division(int* y) { y[thread()] = 100 / (thread() % 7); }
__global__ void printing(int* y) { printf("printed by %d\n", ++*y); }
__global__ void heap(int* y) {
  int* own = new int(3);
  *y += *own;
  delete own;
}
__global__ void reads_past_the_end(const int* x, int* y) { y[thread()] = 1 + x[thread() + 1]; }
__global__ void idle(int*) {}
__global__ void never_launched(int* y) { *y = 1; }
__global__ void early(int* y) { *y += 1; }
__global__ void in_thread(int* y) { y[thread()] += 1; }
__global__ void in_child(int* y) { *y = 7; }

template <class Element>
Element* zeros(size_t size = count) {
  Element* buffer;
  cudaMallocManaged(&buffer, size * sizeof(Element));
  cudaMemset(buffer, 0, size * sizeof(Element));
  return buffer;
}

struct Lifelong {
  Lifelong() { early<<<1, 1>>>(zeros<int>()); }
  ~Lifelong() { early<<<1, 1>>>(zeros<int>()); }
} lifelong;

// Each thread writes its own managed memory while the other's launches are being checked.
void launch_from_threads() {
  std::atomic<int> wrong{0};
  const auto work = [&] {
    volatile int* own = zeros<int>();
    for (int round = 1; round <= 20; ++round) {
      in_thread<<<4, 256>>>(const_cast<int*>(own)), cudaDeviceSynchronize();
      for (int step = 0; step < 100000; ++step) own[0] = own[0] + 1;
      wrong += own[0] != round * 100001;
    }
  };
  std::thread first(work), second(work);
  first.join(), second.join();
  printf("threads: %d wrong\n", wrong.load());
}

void launch_on_each_memory() {
  static int registered[count];
  int *pinned, *managed = zeros<int>();
  cudaMallocHost(&pinned, sizeof registered), cudaMemset(pinned, 0, sizeof registered);
  cudaHostRegister(registered, sizeof registered, cudaHostRegisterMapped);
  increment<<<4, 256>>>(pinned), increment<<<4, 256>>>(registered);
  void* arguments[] = {&managed};
  cudaLaunchKernel((const void*)increment, 4, 256, arguments, 0, nullptr);
  cudaDeviceSynchronize();
  printf("incremented: %d %d %d\n", pinned[5], registered[5], managed[5]);
}

int main() {
  mandelbrot<<<4, 256>>>(zeros<int>());
  cancellation<<<4, 256>>>(zeros<float>());
  floats_behind_char<<<4, 256>>>(zeros<char>(4 * count));
  float_atomics<<<4, 256>>>(zeros<float>(4));
  queue<<<4, 256>>>(zeros<int>(1), zeros<int>());
  last_writer<<<4, 256>>>(zeros<int>(1));
  padded<<<4, 256>>>(zeros<Padded>());
  in_union<<<4, 256>>>(zeros<Word>());
  linked<<<4, 256>>>(zeros<Node>());
  cudaDeviceReset();

  float *address, last[2];
  cudaGetSymbolAddress((void**)&address, by_address);
  for (int round = 0; round < 2; ++round) variables<<<4, 256>>>(address);
  cudaMemcpyFromSymbol(last, by_name, 4), cudaMemcpyFromSymbol(last + 1, by_address, 4);
  printf("variables: %g %g\n", last[0], last[1]);
  pointer_to_variable<<<4, 256>>>(zeros<float*>());

  saturating<<<4, 256>>>(zeros<int>(), 1e10f);
  saturating_in_macro<<<4, 256>>>(zeros<int>(), 1e10f);
  saturating_in_template<<<4, 256>>>(zeros<int>(), 1e10f);
  saturating_in_template<<<4, 256>>>(zeros<float>(), 1e10f);
  wide_shift<<<4, 256>>>(zeros<unsigned>());
  zero_division<<<4, 256>>>(zeros<int>());
  printing<<<1, 1>>>(zeros<int>());
  heap<<<1, 1>>>(zeros<int>());
  reads_past_the_end<<<4, 256>>>(zeros<int>(), zeros<int>());
  idle<<<1, 1>>>(zeros<int>());
  launch_on_each_memory();
  launch_from_threads();

  fflush(stdout);
  if (fork() == 0) {
    int* y = zeros<int>();
    in_child<<<1, 1>>>(y), cudaDeviceSynchronize();
    _exit(*y);
  }
  int status;
  wait(&status);
  printf("child: %d, %s\n", WEXITSTATUS(status), cudaGetErrorName(cudaDeviceSynchronize()));
}
