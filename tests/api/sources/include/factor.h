#pragma once
constexpr int factor = FACTOR;
__device__ int tripled(int value);
