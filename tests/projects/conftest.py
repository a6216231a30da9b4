"""Fixtures for programs of several files."""

from pathlib import Path

import pytest

# Its kernel uses another file's functions, methods, static variable and array.
LINKED = {
    "include/ray.cuh": """#pragma once
        struct Node { int value; Node* next; };
        struct Ray {
          float3 from;
          float length;
          __device__ Ray(float length);
          __device__ Ray longer(float by) const;
        };
        extern __constant__ int weights[];
        __device__ int total(const Node* list);
        void set_bias(int value);
        """,
    "lib/ray.cu": """#include <ray.cuh>
        __constant__ int weights[4] = {1, 2, 3, 4};
        static __device__ int bias;
        void set_bias(int value) { cudaMemcpyToSymbol(bias, &value, sizeof value); }
        __device__ Ray::Ray(float length) : from{1, 2, 3}, length(length) {}
        __device__ Ray Ray::longer(float by) const { return Ray(length + by + from.z); }
        __device__ int total(const Node* list) {
          return list->value + list->next->value + bias + weights[0];
        }
        """,
    "main.cu": """#include <cstdio>
        #include <ray.cuh>
        static __global__ void trace(int* out) {
          Node last{20, nullptr}, first{int(Ray(threadIdx.x).longer(10).length), &last};
          out[threadIdx.x] = total(&first) * weights[threadIdx.x];
        }
        int main() {
          int *out, last;
          cudaMalloc(&out, 16), set_bias(100);
          trace<<<1, 4>>>(out);
          cudaMemcpy(&last, out + 3, 4, cudaMemcpyDeviceToHost);
          printf("%d\\n", last);
        }
        """,
}


@pytest.fixture
def write(tmp_path: Path, monkeypatch: pytest.MonkeyPatch):
    """Writes files under the test's folder, which becomes the working folder."""
    monkeypatch.chdir(tmp_path)

    def write_files(files: dict[str, str], folder: str = ".") -> None:
        for name, text in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)

    return write_files


@pytest.fixture
def linked(write) -> str:
    """Writes that program, and gives what it prints."""
    write(LINKED)
    return f"{(3 + 10 + 3 + 20 + 100 + 1) * 4}\n"
