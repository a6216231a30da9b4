#include "core.hpp"

#include <algorithm>

#include "unwarp/observer.h"

namespace unwarp::emulation {
namespace {

constexpr Rule endless_wait = {
    "endless-wait", Severity::error,
    "make sure that some core writes this value; a cluster that has not started cannot"};

}  // namespace

__thread Core* current_core = nullptr;

Core::Core(size_t local_bytes)
    : marks({stack().end() - local_bytes, local_bytes}), local(marks.memory()) {}

void Core::prepare(Team& team, void (*entry)()) {
  team_ = &team;
  costs = team.launch().costs;
  counts = {};
  // An abandoned run leaves these behind.
  transfers.complete(~0u, [&](const Transfer& transfer) {
    for (const Range side : {transfer.source, transfer.target})
      if (marks.memory().contains(side)) marks.end_copy(side);
  });
  locals.clear();
  watched_bytes = 0;
  marks.fence();
  paces_ = repeats_ = 0;
  context_.prepare(stack().data(), stack().bytes, entry);
}

void Core::poll(Range range) {
  uint64_t value = 0;
  std::memcpy(&value, range.data(), std::min(range.bytes, sizeof value));
  if (range.start != polled_address_ || value != polled_value_) {
    polled_address_ = range.start;
    polled_value_ = value;
    repeats_ = 0;
    note_progress();
    return pace();
  }
  if (++repeats_ % repeats_per_turn != 0) return;
  if (team_->is_spinning_in_vain())
    fail(endless_wait, {"this core keeps reading a value that nothing changes"});
  team_->yield(*this);
}

void Core::fail(const Rule& rule, const Finding& finding) {
  if (!launch().has_failed.exchange(true)) {
    const std::string diagnostic = render(rule, true, finding, site, party());
    if (!launch().raises) exit_with(rule, diagnostic);
    unwarp_report_failure(diagnostic.c_str());
  }
  team_->abandon(*this);
}

bool Core::is_error(const Rule& rule) const {
  return rule.severity >= (launch().is_strict ? Severity::strict_error : Severity::error);
}

bool Core::is_news(const Rule& rule) {
  // The core's own list keeps a breach in a hot loop away from the process's lock.
  const std::pair breach = {&rule, site};
  if (std::find(breaches_.begin(), breaches_.end(), breach) != breaches_.end()) return false;
  breaches_.push_back(breach);
  return is_first_breach(rule, site);
}

void Core::warn(const Rule& rule, const Finding& finding) const {
  print_warning(render(rule, false, finding, site, party()));
}

std::string Core::party() const { return text("kernel '%s', ", launch().name) + identity(); }

const Watched* Core::local_at(uintptr_t address) const {
  for (const Watched& object : locals)
    if (object.range.contains(address)) return &object;
  return nullptr;
}

int Core::begin_watch(const Watched& object) {
  const int token = static_cast<int>(locals.size());
  if (stack().contains(object.range.start) && !local_at(object.range.start)) {
    locals.push_back(object);
    watched_bytes += object.range.bytes;
  }
  watch(object);
  return token;
}

void Core::end_watch(int token) {
  for (; locals.size() > static_cast<size_t>(token); locals.pop_back()) {
    watched_bytes -= locals.back().range.bytes;
    unwatch(locals.back());
  }
}

}  // namespace unwarp::emulation
