#include "races.hpp"

#include "errors.hpp"

namespace unwarp::tools {
namespace {

// Room for 128 MB of global memory, in 776 MB, and for 2 MB of shared memory.
constexpr size_t global_pages = 1 << 19, shared_pages = 1 << 13;

constexpr size_t most_pending_stores = 64;

struct GlobalHistory : History {
  GlobalHistory() : History(global_pages) {}
};

Json race(const char* cause, const Buffer& buffer, const Access& access, Record other) {
  const std::optional<uint64_t> block = Ordering::block_of(other);
  Json earlier = party(block.value_or(0), other.thread(), other.site());
  earlier.add("is_block_known", block.has_value());
  const bool is_atomic = other.kind() == Kind::atomic;
  earlier.add("access", is_atomic ? "atomic" : other.is_write() ? "write" : "read");
  return access_finding("race", cause, access, buffer).add("other", earlier);
}

}  // namespace

void RaceChecker::prepare() { runtime::global<GlobalHistory>().start_run(); }

RaceChecker::RaceChecker(const Ordering& ordering)
    : ordering_(ordering), shared_(shared_pages), global_(runtime::global<GlobalHistory>()) {}

bool RaceChecker::conflicts(Record other, const Event& event) const {
  const Record own = event.record;
  const bool has_atomic = own.kind() == Kind::atomic || other.kind() == Kind::atomic;
  if (has_atomic ? !own.is_plain() && !other.is_plain() : !own.is_write() && !other.is_write())
    return false;
  return !ordering_.is_plainly_before(other, event.buffer.is_shared()) &&
         !ordering_.is_released(other) && !ordering_.is_out_of_time();
}

void RaceChecker::check_cell(Cell& cell, const Event& whole, uintptr_t address, size_t bytes) {
  const bool is_shared = whole.buffer.is_shared();
  Event event = whole;
  if (event.access.bytes > 16) event.access.address = address, event.access.bytes = bytes;
  const Record own = event.record;

  // The thread that made the last atomic comes after all the others, and may reset the counter.
  const bool resets = own.is_write() && cell.second.kind() == Kind::atomic &&
                      ordering_.is_plainly_before(cell.second, is_shared) &&
                      !ordering_.is_before_barrier(cell.second, is_shared);
  Record read = {};
  for (const Record other : {cell.first, cell.second}) {
    if ((resets && other.kind() == Kind::atomic) || !conflicts(other, event)) continue;
    if (own.is_plain_write() && other.is_plain_read())
      read = other;
    else
      judge(event, other);
  }

  const bool meets_write = conflicts(cell.write, event);
  const bool may_repeat = meets_write && own.is_plain_write() && cell.write.is_plain_write();
  if (read && !(may_repeat && site_tag(cell.write.site()) == site_tag(own.site())))
    judge(event, std::exchange(read, {}));
  if (!may_repeat) {
    if (meets_write) judge(event, cell.write);
  } else if (stores_.size() < most_pending_stores) {
    event.access.address = address, event.access.bytes = bytes;
    stores_.push_back({event, cell.write, read, 0});
    std::memcpy(&stores_.back().old, reinterpret_cast<void*>(address), bytes);
    has_waited_ = false;
  }
  keep(cell, may_repeat ? own.as(Kind::repeated_write) : own, is_shared);
}

void RaceChecker::keep(Cell& cell, Record own, bool is_shared) const {
  if (own.is_plain_write()) return void(cell = {own, {}, {}});
  if (cell.second.kind() == Kind::crowded_read) cell.second = cell.second.as(Kind::read);
  if (own.is_write()) return void(cell.write = own);
  const auto is_spent = [&](Record other) {
    return ordering_.is_before_barrier(other, is_shared) ||
           (other.kind() == own.kind() && ordering_.is_plainly_before(other, is_shared));
  };
  if (own.kind() == Kind::atomic) {
    if (is_spent(cell.first) && !is_spent(cell.second)) cell.first = cell.second;
    cell.second = own;
  } else if (is_spent(cell.first)) {
    cell.first = own;
  } else if (is_spent(cell.second) || cell.first.kind() != own.kind()) {
    cell.second = own;
  } else if (cell.second.kind() == own.kind()) {
    keep_read(cell, own, is_shared);
  }
}

void RaceChecker::judge(const Event& event, Record other) const {
  const Record own = event.record;
  const auto finding = [&](const char* cause) {
    return race(cause, event.buffer, event.access, other);
  };
  const auto is_new = [&](Fact fact) { return learn(fact, own.site(), other.site()); };
  if (own.kind() == Kind::atomic || other.kind() == Kind::atomic) {
    const Record plain = own.is_plain() ? own : other;
    if (!is_new(Fact::race)) return;
    if (own.is_write()) learn(Fact::comes_too_early, other.site());
    if (plain.is_write()) return report(finding("atomic"));
    hold(finding("atomic"), plain.site(), Fact::seeds_swap, false);
  } else if ((own.is_volatile() || other.is_volatile()) && ordering_.is_in_warp(other)) {
    const bool is_flag = own.is_volatile() && other.is_volatile() && ordering_.has_fenced_lately();
    if (!is_flag && learn(Fact::lockstep)) report(finding("lockstep"));
  } else if (own.is_volatile() && other.is_volatile()) {
    judge_volatile(event, other);
  } else if (other.kind() == Kind::repeated_write && !own.is_write() &&
             !ordering_.is_in_block(other)) {
    // Blocks may each store the same value, and then use it.
  } else if (is_new(Fact::race)) {
    if (!other.is_write()) learn(Fact::comes_too_early, other.site());
    report(finding("unordered"));
  }
}

// Warps may signal each other through `volatile`. They cannot compute with each other's results.
void RaceChecker::judge_volatile(const Event& event, Record other) const {
  const Record own = event.record;
  const auto is_signal = [](Record record) { return record.kind() == Kind::volatile_write; };
  if (event.may_have_waited || is_signal(own) || is_signal(other)) return;
  if (!learn(Fact::race, own.site(), other.site())) return;
  const Json finding = race("volatile", event.buffer, event.access, other);
  if (own.is_write() && other.is_write()) return report(finding);
  hold(finding, (own.is_write() ? other : own).site(), Fact::feeds_volatile_write, true);
}

void RaceChecker::judge_stores() {
  const auto differs = [](const Store& store) {
    const Access& access = store.event.access;
    return std::memcmp(&store.old, reinterpret_cast<void*>(access.address), access.bytes) != 0;
  };
  const auto changed = std::find_if(stores_.begin(), stores_.end(), differs);
  const Store& store = changed == stores_.end() ? stores_.front() : *changed;
  const Event& event = store.event;
  if (changed != stores_.end()) {
    judge(event, store.other);
    if (store.read) judge(event, store.read);
  } else if (learn(Fact::same_value, event.access.site, store.other.site())) {
    report(race("same-value", event.buffer, event.access, store.other));
  }
  stores_.clear();
}

}  // namespace unwarp::tools
