// The executable and the libraries of this process.
#ifndef UNWARP_EMULATION_MODULES_HPP
#define UNWARP_EMULATION_MODULES_HPP

#include <optional>
#include <string>

#include "ranges.hpp"

namespace unwarp::emulation {

struct Module {
  std::string path;
  uintptr_t bias;  // What loading added to the addresses in the file.
  Range segment;   // The one that was asked about.
};

std::optional<Module> module_at(uintptr_t address);

// The segment of literals and constants that holds the address. Empty if none does.
Range constants_at(uintptr_t address);

// This OS thread's thread-local variables of the module with that code. Empty until one is used.
Range thread_locals_of(uintptr_t code);

}  // namespace unwarp::emulation

#endif
