// The device's memory, which the agent provides so that it knows all of it.
#ifndef UNWARP_TOOLS_ALLOCATIONS_HPP
#define UNWARP_TOOLS_ALLOCATIONS_HPP

#include "../common/json.hpp"
#include "unwarp/observer.h"

namespace unwarp::tools {

// From now on, this allocates and is told of writes. Call it before anything is allocated.
void delegate_memory(const unwarp_observer* sanitizer);

void* allocate(size_t bytes, unwarp_memory memory);
void adopt(void* start, size_t bytes);
void release(void* start);
void written(void* target, const void* source, size_t bytes);

// And the device variables.
void each_region(void (*visit)(const void* start, size_t bytes));

// Adds "allocations" to the message, unless they are the same as the last time.
void describe_allocations(Json& message);

}  // namespace unwarp::tools

#endif
