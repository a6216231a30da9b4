// How a reference library tells unwarp what it has found.
#ifndef UNWARP_TOOLS_REPORTS_HPP
#define UNWARP_TOOLS_REPORTS_HPP

#include "../common/json.hpp"

namespace unwarp::tools {

// Counts the library's runs, from 1.
inline unsigned run_number = 0;

inline void (*send_report)(const char* json) = nullptr;

// Says who did something, and where. A site is a return address, and threads go by their ranks.
Json party(uint64_t block, unsigned thread, uintptr_t site);

// About the current thread. `cause` tells apart the kinds of finding that share a code. The site
// is where in the kernel's code it is, or has just been.
Json finding(const char* code, const char* cause, uintptr_t site = 0);

uint64_t current_block();

// Those that a sanitizer has put off until the end of the run.
void report_held_findings();

void report(const Json& finding);
[[noreturn]] void report_and_exit(const Json& finding);

}  // namespace unwarp::tools

#endif
