/* A .cu file has the device functions already, and other files do not get them. */
#include "cuda_runtime.h"
