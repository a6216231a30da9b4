// What the checkers' reports have in common.
#ifndef UNWARP_TOOLS_FINDINGS_HPP
#define UNWARP_TOOLS_FINDINGS_HPP

#include "../reference/reports.hpp"
#include "buffer.hpp"

namespace unwarp::tools {

// What can be said of a site, or of a pair of them.
enum class Fact {
  stray,
  unset,
  divergent,
  race,
  same_value,
  lockstep,
  comes_too_early,  // It races with a later write.
  seeds_swap,
  feeds_volatile_write,
  out_of_time
};

// A call takes four bytes or more, so this much of its return address tells which it is.
inline uintptr_t site_tag(uintptr_t site) { return site / 4; }

// True the first time, for as long as the library is loaded.
bool learn(Fact fact, uintptr_t site = 0, uintptr_t other_site = 0);
bool is_known(Fact fact, uintptr_t site);

// Puts a finding off until the run has shown all that it will of a site.
void hold(const Json& finding, uintptr_t site, Fact fact, bool stands_if_known);

Json describe_buffer(uintptr_t start, size_t bytes, Space space, const char* name);

// About the current thread's access, which may be one that it has already made.
Json access_finding(const char* code, const char* cause, const Access& access);
Json access_finding(const char* code, const char* cause, const Access& access,
                    const Buffer& buffer);

}  // namespace unwarp::tools

#endif
