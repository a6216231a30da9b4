/* What the host tells a ported kernel, besides the launch's own arguments. */
#ifndef UNWARP_SCRATCHPAD_ARGUMENTS_H
#define UNWARP_SCRATCHPAD_ARGUMENTS_H

#ifdef __cplusplus
namespace unwarp {
namespace scratchpad {
#endif

typedef struct Dim3 {
  unsigned x, y, z;
} Dim3;

/* CUDA's grid, and how it is cut into teams. A team is the threads that one core runs together:
   some rows of a block, and some stretch of each. A row is the threads that differ only in x. */
typedef struct Grid {
  Dim3 blocks;           /* gridDim */
  Dim3 threads;          /* blockDim */
  unsigned joined;       /* how many blocks along x share their rows: one, or all */
  unsigned team_threads; /* along x */
  unsigned team_rows;
  unsigned slice_start; /* in the cluster's memory, of the first core's slice */
  unsigned slice_bytes;
} Grid;

/* How far the allocation reaches that a pointer points into, in bytes. */
typedef struct Extent {
  long long before, after;
  long long copy; /* where on the chip its table or its partial results start, or -1 */
} Extent;

/* Where the device finds memory that the program knows by the host's address. */
typedef struct Mirror {
  unsigned long long host, bytes, device;
} Mirror;

/* A core's last failed assertion or trap. Sites count from one. */
typedef struct Failure {
  unsigned site;
  Dim3 block, thread;
} Failure;

/* An atomic whose old value nothing reads. */
typedef enum Operation {
  atomic_add,
  atomic_min,
  atomic_max,
  atomic_and,
  atomic_or,
  atomic_xor
} Operation;
typedef enum Operand { of_int, of_unsigned, of_float, of_long, of_ulong, of_double } Operand;

#ifdef __cplusplus
}
}
#endif

#endif
