// The operations on one vector, with the overloads for the machine that is being compiled for.
#ifndef UNWARP_LANES_NATIVE_HPP
#define UNWARP_LANES_NATIVE_HPP

#include "vector.hpp"

#if defined(UNWARP_AVX512_LANES)
#include "avx512/conversions.hpp"
#include "avx512/moves.hpp"
#include "avx512/operations.hpp"
#elif defined(UNWARP_NEON_LANES)
#include "neon.hpp"
#else
#include "x86.hpp"
#endif

#endif
