// How a reference library tells unwarp what it has found.
#ifndef UNWARP_TOOLS_REPORTS_HPP
#define UNWARP_TOOLS_REPORTS_HPP

#include "../common/json.hpp"

namespace unwarp::tools {

// Counts the library's runs, from 1.
inline unsigned run_number = 0;

void report(const Json& finding);

}  // namespace unwarp::tools

#endif
