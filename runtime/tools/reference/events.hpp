// What instrumented code tells of itself.
#ifndef UNWARP_TOOLS_EVENTS_HPP
#define UNWARP_TOOLS_EVENTS_HPP

#include <cstddef>
#include <cstdint>

// In a function that a kernel's code calls: where that call returns to.
#define UNWARP_SITE reinterpret_cast<uintptr_t>(__builtin_return_address(0))

namespace unwarp::tools {

enum class Operation : uint8_t {
  read,
  write,
  volatile_read,
  volatile_write,
  atomic,
  exchange,
  compare_and_swap
};

// It is told of just before it happens.
struct Access {
  uintptr_t address;
  size_t bytes;
  uintptr_t site;
  Operation operation;
  bool is_aggregate = false;  // Of a whole class or array, padding and all.

  bool is_read() const {
    return operation == Operation::read || operation == Operation::volatile_read;
  }
  bool is_write() const {
    return operation == Operation::write || operation == Operation::volatile_write;
  }
  bool is_volatile() const {
    return operation == Operation::volatile_read || operation == Operation::volatile_write;
  }
  bool is_atomic() const { return operation >= Operation::atomic; }
};

}  // namespace unwarp::tools

#endif
