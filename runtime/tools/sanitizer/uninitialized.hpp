// The checker of reads from memory that nothing has written to: `uninitialized`.
#ifndef UNWARP_TOOLS_UNINITIALIZED_HPP
#define UNWARP_TOOLS_UNINITIALIZED_HPP

#include <optional>

#include "findings.hpp"

namespace unwarp::tools {

class UninitializedChecker {
 public:
  void start_run(bool has_padded_words) { has_padded_words_ = has_padded_words; }

  __attribute__((always_inline)) void check(const Buffer& buffer, const Access& access) {
    const size_t offset = access.address - buffer.start;
    if (!buffer.set || buffer.set.all(offset, access.bytes)) return;
    if (!access.is_write() && access.operation != Operation::exchange)
      judge(buffer, access);
    else if (buffer.space < Space::global)
      buffer.set.set_alone(offset, access.bytes);
    else
      buffer.set.set(offset, access.bytes);
  }

  // A lane may hand a local that it has not set to a shuffle, when no other lane wants it. So the
  // read of a local is reported only once the thread does something else.
  bool has_doubt() const { return doubt_.has_value(); }
  void excuse() { doubt_.reset(); }
  void settle();

 private:
  struct Doubt {
    Access access;
    uintptr_t start;
    size_t bytes;
    const char* name;
  };

  void judge(const Buffer& buffer, const Access& access);

  bool has_padded_words_ = false;
  std::optional<Doubt> doubt_;
};

}  // namespace unwarp::tools

#endif
