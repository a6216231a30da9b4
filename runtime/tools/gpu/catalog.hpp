// All that the program's files have published. It is complete before their constructors run.
#ifndef UNWARP_TOOLS_GPU_CATALOG_HPP
#define UNWARP_TOOLS_GPU_CATALOG_HPP

#include <vector>

#include "table.hpp"

namespace unwarp::tools {

// Null for a kernel that has no name.
const NamedKernel* kernel_with_stub(const void* stub);

const std::vector<NamedVariable>& named_variables();

}  // namespace unwarp::tools

#endif
