// How far a thread has got, in a form that tells which of two lanes is behind.
//
// Code is laid out in the order of its source, so the lane at the lower address is behind, unless
// the other is yet to finish an earlier turn of a loop. A position is the list of the calls and
// repeated loops that the thread is in, and positions compare as words do in a dictionary.
#ifndef UNWARP_TOOLS_POSITION_HPP
#define UNWARP_TOOLS_POSITION_HPP

#include <cstdint>
#include <utility>
#include <vector>

namespace unwarp::tools {

class Position {
 public:
  void reset() { marks_.assign(1, {0, 0}); }

  void enter_basic_block(uintptr_t address) {
    const uintptr_t previous = marks_.back().first, next = 2 * address;
    marks_.back() = {next, 0};
    if (next > previous) {
      while (is_in_loop() && enclosing().first < next) leave_loop();
    } else if (is_in_loop() && enclosing().first == previous + 1) {
      ++enclosing().second;
    } else {
      marks_.back() = {previous + 1, 1};
      marks_.emplace_back(next, 0);
    }
  }

  // At an access or a call in the current basic block.
  void reach(uintptr_t address) { marks_.back().second = address; }

  uintptr_t basic_block() const { return marks_.back().first / 2; }

  void enter_function(uintptr_t call) {
    reach(call);
    marks_.emplace_back(0, 0);
  }

  void leave_function() {
    while (is_in_loop()) leave_loop();
    if (marks_.size() > 1) marks_.pop_back();
  }

  bool operator<(const Position& other) const { return marks_ < other.marks_; }
  bool operator==(const Position& other) const { return marks_ == other.marks_; }

 private:
  // A place is twice its basic block's address, and then its own. A loop sorts just after its last
  // basic block: it is the odd number that follows, and then how often it has been repeated.
  using Mark = std::pair<uintptr_t, uintptr_t>;

  Mark& enclosing() { return marks_.end()[-2]; }
  bool is_in_loop() { return marks_.size() > 1 && enclosing().first % 2; }
  void leave_loop() { marks_.erase(marks_.end() - 2); }

  std::vector<Mark> marks_;
};

}  // namespace unwarp::tools

#endif
