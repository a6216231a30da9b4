// Lets one launch run several times from the same inputs, and compares what the runs leave.
#ifndef UNWARP_TOOLS_SNAPSHOTS_HPP
#define UNWARP_TOOLS_SNAPSHOTS_HPP

#include <cstddef>
#include <memory>
#include <vector>

namespace unwarp::tools {

enum class Version { live, before, expected };

struct Range {
  char* start;
  size_t bytes;
};

// It holds at most two copies of the watched memory, however many launches there are.
class Snapshots {
 public:
  // Saves the ranges as they are now, and expects them to stay so.
  void watch(const std::vector<Range>& ranges);

  // Expects what is there now. Gives the ranges that differ from before, by their positions.
  std::vector<size_t> keep();

  // For each range that is not as expected: its position, and the offsets between which it differs.
  std::vector<std::vector<size_t>> differences() const;

  // Does nothing unless memory may have changed since it was last like that.
  void restore(Version version);
  void mark_changed() { live_is_ = Version::live; }

  const char* view(Version version, const char* address) const;

 private:
  struct Watched : Range {
    size_t offset;  // In each copy.
    bool has_changed;
  };

  const char* copy_of(const Watched& range, Version version) const;

  std::vector<Watched> ranges_;
  std::unique_ptr<char[]> before_, expected_;
  size_t capacity_ = 0;
  Version live_is_ = Version::live;
};

}  // namespace unwarp::tools

#endif
