#include <string.h>

#include "cases.hpp"

namespace {

struct Case {
  const char* name;
  void (*run)();
} cases[200];
int case_count;
bool is_strict;

}  // namespace

bool add_case(const char* name, void (*run)()) {
  cases[case_count++] = {name, run};
  return true;
}

const int* launch(const char* name, void (*kernel)(int*, int*), int clusters, int cores) {
  static int host[length];
  int *x, *y;
  for (int i = 0; i < length; ++i) host[i] = i;
  CHECK(xpu_malloc((void**)&x, sizeof host) == 0 && xpu_malloc((void**)&y, sizeof host) == 0);
  CHECK(xpu_memcpy(x, host, sizeof host, XPU_HOST_TO_DEVICE) == 0);
  const unwarp::xpu::NamedBuffer buffers[] = {{"x", x}, {"y", y}};
  const unwarp::xpu::Description description = {name, buffers, 2, is_strict, false, !is_strict};
  CHECK(unwarp::xpu::emulate(description, kernel, clusters, cores, nullptr, x, y) == 0);
  CHECK(xpu_memcpy(host, y, sizeof host, XPU_DEVICE_TO_HOST) == 0);
  return host;
}

int main(int count, char** words) {
  is_strict = count > 2;
  for (int number = 0; number < case_count; ++number)
    if (strcmp(cases[number].name, words[1]) == 0) return cases[number].run(), 0;
  return 2;
}
