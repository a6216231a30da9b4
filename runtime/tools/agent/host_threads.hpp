// The agent sees every thread start, since it defines pthread_create for the whole process.
#ifndef UNWARP_TOOLS_HOST_THREADS_HPP
#define UNWARP_TOOLS_HOST_THREADS_HPP

namespace unwarp::tools {

// Whether this thread is in a launch. The threads that it starts meanwhile only run kernels.
inline thread_local bool is_launching = false;

// Whether the program has a thread of its own besides the main one.
bool has_other_threads();

// Lets a signal be handled on this thread, for as long as it lives, after its stack has overflowed.
void add_spare_stack();

}  // namespace unwarp::tools

#endif
