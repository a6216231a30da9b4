// Every function with a vector form, on varying and on uniform arguments, against the host's.
#include <cmath>
#include <cstdio>

constexpr int threads = 45, most_results = 160;

// The pure functions of CUDA's headers work on the host too.
template <class T>
__host__ __device__ int in_both_precisions(T x, int n, double* out) {
  double* next = out;
  T first, second;
  int exponent;
  sincos(x, &first, &second);
  *next++ = first, *next++ = second;
  *next++ = std::modf(x * 9, &first), *next++ = first;
  *next++ = std::frexp(x * n, &exponent), *next++ = exponent;
  *next++ = exp(x), *next++ = std::exp2(x), *next++ = std::expm1(x), *next++ = std::log(x);
  *next++ = log2(x), *next++ = log10(x), *next++ = log1p(x), *next++ = std::tan(x);
  *next++ = pow(x, 2), *next++ = std::pow(x, T(3)), *next++ = pow(x, n), *next++ = pow(T(2), x);
  *next++ = asin(x), *next++ = acos(x), *next++ = atan(x), *next++ = atan2(x, T(n));
  *next++ = sinh(x), *next++ = cosh(x), *next++ = tanh(x), *next++ = erf(x), *next++ = erfc(x);
  *next++ = cbrt(x), *next++ = hypot(x, T(2)), *next++ = fmod(T(7), x), *next++ = ldexp(x, n);
  *next++ = round(x * n), *next++ = lround(x * n), *next++ = lrint(x * n);
  *next++ = fdim(x, T(0.25)), *next++ = std::exp(n), *next++ = scalbn(T(3), n);
  return next - out;
}

__host__ __device__ int compute(float x, int n, double* out) {
  double* next = out;
  next += in_both_precisions<float>(x, n, next);
  next += in_both_precisions<double>(x, n, next);
  float sine, cosine;
  __sincosf(x, &sine, &cosine);
  *next++ = sine, *next++ = cosine;
  sincospif(x, &sine, &x);  // The argument is read first.
  *next++ = sine, *next++ = x;
  const float y = fabsf(x) + 0.5f;
  const double wide = y / 3.0;
  const unsigned word = n * 0x9e3779b9u;
  *next++ = __expf(y), *next++ = __exp10f(y), *next++ = __logf(y), *next++ = __log2f(y);
  *next++ = __powf(y, n), *next++ = __tanf(y - 0.5f), *next++ = __saturatef(x);
  *next++ = normcdf(x);
  *next++ = __fdividef(1, y), *next++ = fdividef(x, y), *next++ = __frcp_rn(y);
  *next++ = rsqrt(y), *next++ = rsqrt(wide), *next++ = __frsqrt_rn(y), *next++ = exp10(y);
  *next++ = __dadd_rn(__dmul_rn(wide, wide), -__dmul_rn(wide, wide)), *next++ = __fsub_rn(1, y);
  *next++ = __float2int_rn(n / 2.0f), *next++ = __float2uint_ru(n / 4.0f);
  *next++ = __double2ll_rd(n / 4.0), *next++ = __float2int_rz(n / 4.0f);
  *next++ = __int2float_rn(n), *next++ = __double2float_rn(wide);
  *next++ = __double2hiint(n), *next++ = __double2loint(n / 7.0);
  *next++ = __hiloint2double(0x40000000, word) - 2;
  *next++ = min(n, 3u), *next++ = max(2u, n), *next++ = min(y, 0.75), *next++ = max(wide, x);
  *next++ = __popc(word), *next++ = __popcll(n), *next++ = __clz(n), *next++ = __ffsll(n);
  *next++ = __brev(n), *next++ = __mul24(n, 5), *next++ = __umulhi(word, 77);
  *next++ = __sad(n, 2, 1), *next++ = __byte_perm(word, 1, 0x4012);
  *next++ = __funnelshift_l(word, 3, n);
  return next - out;
}

__host__ __device__ float argument(int thread) { return (thread + 1) / 64.0f; }

__global__ void varying(double* out) {
  const int thread = threadIdx.x;
  compute(argument(thread), thread - 9, out + thread * most_results);
}

__global__ void uniform(double* out) {
  const int block = blockIdx.x;
  compute(argument(block), block - 9, out + block * most_results);
}

int main() {
  double *from_varying, *from_uniform;
  cudaMallocManaged(&from_varying, threads * most_results * sizeof(double));
  cudaMallocManaged(&from_uniform, threads * most_results * sizeof(double));
  varying<<<1, threads>>>(from_varying);
  uniform<<<threads, 1>>>(from_uniform);
  cudaDeviceSynchronize();
  int failures = 0;
  for (int thread = 0; thread < threads; ++thread) {
    double wanted[most_results];
    const int count = compute(argument(thread), thread - 9, wanted);
    for (int i = 0; i < count; ++i) {
      for (const double* results : {from_varying, from_uniform}) {
        const double got = results[thread * most_results + i];
        if (fabs(got - wanted[i]) <= 2e-5 * fabs(wanted[i]) + 2e-7) continue;
        printf("FAIL thread %d, result %d: %.17g, not %.17g\n", thread, i, got, wanted[i]);
        ++failures;
      }
    }
  }
  if (failures == 0) printf("PASS\n");
  return failures != 0;
}
