// Draws the Mandelbrot set: a class, a loop that threads leave at different times, and a lambda
// that host code passes to a kernel.
#include <cstdio>

// Fixed-point numbers, so that the host and the device agree to the last bit.
struct Complex {
  static constexpr int ONE = 1 << 12;
  int real, imaginary;

  __host__ __device__ Complex operator+(Complex other) const {
    return {real + other.real, imaginary + other.imaginary};
  }
  __host__ __device__ Complex squared() const {
    return {(real * real - imaginary * imaginary) / ONE, 2 * real * imaginary / ONE};
  }
  __host__ __device__ bool has_escaped() const {
    return real * real + imaginary * imaginary > 4 * ONE * ONE;
  }
};

__host__ __device__ char shade(Complex point) {
  Complex z = point;
  for (int step = 0; step < 40; ++step) {
    if (z.has_escaped()) return " .:-=+*%"[step / 5];
    z = z.squared() + point;
  }
  return '#';
}

template <class Pixel>
__global__ void draw(char *image, Pixel pixel) {
  image[blockIdx.x * blockDim.x + threadIdx.x] = pixel(threadIdx.x, blockIdx.x);
}

int main() {
  const int width = 72, height = 25, step = Complex::ONE / 26;
  const auto pixel = [=] __host__ __device__(int x, int y) {
    return shade({(x - 54) * step, (y - height / 2) * step * 5 / 2});
  };

  char *image;
  cudaMallocManaged(&image, width * height);
  draw<<<height, width>>>(image, pixel);
  cudaDeviceSynchronize();

  int wrong = 0;
  for (int y = 0; y < height; ++y) {
    printf("%.*s\n", width, image + y * width);
    for (int x = 0; x < width; ++x) wrong += image[y * width + x] != pixel(x, y);
  }
  printf("The picture %s the host\n", wrong ? "differs from" : "matches");
  return wrong != 0;
}
