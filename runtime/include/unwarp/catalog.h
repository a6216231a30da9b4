/* The program's kernels and device variables by name, for callers that have no C++ declarations. */
#ifndef UNWARP_CATALOG_H
#define UNWARP_CATALOG_H

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Calls `function` with the parameters that `arguments` points at. */
typedef void (*unwarp_caller)(const void *function, void *const *arguments);

typedef struct unwarp_named_kernel {
  const char *name;
  const void *key;      /* as in unwarp_call */
  unwarp_caller caller; /* for a key that is the stub itself; else null */
} unwarp_named_kernel;

typedef struct unwarp_named_variable {
  const char *name;
  void *address;
  size_t bytes;
  int is_const;
} unwarp_named_variable;

/* These copy the record, but not the name. The first name of a kernel or variable stands. */
void unwarp_publish_kernel(const unwarp_named_kernel *kernel);
void unwarp_publish_variable(const unwarp_named_variable *variable);

/* In the order of publication, and null past the last. A record never moves or goes away. */
const unwarp_named_kernel *unwarp_kernel_at(size_t number);
const unwarp_named_variable *unwarp_variable_at(size_t number);

/* Runs a launch to its end, with all the shared memory that a kernel can opt in to. `arguments`
   points at each parameter's bytes. The result is a cudaError_t. A failed assertion or a trap is
   returned too, and leaves no sticky error. */
int unwarp_launch_named(const unwarp_named_kernel *kernel, unwarp_dim3 grid, unwarp_dim3 block,
                        size_t shared_bytes, void *const *arguments);

#ifdef __cplusplus
}
#endif

#endif
