"""Seeded random kernels that are about addresses, where generator.py's are about control flow.

They aim at progressions, joined blocks, aligned gangs, records, interleaved loops and the
one-thread layout. They too have no race and nothing undefined.
"""

from __future__ import annotations

from math import prod
from random import Random

from fuzz_accesses import BIN_COUNT, MOST_FIELDS, REACH, REGION_BYTES, Statements
from fuzz_control import indented
from fuzz_indices import MAX_THREADS, SMALL, Index, Indices
from fuzz_scope import INT, UNSIGNED
from generator import HOST_SUPPORT, Shape

_MIDDLE = 2 * MOST_FIELDS * (REACH + 8)  # In ints, of which a field may take two.
_RECORDS = "\n".join(
    f"template <class T> struct Record{count} {{ T {', '.join('abcde'[:count])}; }};"
    for count in range(2, MOST_FIELDS + 1)
)
_PARAMETERS = (
    "const int* ints, const float* reals, const double* doubles,\n"
    "    unsigned long long* out, char* cells, unsigned* bins, int n, unsigned k, int zero"
)
_COMMON = {"declare": 3, "change": 3, "load": 3, "store": 3, "branch": 2, "atomic": 1}
_MIXES: tuple[dict[str, float], ...] = (
    {**_COMMON, "walk": 2, "loop": 2, "local": 0.5, "gather": 0.3},
    {**_COMMON, "march": 4},
    {"gather": 8, "local": 2, "change": 1, "store": 1, "atomic": 1, "branch": 1, "walk": 1},
)


def launch_shape(random: Random) -> tuple[Shape, Shape]:
    """Grids are long, since only then are their blocks joined."""
    while True:
        x = random.choice((1, 8, 16, 20, 32, 32, 33, 48, 64, 64, 96, 256, 1024))
        block = x, random.choice((1, 1, 1, 2, 3)), random.choice((1, 1, 1, 1, 2))
        grid = random.choice((1, 3, 7, 37, 61, 125)), random.choice((1, 1, 3)), 1
        if prod(block) <= 1024 and 2 * SMALL < prod(block) * prod(grid) <= MAX_THREADS:
            return grid, block


def thread_numbers(random: Random, width: int) -> list[str]:
    index = random.choice(
        (
            "blockIdx.x * blockDim.x + threadIdx.x",
            "threadIdx.x + (size_t)blockDim.x * blockIdx.x",
            "__umul24(blockIdx.x, blockDim.x) + threadIdx.x",
            f"blockIdx.x * {width} + threadIdx.x",
        )
    )
    return [
        f"const int i = {index}, columns = gridDim.x * blockDim.x;",
        "const int row = (blockIdx.y * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y;",
        "const int gid = row * columns + i;",
        "const int total = columns * gridDim.y * blockDim.y * blockDim.z;",
        "unsigned long long trace = 1;",
    ]


def exchange(random: Random, threads: int) -> list[str]:
    """Through shared memory, with a guard that leaves idle lanes outside of it."""
    distance = random.choice((1, 5, 31))
    read = random.choice(
        (
            f"if (tid >= {distance}) trace += tile[tid - {distance}];",
            f"if (tid + {distance} < {threads}) trace += tile[tid + {distance}];",
            f"trace += tile[{threads - 1} - tid];",
        )
    )
    return ["tile[tid] = trace >> 3;", "__syncthreads();", read, "__syncthreads();"]


def warp_operation(statements: Statements) -> list[str]:
    indices = statements.indices
    forms = (
        f"__ballot_sync(members, {indices.condition()})",
        f"__any_sync(members, {indices.condition()})",
        f"__shfl_sync(members, {indices.any()}, 0)",
        f"__shfl_sync(members, {indices.any()}, (unsigned){indices.any()} % present)",
    )
    return [f"trace = trace * 31 + {statements.random.choice(forms)};"]


def kernel_body(statements: Statements, block: Shape) -> list[str]:
    random, indices, threads = statements.random, statements.indices, prod(block)
    style = random.choices(("blind", "edges", "tile", "warps"), weights=(9, 4, 3, 4))[0]
    body = thread_numbers(random, block[0])
    if style != "blind":
        indices.varying += [Index("threadIdx.x", UNSIGNED), Index("(int)threadIdx.x", INT, 1024)]
        indices.uniform.append(Index("blockIdx.x", UNSIGNED))
    if style in ("tile", "warps"):
        body += ["const int tid = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x"]
        body += ["    + threadIdx.x;"]
    if style == "tile":
        kind = random.choice(("unsigned char", "short", "int", "unsigned long long"))
        body.append(f"__shared__ {kind} tile[{threads}];")
    elif style == "warps":
        present = f"min(32, {threads} - tid / 32 * 32)" if threads % 32 else "32"
        body.append(f"const unsigned present = {present}, members = ~0u >> (32 - present);")
    elif random.random() < 0.4:
        body.append(f"if ({indices.condition()} && gid % 64 > 50) return;")
    for _ in range(random.randint(2, 4)):
        body += statements.some(random.randint(2, 3))
        if style == "tile":
            body += exchange(random, threads)
        elif style == "warps":
            body += warp_operation(statements)
    body += [f"trace = trace * 31 + {each};" for each in indices.mutable]
    return [*body, "out[gid] = trace;"]


def generate_kernel(seed: int) -> tuple[str, str]:
    """A kernel, and the block of `main` that launches it."""
    random = Random(seed)
    grid, block = launch_shape(random)
    varying = [Index(name, INT, MAX_THREADS) for name in ("i", "gid")]
    uniform = [Index(name, INT, MAX_THREADS) for name in ("n", "zero", "row", "columns")]
    indices = Indices(random, varying, [*uniform, Index("k", UNSIGNED)])
    statements = Statements(indices, random.choice(_MIXES))
    body = kernel_body(statements, block)
    kernel = [f"__global__ void kernel_{seed}({_PARAMETERS}) {{", *indented(body), "}"]

    total = prod(grid) * prod(block)
    words = max(statements.regions, 1) * REGION_BYTES * total // 8
    scalars = f"{random.randint(-20, SMALL - 1)}, {random.getrandbits(32)}u, 0"
    launch = [
        f"auto* out = upload(std::vector<unsigned long long>({total}));",
        f"auto* cells = upload(std::vector<unsigned long long>({words}));",
        f"auto* bins = upload(std::vector<unsigned>({BIN_COUNT}));",
        f"kernel_{seed}<<<dim3{grid}, dim3{block}>>>(",
        f"    ints, reals, doubles, out, (char*)cells, bins, {scalars});",
        f'printf("{seed}%s", cudaGetLastError() || cudaDeviceSynchronize() ? " failed" : "");',
        f"print_hash(out, {total}), print_hash(cells, {words}), print_hash(bins, {BIN_COUNT});",
        'printf("\\n");',
    ]
    return "\n".join(kernel), "\n".join(indented(["{", *indented(launch), "}"]))


def generate_program(seeds: range) -> str:
    """A program that prints one line for each seed: the seed, and a hash of each output."""
    kernels, launches = zip(*map(generate_kernel, seeds), strict=True)
    main = [
        "int main() {",
        f"  const int* ints = make_input<int>(1, 1, {2 * _MIDDLE}) + {_MIDDLE};",
        f"  const float* reals = make_input<float>(2, 99, {2 * _MIDDLE}) + {_MIDDLE};",
        f"  const double* doubles = make_input<double>(3, 9, {2 * _MIDDLE}) + {_MIDDLE};",
        *launches,
        "}\n",
    ]
    return "\n\n".join([HOST_SUPPORT.rstrip(), _RECORDS, *kernels, "\n".join(main)])
