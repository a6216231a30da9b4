/* All types of the runtime API, without its functions. */
#include "driver_types.h"
#include "vector_types.h"
