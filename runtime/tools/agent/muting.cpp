#include "muting.hpp"

namespace unwarp::tools {
namespace {

bool (*is_muted)();
FILE *real_stdout, *real_stderr;

// Unbuffered, so that each write is judged on the thread that makes it.
FILE* filter_for(FILE** real) {
  cookie_io_functions_t functions = {};
  functions.write = [](void* cookie, const char* text, size_t length) -> ssize_t {
    return is_muted() ? length : std::fwrite(text, 1, length, *static_cast<FILE**>(cookie));
  };
  FILE* filter = fopencookie(real, "w", functions);
  std::setvbuf(filter, nullptr, _IONBF, 0);
  return filter;
}

}  // namespace

Muting::Muting(bool (*is_in_kernel)()) {
  static FILE *const filtered_stdout = filter_for(&real_stdout), *const filtered_stderr =
                                                                     filter_for(&real_stderr);
  is_muted = is_in_kernel;
  real_stdout = stdout, real_stderr = stderr;
  stdout = filtered_stdout, stderr = filtered_stderr;
}

Muting::~Muting() { stdout = real_stdout, stderr = real_stderr; }

}  // namespace unwarp::tools
