#include <stand_in.h>

int cudaRuntimeGetVersion(int* version) {
  *version = 1;
  return 0;
}
