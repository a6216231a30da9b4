#include "group.hpp"

#include <memory>
#include <utility>

#include "costs.hpp"
#include "dsp.hpp"
#include "errors.hpp"
#include "modules.hpp"

namespace unwarp::emulation::mt3000 {
namespace {

// Launches run one at a time, so all clusters use the same cores.
struct Hardware {
  std::unique_ptr<Dsp> cores[cores_per_cluster];
  Ordering ordering;
  uint64_t launches = 0;
};

Hardware& hardware() { return runtime::global<Hardware>(); }

struct TimePart {
  Resource resource;
  const char *name, *key;
};

#define UNWARP_PART(name) {Resource::name, #name, "modelled_" #name "_seconds"}
constexpr TimePart time_parts[] = {
    UNWARP_PART(scalar),        UNWARP_PART(vector),        UNWARP_PART(direct_ddr),
    UNWARP_PART(direct_gsm),    UNWARP_PART(dma),           UNWARP_PART(synchronisation),
    UNWARP_PART(ddr_bandwidth), UNWARP_PART(gsm_bandwidth), UNWARP_PART(launch)};
static_assert(std::size(time_parts) == static_cast<size_t>(Resource::count));

constexpr double nanosecond = 1e-9;

}  // namespace

Group::Group(const Order& order, Allocations& allocations)
    : order(order),
      allocations(allocations),
      ordering(hardware().ordering),
      number(++hardware().launches) {
  const unwarp_mt3000_kernel& kernel = *order.kernel;
  gsm = {{address_of(kernel.gsm_start), static_cast<size_t>(kernel.gsm_end - kernel.gsm_start)},
         Space::gsm};
  for (int id = 0; id < cores_per_cluster; ++id) {
    if (!(order.cores >> id & 1)) continue;
    std::unique_ptr<Dsp>& core = hardware().cores[id];
    if (!core) core = std::make_unique<Dsp>(id);
    core->enlist(*this, cores.size());
    cores.push_back(core.get());
  }
  name_arguments();
}

void Group::name_arguments() {
  const auto name = [&](uintptr_t address, const std::string& name) {
    Region* region = allocations.before(address);
    if (!region || address > region->range.end()) return;
    region->name = name;
    region->passed_to = number;
  };
  for (size_t place = order.words.size(); place-- > 0;)
    name(order.words[place], text("argument %zu", place + 1));
  for (const auto& [buffer, address] : order.description.buffers) name(address, buffer);
}

bool Group::run() {
  if (ordering.is_exhausted()) {
    allocations.forget_histories();
    ordering.restart();
  }
  ordering.meet_all();

  const Description& description = order.description;
  Launch launch;
  launch.name = description.name.c_str();
  launch.is_strict = description.is_strict;
  launch.raises = description.raises;
  if (are_counters_wanted())
    launch.costs = BlockCosts::of(reinterpret_cast<uintptr_t>(order.kernel->call));
  Team().run(launch, {cores.begin(), cores.end()});
  if (launch.has_failed) return false;
  if (are_counters_wanted()) count();
  return true;
}

Clock Group::drain(Clock latest) {
  const auto bound_by = [&](Resource bus, double time) {
    Clock drained = last_meeting_;
    drained.spend(bus, time);
    latest.join(drained);
  };
  bound_by(Resource::ddr_bandwidth, std::exchange(traffic.ddr_load, 0) / prices().ddr_gbps);
  bound_by(Resource::gsm_bandwidth, std::exchange(traffic.gsm_load, 0) / prices().gsm_gbps);
  return last_meeting_ = latest;
}

Region* Group::variables_at(uintptr_t address) {
  for (Region& region : variables_)
    if (region.range.contains(address)) return &region;
  const auto module = module_at(address);
  // A stray address may well lie in one of the host's libraries.
  if (!module || module->bias != module_at(address_of(order.kernel))->bias) return nullptr;
  return &variables_.emplace_back(Region{module->segment, Space::ddr, order.cluster});
}

void Group::count() {
  Counts counts;
  Tally tally;
  Clock clock;
  for (Dsp* core : cores) {
    clock.join(core->clock());
    counts.merge(core->counts);
    tally.merge(core->tally);
  }
  counts.peak_shared_bytes = gsm.range.bytes;
  clock = drain(clock);
  clock.spend(Resource::launch, prices().launch_ns);

  std::vector<DeviceCounter> others;
  const auto add = [&](const char* key, double value, bool is_peak = false) {
    others.push_back({key, value, is_peak});
  };
  add("cores", cores.size(), true);
  add("peak_sm_bytes", tally.peak_sm_bytes, true);
  add("peak_am_bytes", tally.peak_am_bytes, true);
  add("direct_ddr_accesses", tally.ddr_accesses);
  add("direct_gsm_accesses", tally.gsm_accesses);
  add("dma_ddr_bytes_read", traffic.ddr_bytes_read);
  add("dma_ddr_bytes_written", traffic.ddr_bytes_written);
  add("dma_gsm_bytes", traffic.gsm_bytes);
  add("vector_moves", tally.vector_moves);
  add("vector_math_calls", tally.vector_math_calls);
  add("barriers", tally.barriers);
  add("locks", tally.locks);
  for (const TimePart& part : time_parts)
    others.push_back({part.key, clock.spent_on(part.resource) * nanosecond, false, part.name});
  record_launch(order.description.name.c_str(), counts, others);
}

}  // namespace unwarp::emulation::mt3000
