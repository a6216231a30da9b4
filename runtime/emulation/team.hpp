// Cores that take turns on one OS thread. Each runs until it returns, waits or spins.
#ifndef UNWARP_EMULATION_TEAM_HPP
#define UNWARP_EMULATION_TEAM_HPP

#include <chrono>
#include <cstdint>
#include <vector>

#include "context.hpp"

namespace unwarp::emulation {

class Core;
struct Launch;

class Team {
 public:
  // Until all have returned, or the launch has failed. They start in the order given.
  void run(Launch& launch, const std::vector<Core*>& cores);

  Launch& launch() const { return *launch_; }

 private:
  friend class Core;

  static void enter();
  void note_progress() { stalls_ = idle_turns_ = 0; }
  void yield(Core& core);
  bool stall(Core& core);
  bool is_spinning_in_vain();
  void pass_turn(Core& core);
  [[noreturn]] void retire(Core& core);
  [[noreturn]] void abandon(Core& core);

  runtime::Context host_;
  Launch* launch_ = nullptr;
  size_t running_ = 0;
  size_t stalls_ = 0;        // Turns in a row in which a waiting core could not go on.
  uint64_t idle_turns_ = 0;  // Turns that spinning cores gave up since anything happened.
  std::chrono::steady_clock::time_point idle_since_;
};

}  // namespace unwarp::emulation

#endif
