#include "findings.hpp"

#include <array>
#include <mutex>

#include "errors.hpp"

namespace unwarp::tools {
namespace {

// A faulty kernel asks at each access, so this takes no lock.
using Facts = std::array<std::atomic<uint64_t>, 1 << 16>;

uint64_t key_of(Fact fact, uintptr_t site, uintptr_t other_site) {
  const auto mix = [](uint64_t bits) { return (bits ^ bits >> 29) * 0x9e3779b97f4a7c15; };
  return mix(mix(mix(site_tag(site)) + site_tag(other_site)) + static_cast<uint64_t>(fact)) | 1;
}

// The key's entry, or the empty one where it belongs. Null if the table is full.
std::atomic<uint64_t>* entry_for(uint64_t key) {
  Facts& facts = runtime::global<Facts>();
  for (size_t probe = 0; probe < 256; ++probe) {
    std::atomic<uint64_t>& entry = facts[((key >> 48) + probe) % facts.size()];
    if (const uint64_t held = entry; held == key || !held) return &entry;
  }
  return nullptr;
}

struct HeldFindings {
  struct Held {
    Json finding;
    uintptr_t site;
    Fact fact;
    bool stands_if_known;
  };

  std::mutex mutex;
  std::vector<Held> all;
};

}  // namespace

bool learn(Fact fact, uintptr_t site, uintptr_t other_site) {
  const uint64_t key = key_of(fact, site, other_site);
  while (std::atomic<uint64_t>* entry = entry_for(key)) {
    if (*entry == key) break;
    if (uint64_t empty = 0; entry->compare_exchange_strong(empty, key)) return true;
  }
  return false;
}

bool is_known(Fact fact, uintptr_t site) {
  const uint64_t key = key_of(fact, site, 0);
  const std::atomic<uint64_t>* entry = entry_for(key);
  return entry && *entry == key;
}

void hold(const Json& finding, uintptr_t site, Fact fact, bool stands_if_known) {
  HeldFindings& held = runtime::global<HeldFindings>();
  std::lock_guard lock(held.mutex);
  held.all.push_back({finding, site, fact, stands_if_known});
}

void report_held_findings() {
  HeldFindings& held = runtime::global<HeldFindings>();
  std::lock_guard lock(held.mutex);
  for (const auto& each : std::exchange(held.all, {}))
    if (is_known(each.fact, each.site) == each.stands_if_known) report(each.finding);
}

Json describe_buffer(uintptr_t start, size_t bytes, Space space, const char* name) {
  static const char* const spaces[] = {"unchecked", "local", "shared",   "dynamic-shared",
                                       "global",    "heap",  "variable", "global"};
  Json buffer;
  buffer.add("space", spaces[static_cast<int>(space)]).add("name", name);
  return buffer.add("start", start).add("bytes", bytes);
}

Json access_finding(const char* code, const char* cause, const Access& access) {
  Json found = finding(code, cause, access.site);
  found.add("access", access.is_read() ? "read" : access.is_write() ? "write" : "atomic");
  return found.add("address", access.address).add("bytes", access.bytes);
}

Json access_finding(const char* code, const char* cause, const Access& access,
                    const Buffer& buffer) {
  return access_finding(code, cause, access)
      .add("buffer", describe_buffer(buffer.start, buffer.bytes, buffer.space, buffer.name));
}

}  // namespace unwarp::tools
