#include "binutils.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

namespace unwarp::emulation {
namespace {

// Gives the child's id, or 0.
pid_t start(const std::vector<std::string>& command, int output) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error ? 0 : child;
}

}  // namespace

bool for_each_output_line(const std::vector<std::string>& command,
                          const std::function<void(std::string_view)>& take) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return false;
  const pid_t child = start(command, ends[1]);
  close(ends[1]);
  FILE* output = fdopen(ends[0], "r");
  char* line = nullptr;
  size_t capacity = 0;
  for (ssize_t length; (length = getline(&line, &capacity, output)) > 0;)
    take({line, static_cast<size_t>(length - (line[length - 1] == '\n'))});
  std::free(line);
  std::fclose(output);
  while (child && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  return child != 0;
}

}  // namespace unwarp::emulation
