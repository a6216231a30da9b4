"""Seeded random CUDA programs whose output is fixed: they have no race and nothing undefined.

A kernel depends on its seed alone, so one that fails in a batch also fails by itself.
"""

from __future__ import annotations

from dataclasses import replace
from math import prod
from random import Random

import fuzz_simple as simple
from fuzz_control import indented, statements
from fuzz_expressions import INPUT_LENGTH, MAX_THREADS, integer, real, value_for
from fuzz_scope import (
    DOUBLE,
    FLOAT,
    INT,
    INTEGERS,
    LONG,
    SHORT,
    TYPES,
    ULONG,
    UNSIGNED,
    Function,
    Jump,
    Level,
    Scope,
    Variable,
)

Shape = tuple[int, int, int]

MAX_BLOCK = 256
PARAMETERS = (
    "const int* ints, const float* reals, const unsigned char* bytes,\n"
    "    unsigned long long* out, double* real_out, short* marks, unsigned* bins,\n"
    "    int n, unsigned k, float scale"
)

HOST_SUPPORT = f"""\
#include <cmath>
#include <cstdio>
#include <vector>

template <class T>
T* upload(const std::vector<T>& values) {{
  T* device;
  cudaMalloc(&device, values.size() * sizeof(T));
  cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}}

template <class T>
T* make_input(unsigned state, int divisor, int length = {INPUT_LENGTH}) {{
  std::vector<T> values(length);
  for (T& value : values) {{
    state = state * 1664525u + 1013904223u;
    value = (T)((T)((int)state >> (state >> 12) % 28) / divisor);
  }}
  return upload(values);
}}

// Prints a hash of the buffer, in which all NaNs count as one, and frees it.
template <class T>
void print_hash(T* device, int count) {{
  std::vector<T> values(count);
  cudaMemcpy(values.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost);
  cudaFree(device);
  unsigned long long hash = 14695981039346656037ull;
  for (T value : values) {{
    if (value != value) value = 77;
    const unsigned char* bytes = (const unsigned char*)&value;
    for (size_t i = 0; i < sizeof value; ++i) hash = (hash ^ bytes[i]) * 1099511628211ull;
  }}
  printf(" %016llx", hash);
}}

struct Outputs {{
  int total;
  unsigned long long* out = upload(std::vector<unsigned long long>({simple.OUTPUT_SLOTS} * total));
  double* real_out = upload(std::vector<double>(2 * total));
  short* marks = upload(std::vector<short>(total));
  unsigned* bins = upload(std::vector<unsigned>({simple.BIN_COUNT}));

  void print(int seed) {{
    printf("%d", seed);
    if (cudaGetLastError() || cudaDeviceSynchronize()) printf(" failed");
    print_hash(out, {simple.OUTPUT_SLOTS} * total);
    print_hash(real_out, 2 * total);
    print_hash(marks, total);
    print_hash(bins, {simple.BIN_COUNT});
    printf("\\n");
  }}
}};
"""


def launch_shape(random: Random) -> tuple[Shape, Shape]:
    while True:
        rank = random.choice((1, 1, 2, 2, 3))
        x = random.choice((1, 3, 7, 8, 16, 16, 17, 31, 32, 32, 33, 48, 64, 70, 96, 128))
        block = (
            x,
            random.randint(2, 6) if rank > 1 else 1,
            random.randint(2, 3) if rank > 2 else 1,
        )
        grid = (random.randint(1, 3), random.choice((1, 1, 2)), random.choice((1, 1, 1, 2)))
        if prod(block) <= MAX_BLOCK and prod(block) * prod(grid) <= MAX_THREADS:
            return grid, block


def constants(names: str, level: Level, *, unsigned: bool = False) -> list[Variable]:
    kind = UNSIGNED if unsigned else INT
    return [Variable(name, kind, level, writable=False, small=True) for name in names.split()]


def define_helper(function: Function, parameters: str, scope: Scope, exits: Level) -> list[str]:
    """Early returns may diverge up to `exits`."""
    scope.jumps = {"return": Jump(f"return trace + {integer(scope, Level.THREAD, 0)};", exits)}
    body = ["unsigned long long trace = 1;", *statements(scope, scope.random.randint(2, 4))]
    body += [*simple.observe(scope, scope.targets()), "return trace;"]
    return [f"__device__ {function.result} {function.name}({parameters}) {{", *indented(body), "}"]


def add_helpers(seed: int, kernel: Scope) -> list[str]:
    """Defines some types and functions, and makes them known to `kernel`."""
    random = kernel.random
    lines = []
    if kernel.chance(0.35):
        kernel.record = f"Record_{seed}"
        lines += [f"struct {kernel.record} {{"]
        lines += ["  " + " ".join(f"{kind} {name};" for name, kind in simple.RECORD_FIELDS)]
        mixed = "{(short)(tag ^ x), sum * 3 + x, weight / 2, wide >> (x & 7)}"
        lines += [
            f"  __device__ {kernel.record} mixed(unsigned x) const {{ return {mixed}; }}",
            "};",
        ]
    blank = Scope(random, kernel.serials, level=Level.THREAD, depth=1, ignores_levels=True)
    if kernel.chance(0.35):
        a, b = random.choice(INTEGERS), random.choice(TYPES)
        kernel.pure_helper = Function(f"compute_{seed}", random.choice(INTEGERS), (a, b))
        scope = replace(blank, variables=[Variable("a", a), Variable("b", b)])
        lines += define_helper(kernel.pure_helper, f"{a} a, {b} b", scope, Level.THREAD)
    if kernel.chance(0.35):
        a, b = random.choice((UNSIGNED, INT, FLOAT)), random.choice(TYPES)
        kernel.mutating_helper = Function(f"change_{seed}", random.choice(INTEGERS), (a, b))
        scope = replace(blank, variables=[Variable("a", a), Variable("b", b)])
        lines += define_helper(kernel.mutating_helper, f"{a}& a, {b} b", scope, Level.THREAD)
    if kernel.tile and kernel.chance(0.4):
        kernel.collective_helper = Function(f"cooperate_{seed}", UNSIGNED, ())
        variables = [Variable("a", INT, Level.BLOCK), Variable("b", UNSIGNED)]
        variables += constants("threads", Level.BLOCK) + constants("tid", Level.THREAD)
        scope = Scope(random, kernel.serials, variables, tile=kernel.tile)
        parameters = f"{kernel.tile}* tile, int tid, int threads, int a, unsigned b"
        lines += define_helper(kernel.collective_helper, parameters, scope, Level.BLOCK)
    return lines


def prologue(seed: int, scope: Scope, dynamic_shared: bool) -> list[str]:
    """Declares the thread's numbers, `trace`, the tile and the shared loop counters."""
    lines = [
        "const int threads = blockDim.x * blockDim.y * blockDim.z;",
        "const int tid = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;",
        "const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;",
        "const int gid = block * threads + tid, warp = tid / 32;",
        "const int total = gridDim.x * gridDim.y * gridDim.z * threads;",
        "unsigned long long trace = 1;",
        "int i = 0, j = 0;",
    ]
    scope.variables += [
        *constants("threads block", Level.BLOCK),
        *constants("blockIdx.x blockDim.x", Level.BLOCK, unsigned=True),
        *constants("warp", Level.WARP),
        *constants("tid gid i j", Level.THREAD),
        *constants("threadIdx.x threadIdx.x threadIdx.y threadIdx.z", Level.THREAD, unsigned=True),
        Variable("n", INT, Level.BLOCK),
        Variable("k", UNSIGNED),
        Variable("scale", FLOAT, scope.any_level()),
    ]
    scope.free_counters = ("i", "j")
    if scope.uses_warp:
        lines.append("const int lane = tid % 32, present = min(32, threads - 32 * warp);")
        lines.append("const unsigned members = 0xffffffffu >> (32 - present);")
    if scope.tile:
        if dynamic_shared:
            lines.append(f"extern __shared__ {scope.tile} dynamic_{seed}[];")
            lines.append(f"{scope.tile}* tile = dynamic_{seed} + 1;")
        else:
            lines.append(f"__shared__ {scope.tile} tile[{MAX_BLOCK}];")
        first = value_for(replace(scope, tile=None), scope.tile, Level.THREAD, 1)
        lines += [f"tile[tid] = {first};", "__syncthreads();"]
    return lines


def generate_kernel(seed: int) -> tuple[str, str]:
    """A kernel with its helpers, and the block of `main` that launches it."""
    random = Random(seed)
    scope = Scope(random, in_kernel=True)
    scope.uses_warp = scope.chance(0.35)
    if scope.chance(0.55):
        scope.tile = random.choice((UNSIGNED, UNSIGNED, INT, SHORT, LONG, ULONG, FLOAT, DOUBLE))
    dynamic_shared = scope.tile is not None and scope.chance(0.4)
    helpers = add_helpers(seed, scope)

    body = prologue(seed, scope, dynamic_shared)
    if scope.chance(0.4):  # A shuffle must not read a lane that has exited.
        level = Level.WARP if scope.uses_warp else Level.THREAD
        scope.jumps = {"return": Jump("{ out[gid] = trace + k; return; }", level)}
    for kind in (INT, None, random.choice((FLOAT, DOUBLE))):
        body += simple.declaration(scope, kind)
    body += statements(scope, random.randint(12, 26))
    body += simple.observe(scope, scope.targets())
    reals = [
        variable.name for variable in scope.targets() if variable.type.real and not variable.shape
    ]
    body.append(f"real_out[gid] = {' + '.join(reals)};")
    body.append(f"real_out[total + gid] = {real(scope, Level.THREAD)};")
    body.append("out[gid] = (trace * 31 + i) * 31 + j;")
    kernel = [*helpers, f"__global__ void kernel_{seed}({PARAMETERS}) {{", *indented(body), "}"]

    grid, block = launch_shape(random)
    shared_bytes = 8 * (prod(block) + 1) if dynamic_shared else 0
    scalars = f"{random.randint(-20, 90)}, {random.getrandbits(32)}u, {random.randint(-9, 9)}.25f"
    launch = [
        f"Outputs o{{{prod(grid) * prod(block)}}};",
        f"kernel_{seed}<<<dim3{grid}, dim3{block}, {shared_bytes}>>>(",
        f"    ints, reals, bytes, o.out, o.real_out, o.marks, o.bins, {scalars});",
        f"o.print({seed});",
    ]
    return "\n".join(kernel), "\n".join(indented(["{", *indented(launch), "}"]))


def generate_program(seeds: range) -> str:
    """A program that prints one line for each seed: the seed, and a hash of each output."""
    kernels, launches = zip(*map(generate_kernel, seeds), strict=True)
    main = [
        "int main() {",
        "  const int* ints = make_input<int>(1, 1);",
        "  const float* reals = make_input<float>(2, 4099);",
        "  const unsigned char* bytes = make_input<unsigned char>(3, 1);",
        *launches,
        "}\n",
    ]
    return "\n\n".join([HOST_SUPPORT.rstrip(), *kernels, "\n".join(main)])
