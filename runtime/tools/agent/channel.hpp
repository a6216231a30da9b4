// The agent's socket to unwarp, which decides everything and sends commands.
//
// A command is a line: a verb, three numbers and the size of the payload that follows. What the
// agent sends is a line of JSON, and then as many bytes as its "payload" says.
#ifndef UNWARP_TOOLS_CHANNEL_HPP
#define UNWARP_TOOLS_CHANNEL_HPP

#include <cstdint>
#include <string>

#include "../common/json.hpp"

namespace unwarp::tools {

struct Command {
  std::string verb;
  uint64_t numbers[3];
  std::string payload;
};

// False if unwarp did not start this program.
bool open_channel();

// False in a forked child too.
bool has_channel();

Command receive();
void send(const Json& message);
void send_text(const std::string& json);
void send_bytes(const void* bytes, size_t count);

// For a signal handler. The text ends with a newline.
void send_urgently(const char* line, size_t length);

}  // namespace unwarp::tools

#endif
