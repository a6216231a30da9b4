#include <stdio.h>

extern "C" int cudaRuntimeGetVersion(int* version);
const char* lanes();
