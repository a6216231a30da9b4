// Each file that includes this has its own DIGIT, and so its own code under the same names.
namespace kernels {

__shared__ int word[1];

__device__ inline int from_function();
__device__ inline int from_function() { return DIGIT; }

template <class T>
__attribute__((noinline)) __device__ T from_template() {
  return DIGIT;
}

struct Functor {
  __attribute__((noinline)) __device__ int operator()() const { return DIGIT; }
};

__device__ int digits() {
  word[0] = DIGIT;
  return word[0] * 1000 + from_function() * 100 + from_template<int>() * 10 + Functor()();
}

}  // namespace kernels
