/* The place of the NVTX header before version 3. */
#include "nvtx3/nvToolsExt.h"
