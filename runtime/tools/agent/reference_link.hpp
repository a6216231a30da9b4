// Runs the reference library on the program's memory.
//
// The library has device variables of its own. They are copied in before a run and out after it,
// and pointers to variables and functions are moved along with them.
#ifndef UNWARP_TOOLS_REFERENCE_LINK_HPP
#define UNWARP_TOOLS_REFERENCE_LINK_HPP

#include <array>
#include <string>
#include <vector>

#include "snapshots.hpp"
#include "unwarp/reference.h"

namespace unwarp::tools {

class ReferenceLink {
 public:
  explicit ReferenceLink(const unwarp_reference& library);

  // The variables that the library starts with other values than the program does.
  std::vector<std::string> differently_initialized() const;

  // `written` is where the run may store pointers.
  int run(const unwarp_launch& launch, unsigned order, const std::vector<Range>& written);

  const unwarp_reference& library;

 private:
  enum Side { program, reference };

  struct Twins {
    const char* name;
    char* address[2];
    size_t bytes;
    bool is_const;
  };

  void pair_functions(const Twins& variable);
  uintptr_t moved(uintptr_t word, Side from, Side to) const;
  void move_pointers(char* start, size_t bytes, Side from, Side to) const;
  std::vector<char> contents(const Twins& variable, Side from, Side to) const;

  std::vector<Twins> variables_;
  const std::vector<Range>* allocations_ = nullptr;  // Registered memory may follow a variable.
  std::vector<std::array<uintptr_t, 2>> functions_;  // And whatever else initializers point at.
  uintptr_t lowest_[2] = {UINTPTR_MAX, UINTPTR_MAX}, highest_[2] = {0, 0};
};

}  // namespace unwarp::tools

#endif
