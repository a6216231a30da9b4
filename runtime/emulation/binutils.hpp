// Asking addr2line and objdump about the running program.
#ifndef UNWARP_EMULATION_BINUTILS_HPP
#define UNWARP_EMULATION_BINUTILS_HPP

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace unwarp::emulation {

// Runs a program from PATH and passes on each line of its output. False if it cannot be started.
bool for_each_output_line(const std::vector<std::string>& command,
                          const std::function<void(std::string_view)>& take);

}  // namespace unwarp::emulation

#endif
