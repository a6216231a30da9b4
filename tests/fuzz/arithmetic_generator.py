"""Random kernels of regular arithmetic on rows of floats: what tiles, streams and vectors take.

Blocks have odd shapes, rows have odd pitches, and buffers start between words.
"""

import random

_MOST_TURNS = 9
_PRELUDE = """#include <cstdio>
#include <cstring>
#include <vector>

// It starts `skew` elements into its allocation, and ends where that does.
template <class T>
struct Buffer {
  Buffer(int count, int skew, int salt) : values(count) {
    for (int i = 0; i < count; ++i) values[i] = T((i * salt + i / 7) % 23 - 11) / 8;
    cudaMalloc(&start, (skew + count) * sizeof(T));
    data = start + skew;
    cudaMemcpy(data, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  }
  ~Buffer() { cudaFree(start); }

  unsigned long long hash() {
    cudaMemcpy(values.data(), data, values.size() * sizeof(T), cudaMemcpyDeviceToHost);
    unsigned long long sum = 0;
    for (const T value : values) {
      unsigned long long bits = 0;
      if (value == value) memcpy(&bits, &value, sizeof value);
      sum = sum * 1000003 + bits;
    }
    return sum;
  }

  std::vector<T> values;
  T *start, *data;
};
"""


class _Kernel:
    def __init__(self, seed: int) -> None:
        self.seed, self.random = seed, random.Random(seed)
        pick = self.random.choice
        self.type = pick(["float", "float", "double"])
        self.block = pick([5, 16, 16, 31, 32, 33, 64, 100]), pick([1, 1, 2, 3, 8])
        self.is_block = self.random.random() < 0.5

    def test(self) -> str:
        index, limit = self.random.choice([("x", "w"), ("tx", self.block[0]), ("y", "h")])
        bound = self.random.choice([1, 3, 17, f"{limit} - 1", f"{limit} / 2"])
        return f"{index} {self.random.choice(['<', '>=', '>', '<=', '=='])} {bound}"

    def load(self, counters: list[str]) -> str:
        pick = self.random.choice
        row = pick(["y", "y", "y + 1", "y + 2", *counters, *(f"y + {k}" for k in counters)])
        column = pick(["x", "x", "x", "x + 1", "x + 2", *counters, *(f"x + {k}" for k in counters)])
        return f"{pick('ab')}[({row}) * pitch + {column}]"

    def value(self, counters: list[str], depth: int = 2) -> str:
        if depth == 0 or self.random.random() < 0.3:
            return self.random.choice([self.load(counters), self.load(counters), "u", "v", "scale"])
        left, right = self.value(counters, depth - 1), self.value(counters, depth - 1)
        return f"({left} {self.random.choice('++-*')} {right})"

    def update(self, counters: list[str]) -> str:
        """For threads that are inside the image."""
        target = self.random.choice(["u", "v", "v", "out[y * pitch + x]"])
        value = self.value(counters)
        if self.random.random() < 0.2:
            value = f"{self.test()} ? {value} : {self.value(counters, 1)}"
        guard = f"if ({self.test()}) " * (self.random.random() < 0.3)
        return f"{guard}{target} {self.random.choice(['=', '+=', '+=', '-='])} {value};"

    def loop(self, counters: list[str], inner) -> str:
        k = f"k{len(counters)}"
        start, step = self.random.choice(["0", "0", "1"]), self.random.choice([1, 1, 2])
        return f"for (int {k} = {start}; {k} < n; {k} += {step}) {{ {inner([*counters, k])} }}"

    def work(self, counters: list[str]) -> str:
        def step() -> str:
            is_loop = len(counters) < 2 and self.random.random() < 0.35
            return self.loop(counters, self.work) if is_loop else self.update(counters)

        return "\n    ".join(step() for _ in range(self.random.randint(1, 2)))

    def exchange(self, counters: list[str]) -> str:
        width, height = self.block
        distance = self.random.randint(1, width - 1)
        use = self.random.choice(
            [
                f"if (tx >= {distance}) v += tile[ty][tx - {distance}];",
                f"if (tx < {width - distance}) u = tile[ty][tx + {distance}] - u;",
                f"for (int j = 0; j < {height}; ++j) v += tile[ty][j % {width}] * tile[j][tx];",
                f"v += tile[{height - 1} - ty][{width - 1} - tx];",
                "if (tx == 0) u += tile[ty][1];",
            ]
        )
        given = f"tile[ty][tx] = x < w && y < h ? {self.value(counters, 1)} : 0;"
        return f"{given}\n  __syncthreads();\n  {use}\n  __syncthreads();"

    def stage(self) -> str:
        if self.is_block and self.random.random() < 0.7:
            return self.loop([], self.exchange) if self.random.random() < 0.5 else self.exchange([])
        return f"if (x < w && y < h) {{\n    {self.work([])}\n  }}"

    def definition(self) -> str:
        type_, (width, height) = self.type, self.block
        stages = "\n  ".join(self.stage() for _ in range(self.random.randint(1, 3)))
        return f"""
__global__ void kernel_{self.seed}(const {type_}* a, const {type_}* b, {type_}* out, {type_}* last,
    int w, int h, int pitch, int n, {type_} scale) {{
  {f"__shared__ {type_} tile[{height}][{width}];" * self.is_block}
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int x = blockIdx.x * blockDim.x + tx, y = blockIdx.y * blockDim.y + ty;
  {type_} u = 1, v = 0;
  {stages}
  if (x < w && y < h) last[y * pitch + x] = u - v;
}}
"""

    def launch(self) -> str:
        pick, (width, height) = self.random.choice, self.block
        w, h, n = pick([1, 37, 64, 333, 1500]), pick([1, 7, 40]), pick([0, 1, 4, _MOST_TURNS])
        pitch, reach = w + pick([0, 1, 2, 64]), max(n, 3)
        read, written = (h + reach - 2) * pitch + w + reach - 1, (h - 1) * pitch + w
        buffers = ", ".join(
            f"{name}({count}, {self.random.randrange(3)}, {salt})"
            for name, count, salt in [
                ("a", read, 3),
                ("b", read, 5),
                ("out", written, 7),
                ("last", written, 9),
            ]
        )
        shape = f"dim3({-(-w // width)}, {-(-h // height)}), dim3({width}, {height})"
        return f"""  {{
    Buffer<{self.type}> {buffers};
    kernel_{self.seed}<<<{shape}>>>(
        a.data, b.data, out.data, last.data, {w}, {h}, {pitch}, {n}, 0.75);
    const char* status = cudaDeviceSynchronize() == cudaSuccess ? "ran" : "failed";
    printf("{self.seed} %s %llx %llx\\n", status, out.hash(), last.hash());
  }}
"""


def generate_program(seeds: range) -> str:
    kernels = [_Kernel(seed) for seed in seeds]
    definitions = "".join(kernel.definition() for kernel in kernels)
    return f"{_PRELUDE}{definitions}\nint main() {{\n{''.join(k.launch() for k in kernels)}}}\n"
