#include "channel.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cinttypes>
#include <cstdlib>
#include <mutex>

namespace unwarp::tools {
namespace {

constexpr const char* socket_variable = "UNWARP_AGENT_SOCKET";
constexpr size_t command_bytes = 128;  // Commands are padded, so that each takes one read.

int channel = -1;
std::mutex sending;

[[noreturn]] void lose_channel() {
  std::fputs("unwarp: error: the program has lost its connection to unwarp\n", stderr);
  std::_Exit(1);
}

void write_all(const void* bytes, size_t count) {
  for (auto* next = static_cast<const char*>(bytes); count;) {
    const ssize_t written = ::send(channel, next, count, MSG_NOSIGNAL);
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) lose_channel();
    next += written, count -= written;
  }
}

void read_all(char* next, size_t count) {
  while (count) {
    const ssize_t got = read(channel, next, count);
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) lose_channel();
    next += got, count -= got;
  }
}

}  // namespace

bool open_channel() {
  const char* number = std::getenv(socket_variable);
  if (!number) return false;
  channel = std::atoi(number);
  unsetenv(socket_variable);
  fcntl(channel, F_SETFD, FD_CLOEXEC);
  pthread_atfork(nullptr, nullptr, [] { close(channel), channel = -1; });
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  return true;
}

bool has_channel() { return channel >= 0; }

Command receive() {
  char line[command_bytes + 1] = {}, verb[32];
  read_all(line, command_bytes);
  Command command;
  uint64_t* numbers = command.numbers;
  size_t payload_bytes;
  if (std::sscanf(line, "%31s %" SCNu64 " %" SCNu64 " %" SCNu64 " %zu", verb, numbers, numbers + 1,
                  numbers + 2, &payload_bytes) != 5)
    lose_channel();
  command.verb = verb;
  command.payload.resize(payload_bytes);
  read_all(command.payload.data(), payload_bytes);
  return command;
}

void send(const Json& message) { send_text(message.text()); }

void send_text(const std::string& json) {
  const std::string line = json + '\n';
  std::lock_guard lock(sending);
  write_all(line.data(), line.size());
}

void send_bytes(const void* bytes, size_t count) {
  const std::string line = Json().add("payload", count).text() + '\n';
  std::lock_guard lock(sending);
  write_all(line.data(), line.size());
  write_all(bytes, count);
}

void send_urgently(const char* line, size_t length) {
  // The interrupted code may be what holds the lock.
  for (int tries = 0; tries < 100; ++tries, usleep(10000)) {
    if (!sending.try_lock()) continue;
    write_all(line, length);
    return sending.unlock();
  }
}

}  // namespace unwarp::tools
