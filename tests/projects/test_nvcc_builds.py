"""Builds that were written for nvcc."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

MAKEFILE = """
program: main.o one/k.o two/k.o old.o
\t$(CC) -arch=sm_60 $^ -o $@ -lcudart -lm
%.o: %.cu
\t$(CC) -O3 -std=c++14 -Xcompiler -Wall,-Werror -MMD -MP -c $< -o $@
%.o: %.cpp
\t$(CC) -c $<
%.o: %.c
\t$(CC) -c $<
-include one/k.d two/k.d
"""
# Two files have the same name, the same kernels' names, and a variable from the same header.
KERNEL = """#include "../table.cuh"
    template <int N> __global__ void shift(int* p) { *p *= N; }
    static __global__ void add(int* p) { *p += table[0] * BY; }
    void NAME(int* p, int value) {
      cudaMemcpyToSymbol(table, &value, sizeof value);
      shift<10><<<1, 1>>>(p), add<<<1, 1>>>(p);
    }"""
SCALE = """template <class T> __global__ void scale(T* p) { *p *= BY; }
    template __global__ void scale(int*);"""


def shell(command: str, **env: str) -> subprocess.CompletedProcess[str]:
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "MAKEFLAGS": ""} | env
    return subprocess.run(command, shell=True, env=environment, capture_output=True, text=True)


def output(command: str, **env: str) -> str:
    result = shell(command, **env)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    return result.stdout


@pytest.fixture(scope="module")
def toolkit(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("toolkit") / "my toolkit"
    output(f"unwarp toolkit -o {shlex.quote(str(folder))}")
    return folder


def test_a_makefile(write):
    write(
        {
            "Makefile": MAKEFILE,
            "table.cuh": """__constant__ int table[1];
                #ifdef __CUDA_ARCH__
                #include "a b.h"
                #endif""",
            "a b.h": "",
            "one/k.cu": KERNEL.replace("NAME", "one").replace("BY", "1"),
            "two/k.cu": KERNEL.replace("NAME", "two").replace("BY", "2"),
            "old.c": """#include <cuda_runtime.h>
                int* allocate() { void* new; cudaMallocManaged(&new, 4, 1); return new; }""",
            "main.cpp": """#include <cstdio>
                #include <cuda_runtime.h>
                extern "C" int* allocate();
                void one(int*, int), two(int*, int);
                int main() {
                  int* p = allocate();
                  *p = 0, one(p, 3), two(p, 4), cudaDeviceSynchronize(), printf("%d", *p);
                }""",
        }
    )
    assert output("make -s CC=unwarp-nvcc && ./program") == "38"
    assert b"unwarp-object" not in Path("program").read_bytes()
    assert "one/k.cu" in output("make -n -W 'one/../a b.h' CC=unwarp-nvcc")


@pytest.mark.parametrize("target", ["xpu2", "mt3000"])
def test_device_code_in_other_files_on_an_accelerator(linked, target):
    command = "unwarp-nvcc -rdc=true -Iinclude main.cu lib/ray.cu && ./a.out"
    assert output(command, UNWARP_TARGET=target) == linked


def test_archives_and_changed_sources(linked, write):
    # A member that nothing needs stays out of the program, as does its undefined reference.
    write({"spare.cu": "__device__ void lost(); __global__ void spare() { lost(); }"})
    output("unwarp-nvcc -w -rdc=true -Iinclude -lib main.cu spare.cu lib/ray.cu -o liball.a")
    assert output("unwarp-nvcc -w -L. -lall && ./a.out") == linked

    result = shell("unwarp-nvcc liball.a", UNWARP_TARGET="xpu2")
    assert (result.returncode, "[incompatible-object]" in result.stderr) == (2, True)
    Path("newer.a").write_bytes(Path("liball.a").read_bytes().replace(b"object 1 {", b"object 2 {"))
    assert "another version" in shell("unwarp-nvcc newer.a").stderr
    write({"include/ray.cuh": "// Edited."})
    assert "[stale-object]: 'include/ray.cuh' has changed" in shell("unwarp-nvcc liball.a").stderr


def test_a_shared_library_in_a_plain_program(write, toolkit):
    write(
        {
            "k.cpp": """__global__ void fill(int* p) { *p = 7; }
                int* run() { int* p; cudaMalloc(&p, 4), fill<<<1, 1>>>(p); return p; }""",
            "main.cpp": """#include <cuda_runtime.h>
                int* run();
                int main() {
                  int *p = run(), value;
                  cudaMemcpy(&value, p, 4, cudaMemcpyDeviceToHost);
                  return value + cudaFree(p);  // Only the library's own runtime can free it.
                }""",
        }
    )
    output("unwarp-nvcc -x cu -shared -Xcompiler -fPIC k.cpp -o libk.so")
    output('c++ -I"$T/include" main.cpp -L"$T/lib64" -lcudart ./libk.so', T=str(toolkit))
    assert shell("./a.out").returncode == 7


def test_no_linker_takes_a_wrong_combination(write, toolkit):
    write({"scale.cu": SCALE, "main.cpp": "int main() {}", "empty.cu": ""})
    output("unwarp-nvcc -c scale.cu -DBY=2 -o 2.o && unwarp-nvcc -c scale.cu -DBY=3 -o 3.o")
    output("c++ -c main.cpp && unwarp-nvcc -c empty.cu -o xpu.o", UNWARP_TARGET="xpu3")

    def link(objects: str) -> str:
        return shell(f'c++ main.o {objects} -L"$T/lib64" -lcudart', T=str(toolkit)).stderr

    assert "unwarp_must_be_the_same_in_each_file_scale_int" in link("2.o 3.o")
    assert "runtime_for_xpu3" in link("xpu.o")
    assert "[header-conflict]" in shell("unwarp-nvcc main.o 2.o 3.o").stderr


def test_cmake(linked, write, toolkit):
    write(
        {
            "CMakeLists.txt": """cmake_minimum_required(VERSION 3.18)
                project(rays LANGUAGES CXX CUDA)
                find_package(CUDAToolkit REQUIRED)
                set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
                add_library(ray STATIC lib/ray.cu)
                target_include_directories(ray PUBLIC include)
                add_executable(trace main.cu)
                target_link_libraries(trace ray CUDA::cudart)
                add_executable(count count.cpp)
                target_link_libraries(count CUDA::cudart)""",
            "count.cpp": """#include <cuda_runtime.h>
                int main() { int n; return cudaGetDeviceCount(&n); }""",
        }
    )
    choice = '-DCMAKE_CUDA_COMPILER="$T/bin/nvcc" -DCUDAToolkit_ROOT="$T"'
    output(f"cmake -B build {choice} && cmake --build build", T=str(toolkit))
    assert output("build/count && build/trace") == linked


def test_preprocessing_and_dependencies(write):
    write({"src/k.cu": '#include "k.h"\narch __CUDA_ARCH__ N', "src/k.h": ""})
    assert "arch 800 5" in " ".join(output("unwarp-nvcc -E -Xcompiler -P -DN=5 src/k.cu").split())
    assert output("unwarp-nvcc -MM -odir out src/k.cu") == "out/k.o: src/k.cu src/k.h\n"


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("unwarp-nvcc -c k.cu --frobnicate", 2, "unknown flag '--frobnicate'"),
        ("unwarp-nvcc -cubin k.cu", 3, "[unsupported-flag]"),
        ("UNWARP_TARGET=gpu unwarp-nvcc k.cu", 2, "UNWARP_TARGET is 'gpu'"),
        ("unwarp-nvcc -c k.cu -o k.cu", 2, "[output-overwrites-input]"),
        ("unwarp-nvcc -ccbin none k.cu", 2, "named by -ccbin"),
        ("NVCC=unwarp-nvcc unwarp record k.cu -o r --on gpu", 2, "builds nothing for a GPU"),
    ],
)
def test_bad_input(write, command, status, cause):
    write({"k.cu": "int main() {}"})
    result = shell(command)
    assert (result.returncode, cause in result.stderr) == (status, True), result.stderr
