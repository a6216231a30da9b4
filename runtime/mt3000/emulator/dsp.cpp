// A core's life, its allocators and its clock. accesses.cpp has its view of memory.
#include "dsp.hpp"

#include <cfenv>

#include "costs.hpp"
#include "errors.hpp"
#include "rules.hpp"

namespace unwarp::emulation::mt3000 {
namespace {

constexpr size_t sm_unit_bytes = 32, most_sm_blocks = 32, most_am_blocks = 64;
// The emulator's own frames, above a kernel's and below them.
constexpr size_t frame_allowance = 2 << 10;

const char* allocator_of(Space space) {
  return space == Space::am ? "vector_malloc" : "scalar_malloc";
}

}  // namespace

void Tally::merge(const Tally& other) {
  ddr_accesses += other.ddr_accesses;
  gsm_accesses += other.gsm_accesses;
  vector_moves += other.vector_moves;
  vector_math_calls += other.vector_math_calls;
  barriers += other.barriers;
  locks += other.locks;
  peak_sm_bytes = std::max(peak_sm_bytes, other.peak_sm_bytes);
  peak_am_bytes = std::max(peak_am_bytes, other.peak_am_bytes);
}

Dsp& calling_core(Site site) {
  if (!current_core)
    runtime::fatal("host code called a function that only the MT-3000's cores have");
  Dsp& core = static_cast<Dsp&>(*current_core);
  core.site = site;
  core.note_stack_depth();
  return core;
}

Dsp::Dsp(int id)
    : Core(sm_bytes),
      id(id),
      sm_(usable_sm_bytes, sm_unit_bytes, most_sm_blocks),
      am_(am_bytes, vector_bytes, most_am_blocks) {}

void Dsp::enlist(Group& group, int thread) {
  group_ = &group;
  thread_ = thread;
  local = marks.memory();
  dma.reset();
  sm_.clear();
  am_.clear();
  poison({address_of(&svr), sizeof svr});
  tally = {};
  first_profiled_cycle = 0;
  forget_regions();
  is_waiting = false;
  deepest_sm_bytes_ = 0;
  clock_ = {};
  scalar_cycles_ = vector_cycles_ = 0;
}

std::string Dsp::identity() const {
  return text("cluster %d, thread %d", group_->order.cluster, thread_);
}

void Dsp::run() {
  const Order& order = group_->order;
  std::feclearexcept(FE_UNDERFLOW);
  order.kernel->call(order.words.data() + order.kernel->parameter_count);
  site = order.site;
  check_return();
  is_waiting = true;
}

void Dsp::check_return() {
  if (std::fetestexcept(FE_UNDERFLOW))
    advise(rules::subnormal,
           [] { return Finding{"a result underflowed, and the device has no subnormal numbers"}; });
  if (!transfers.empty()) {
    const Transfer& first = transfers.pending().front();
    report(rules::unwaited, [&] {
      return Finding{
          text("the kernel returned with this %s in flight", first.call), {}, first.site};
    });
    dma.wait_for_all();
  }
  for (const Space space : {Space::sm, Space::am})
    if (const auto& blocks = heap(space).blocks(); !blocks.empty())
      report(rules::leaked_block, [&] {
        return Finding{text("the kernel never frees this block of %s", name_of(space)),
                       {},
                       blocks.front().site};
      });
  for (unsigned lock = 0; lock < lock_count; ++lock)
    if (group_->locks[lock].holders >> id & 1)
      fail(rules::bad_unlock, {text("the kernel returned while it held lock %u", lock)});

  count_operators();
  // Vectors make this machine's frames much larger than the scalar stack of the device.
  const bool has_used_vectors = counts.vector_operations || counts.vector_loads ||
                                counts.vector_stores || tally.vector_moves || tally.peak_am_bytes;
  if (!has_used_vectors && deepest_sm_bytes_ > sm_bytes + frame_allowance)
    fail(rules::sm_exceeded,
         {text("the stack and the blocks take about %zu bytes of SM, which has %zu",
               deepest_sm_bytes_, sm_bytes)});
}

void Dsp::note_stack_depth() {
  const size_t depth = stack().end() - address_of(__builtin_frame_address(0));
  deepest_sm_bytes_ = std::max(deepest_sm_bytes_, depth + sm_.used_bytes());
}

void Dsp::note_usage() {
  const uint64_t in_sm = sm_.used_bytes() + watched_bytes, in_am = am_.used_bytes();
  tally.peak_sm_bytes = std::max(tally.peak_sm_bytes, in_sm);
  tally.peak_am_bytes = std::max(tally.peak_am_bytes, in_am);
  counts.peak_local_bytes = std::max(counts.peak_local_bytes, in_sm + in_am);
}

void Dsp::watch(const Watched& object) {
  if (!stack().contains(object.range.start)) {
    const auto is_same = [&](const Watched& known) {
      return known.range.start == object.range.start;
    };
    if (std::none_of(group_->watched.begin(), group_->watched.end(), is_same))
      group_->watched.push_back(object);
    return;
  }
  if (watched_bytes > sm_.free_bytes())
    fail(rules::sm_exceeded,
         {text("with '%s', arrays and blocks take %zu bytes of SM, and %zu are usable", object.name,
               watched_bytes + sm_.used_bytes(), usable_sm_bytes),
          object.name});
  note_usage();
}

size_t Dsp::free_bytes(Space space) const {
  return space == Space::am ? am_.free_bytes() : sm_.free_bytes() - watched_bytes;
}

void* Dsp::allocate(Space space, size_t bytes) {
  clock_.spend(Resource::scalar, prices().allocation_ns);
  void* block = heap(space).allocate(bytes, space == Space::sm ? watched_bytes : 0, site);
  if (!block)
    report(launch().is_strict ? rules::allocation_refused : rules::allocation_failed, [&] {
      const std::string cause = text("%s gives NULL for %zu bytes: ", allocator_of(space), bytes);
      if (heap(space).has_all_blocks())
        return Finding{cause + text("it has %zu live blocks", heap(space).blocks().size())};
      return Finding{cause + text("%s has %zu free", name_of(space), free_bytes(space))};
    });
  note_usage();
  note_stack_depth();
  return block;
}

void Dsp::release(Space space, void* start) {
  if (!start) return;
  clock_.spend(Resource::scalar, prices().allocation_ns);
  const Heap::Block* block = heap(space).before(address_of(start));
  if (block && block->range.data() == start) dma.require_settled(block->range, true, "");
  if (!heap(space).release(start))
    fail(rules::bad_free, {text("this is no live block from this core's %s", allocator_of(space))});
}

unsigned Dsp::in_range(const char* what, long id, unsigned count) {
  if (id < 0 || id >= count)
    fail(rules::bad_id, {text("there is no %s %ld: they run from 0 to %u", what, id, count - 1)});
  return id;
}

// Operators on vectors reach the counters as this machine's instructions, several for each.
void Dsp::count_operators() {
  constexpr size_t pieces = vector_bytes / 16;
  const auto take_whole = [&](uint64_t& instructions, size_t float_lanes) {
    counts.vector_operations += instructions / pieces;
    counts.vector_lanes += instructions / pieces * float_lanes;
    instructions %= pieces;
  };
  take_whole(counts.packed_floats, vector_bytes / sizeof(float));
  take_whole(counts.packed_doubles, vector_bytes / sizeof(double));
  take_whole(counts.packed_integers, 0);
}

// The two units can work at once, but compiled code mostly waits for latencies, so the costs add.
Clock& Dsp::clock() {
  count_operators();
  const Costs& costs = prices();
  const uint64_t sm_accesses =
      counts.scalar_loads + counts.scalar_stores - tally.ddr_accesses - tally.gsm_accesses;
  const double scalar = counts.scalar_integer_operations * costs.integer_cycles +
                        counts.scalar_float_operations * costs.float_cycles +
                        counts.divisions * costs.division_cycles +
                        counts.math_calls * costs.math_cycles + sm_accesses * costs.sm_cycles;
  const double vector = counts.vector_operations * costs.vector_cycles +
                        (counts.vector_loads + counts.vector_stores) * costs.am_cycles +
                        tally.vector_moves * costs.vector_move_cycles +
                        tally.vector_math_calls * costs.vector_math_cycles;
  clock_.spend(Resource::scalar, (scalar - scalar_cycles_) / costs.clock_ghz);
  clock_.spend(Resource::vector, (vector - vector_cycles_) / costs.clock_ghz);
  scalar_cycles_ = scalar;
  vector_cycles_ = vector;
  return clock_;
}

}  // namespace unwarp::emulation::mt3000
