// Faults and warnings, worded as the translator's diagnostics are.
#ifndef UNWARP_EMULATION_FAULTS_HPP
#define UNWARP_EMULATION_FAULTS_HPP

#include <string>

#include "ranges.hpp"

namespace unwarp::emulation {

enum class Severity {
  warning,
  strict_error,  // A warning, unless the launch is strict.
  error,
  capacity,  // An error for which the program exits with 3: the kernel does not fit the device.
};

struct Rule {
  const char* code;
  Severity severity;
  const char* remedy;
};

// One breach of a rule.
struct Finding {
  std::string cause;
  std::string buffer = {};  // Its name, if it has one.
  Site site = 0;            // Where that is not the running call.
};

__attribute__((format(printf, 1, 2))) std::string text(const char* format, ...);

// The whole diagnostic, with no last newline. `party` says who broke the rule, and may be empty.
// If `site` is in one of our own headers, the line is that of its caller.
std::string render(const Rule& rule, bool is_error, const Finding& finding, Site site,
                   const std::string& party);

// True only the first time, in the whole process.
bool is_first_breach(const Rule& rule, Site site);

// Prints it, unless an earlier one had the same line and code.
void print_warning(const std::string& diagnostic);

[[noreturn]] void exit_with(const Rule& rule, const std::string& diagnostic);

// For host code. An error ends the process.
void report_on_host(const Rule& rule, const Finding& finding, Site site);

}  // namespace unwarp::emulation

#endif
