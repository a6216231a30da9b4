#include "chip.hpp"

#include <cstdlib>

#include "costs.hpp"
#include "errors.hpp"
#include "rules.hpp"

namespace unwarp::emulation::mt3000 {
namespace {

Chip& started_chip() {
  if (current_core) runtime::fatal("a kernel called a function that only the MT-3000's host has");
  static Chip& chip = []() -> Chip& {
    prices();
    start_counters("mt3000");
    // Registered after the counters' own handler, so that it runs before that one.
    std::atexit([] { HostCall(0).chip.finish_all(); });
    return runtime::global<Chip>();
  }();
  return chip;
}

}  // namespace

void Chip::finish(Reservation& group) {
  if (!group.pending) return;
  programs.lend_gsm(*group.pending->kernel, group.cluster);
  group.has_failed = !Group(*group.pending, allocations).run();
  group.pending.reset();
}

void Chip::finish_all() {
  for (auto& [id, group] : groups) finish(group);
}

HostCall::HostCall(Site site) : chip(started_chip()), site(site), lock_(chip.mutex) {}

Cluster& HostCall::cluster(int number) {
  if (number < 0 || number >= cluster_count)
    fail(rules::bad_id,
         text("there is no cluster %d: they run from 0 to %d", number, cluster_count - 1));
  return chip.clusters[number];
}

Reservation& HostCall::group(int id) {
  const auto found = chip.groups.find(id);
  if (found == chip.groups.end())
    fail(rules::bad_id, text("there is no group %d among the live ones", id));
  return found->second;
}

void HostCall::fail(const Rule& rule, const std::string& cause) {
  exit_with(rule, render(rule, true, {cause}, site, {}));
}

}  // namespace unwarp::emulation::mt3000
