#include "muting.hpp"

#include <atomic>

#include "channel.hpp"

namespace unwarp::tools {
namespace {

constexpr size_t most_forwarded_bytes = 1024;

bool (*is_muted)();
FILE *real_stdout, *real_stderr;
std::atomic<size_t> muted_bytes;

// Unbuffered, so that each write is judged on the thread that makes it.
FILE* filter_for(FILE** real) {
  cookie_io_functions_t functions = {};
  functions.write = [](void* cookie, const char* text, size_t length) -> ssize_t {
    if (!is_muted()) return std::fwrite(text, 1, length, *static_cast<FILE**>(cookie));
    // The first complaints explain a fault that only this run has.
    if (cookie == &real_stderr && muted_bytes.fetch_add(length) < most_forwarded_bytes)
      send(Json().add("event", "muted").add("text", std::string(text, length)));
    return length;
  };
  FILE* filter = fopencookie(real, "w", functions);
  std::setvbuf(filter, nullptr, _IONBF, 0);
  return filter;
}

}  // namespace

Muting::Muting(bool (*is_in_kernel)()) {
  static FILE *const filtered_stdout = filter_for(&real_stdout), *const filtered_stderr =
                                                                     filter_for(&real_stderr);
  is_muted = is_in_kernel, muted_bytes = 0;
  real_stdout = stdout, real_stderr = stderr;
  stdout = filtered_stdout, stderr = filtered_stderr;
}

Muting::~Muting() { stdout = real_stdout, stderr = real_stderr; }

}  // namespace unwarp::tools
