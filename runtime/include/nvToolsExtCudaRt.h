/* The place of this NVTX header before version 3. */
#include "nvtx3/nvToolsExtCudaRt.h"
