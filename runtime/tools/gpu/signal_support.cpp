// What the signal handler of ../agent otherwise gets from unwarp's runtime and the other agent.
#include <signal.h>

#include "../agent/host_threads.hpp"
#include "unwarp/observer.h"

// No thread of the host ever is.
int unwarp_in_kernel() { return 0; }

// For the main thread alone, so that the driver's threads start as they always do.
void unwarp::tools::add_spare_stack() {
  static char memory[256 << 10];
  const stack_t stack = {memory, 0, sizeof memory};
  sigaltstack(&stack, nullptr);
}
