// Looking things up in the catalog.
#ifndef UNWARP_SRC_CATALOG_HPP
#define UNWARP_SRC_CATALOG_HPP

#include "unwarp/catalog.h"

namespace unwarp::runtime {

// Null if the kernel was not published.
const char* kernel_name(const void* key);

}  // namespace unwarp::runtime

#endif
