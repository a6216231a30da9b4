// Tells unwarp where the program is when it crashes, and when unwarp asks because it hangs.
#ifndef UNWARP_TOOLS_SIGNALS_HPP
#define UNWARP_TOOLS_SIGNALS_HPP

#include <atomic>

#include "unwarp/reference.h"

namespace unwarp::tools {

// The catalog's name of the kernel that is running, if one is.
inline std::atomic<const char*> running_kernel{nullptr};
inline const unwarp_reference* running_reference = nullptr;

// Gives the signal that asks a thread where it is. The thread does not go on afterwards.
int report_signals();

}  // namespace unwarp::tools

#endif
