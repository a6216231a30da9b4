// The checker of a block's threads waiting at different barriers: `barrier-divergence`.
#ifndef UNWARP_TOOLS_BARRIERS_HPP
#define UNWARP_TOOLS_BARRIERS_HPP

#include "findings.hpp"

namespace unwarp::tools {

// The build keeps the compiler from merging or copying calls, so each barrier has one site.
class BarrierChecker {
 public:
  void opened() { first_site_ = 0; }

  void reached(unsigned thread, uintptr_t site) {
    if (!first_site_) first_site_ = site, first_thread_ = thread;
    if (site == first_site_ || !learn(Fact::divergent, first_site_, site)) return;
    Json found = party(current_block(), first_thread_, first_site_);
    found.add("code", "barrier-divergence").add("cause", "different");
    report(found.add("other", party(current_block(), thread, site)));
  }

 private:
  uintptr_t first_site_ = 0;
  unsigned first_thread_ = 0;
};

}  // namespace unwarp::tools

#endif
