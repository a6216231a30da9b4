#include "snapshots.hpp"

#include <algorithm>
#include <cstring>

namespace unwarp::tools {
namespace {

constexpr size_t step_bytes = 4096;

}  // namespace

void Snapshots::watch(const std::vector<Range>& ranges) {
  ranges_.clear();
  size_t total = 0;
  for (const Range& range : ranges) {
    ranges_.push_back({range, total, false});
    total += range.bytes;
  }
  if (total > capacity_) {
    before_.reset(), expected_.reset();
    before_.reset(new char[total]), expected_.reset(new char[total]);
    capacity_ = total;
  }
  for (const Watched& range : ranges_)
    std::memcpy(&before_[range.offset], range.start, range.bytes);
  live_is_ = Version::before;
}

std::vector<size_t> Snapshots::keep() {
  std::vector<size_t> changed;
  for (Watched& range : ranges_) {
    range.has_changed = std::memcmp(range.start, &before_[range.offset], range.bytes) != 0;
    if (!range.has_changed) continue;
    std::memcpy(&expected_[range.offset], range.start, range.bytes);
    changed.push_back(&range - ranges_.data());
  }
  live_is_ = Version::expected;
  return changed;
}

std::vector<std::vector<size_t>> Snapshots::differences() const {
  std::vector<std::vector<size_t>> found;
  for (const Watched& range : ranges_) {
    const char* expected = copy_of(range, Version::expected);
    size_t first = range.bytes, end = 0;
    for (size_t offset = 0; offset < range.bytes; offset += step_bytes) {
      const size_t bytes = std::min(step_bytes, range.bytes - offset);
      if (std::memcmp(range.start + offset, expected + offset, bytes) == 0) continue;
      first = std::min(first, offset);
      end = offset + bytes;
    }
    if (end) found.push_back({size_t(&range - ranges_.data()), first, end});
  }
  return found;
}

void Snapshots::restore(Version version) {
  if (version == Version::live || version == live_is_) return;
  for (const Watched& range : ranges_) {
    const char* saved = copy_of(range, version);
    if (live_is_ != Version::live && !range.has_changed) continue;
    // Writing only what differs spares memory that is read-only, or that the host is using.
    for (size_t offset = 0; offset < range.bytes; offset += step_bytes) {
      const size_t bytes = std::min(step_bytes, range.bytes - offset);
      if (std::memcmp(range.start + offset, saved + offset, bytes) != 0)
        std::memcpy(range.start + offset, saved + offset, bytes);
    }
  }
  live_is_ = version;
}

const char* Snapshots::view(Version version, const char* address) const {
  if (version == Version::live) return address;
  for (const Watched& range : ranges_)
    if (address >= range.start && address < range.start + range.bytes)
      return copy_of(range, version) + (address - range.start);
  return address;
}

const char* Snapshots::copy_of(const Watched& range, Version version) const {
  return &(version == Version::expected && range.has_changed ? expected_ : before_)[range.offset];
}

}  // namespace unwarp::tools
