// A core's view of memory: where an address lies, and whether it may be used so.
#include "costs.hpp"
#include "dsp.hpp"
#include "hthread_host.h"
#include "rules.hpp"

namespace unwarp::emulation::mt3000 {
namespace {

// A history takes eight times its region's size.
constexpr size_t largest_traced_bytes = 64 << 20;
// This machine's instructions need it of a vector that is not moved by vec_ld or vec_st.
constexpr size_t host_vector_alignment = 16;

bool is_poison(Range range) {
  return std::all_of(range.data(), range.data() + range.bytes,
                     [](char byte) { return byte == poison_byte; });
}

bool writes(Use use) { return use != Use::read && use != Use::copy_from; }

}  // namespace

Place Dsp::locate(uintptr_t address) {
  if (am_.arena().contains(address)) return locate_in(Space::am, address);
  if (sm_.arena().contains(address)) return locate_in(Space::sm, address);
  if (stack().contains(address)) {
    const Watched* object = local_at(address);
    return object ? Place{Space::sm, object->range, object->name} : Place{Space::stack, stack()};
  }
  if (group_->gsm.range.contains(address)) return locate_in(group_->gsm, address);
  for (Region* region : recent_regions_)
    if (region && region->range.contains(address)) return locate_in(*region, address);

  Region* region = group_->allocations.near(address);
  if (!region) region = group_->variables_at(address);
  if (!region) reject_address(address);
  if (region->cluster != group_->order.cluster)
    fail(rules::foreign_memory, {text("this memory belongs to cluster %d", region->cluster)});
  if (region->mode && region->passed_to != group_->number) {
    region->name.clear();
    advise(rules::fetched_pointer,
           [] { return Finding{"this allocation is not among the kernel's arguments"}; });
  }
  recent_regions_[next_recent_++ % recent_regions_.size()] = region;
  return locate_in(*region, address);
}

Place Dsp::locate_in(Space space, uintptr_t address) {
  const Heap::Block* block = heap(space).before(address);
  if (!block || address >= block->range.end() + vector_bytes)
    fail(rules::out_of_bounds, {text("this address is in no live block of %s", name_of(space))});
  return {space, block->range};
}

Place Dsp::locate_in(Region& region, uintptr_t address) {
  for (const Watched& object : group_->watched)
    if (object.range.contains(address)) return {region.space, object.range, object.name, &region};
  return {region.space, region.range, region.name.c_str(), &region};
}

void Dsp::reject_address(uintptr_t address) {
  for (const Dsp* other : group_->cores)
    for (const Range memory : {other->am_.arena(), other->sm_.arena(), other->stack()})
      if (memory.contains(address))
        fail(rules::foreign_memory,
             {text("this is the local memory of thread %d", other->thread_)});
  if (address < am_bytes) fail(rules::invalid_address, {"this uses a null pointer"});
  fail(rules::invalid_address, {"this address is in no memory that the device can reach"});
}

void Dsp::require_inside(const Place& place, Range range, const char* what) {
  if (place.object.contains(range)) return;
  fail(rules::out_of_bounds,
       {text("this %s covers %zu bytes at offset %td of %zu bytes in %s", what, range.bytes,
             static_cast<ptrdiff_t>(range.start - place.object.start), place.object.bytes,
             name_of(place.space)),
        place.name});
}

void Dsp::check(const Access& access) {
  const Range range = access.range;
  const Place place = locate(range.start);
  uint64_t& scalars = access.is_write ? counts.scalar_stores : counts.scalar_loads;
  if (range.bytes == vector_bytes && (place.space == Space::am || place.space == Space::stack)) {
    --scalars;
    if (place.space == Space::am && range.start % host_vector_alignment != 0)
      fail(rules::misaligned_vector,
           {"the emulator follows an lvector pointer only at a multiple of 16 bytes"});
    return access_vector(range.start, access.is_write);
  }
  if (place.space == Space::am) fail(rules::scalar_in_am, {"the scalar unit cannot reach AM"});
  if (range.bytes ==
      vector_bytes)  // The compiler tells only the size, which a struct may have too.
    advise(rules::maybe_vector_outside_am, [&] {
      return Finding{text("this moves a vector's 128 bytes in %s", name_of(place.space)),
                     place.name};
    });
  // The hooks count a block as one access, or as none if it may be an XPU's vector.
  if (range.bytes > word_bytes) scalars += (range.bytes - 1) / word_bytes + (range.bytes == 64);
  check_scalar(access, place);
}

void Dsp::check_scalar(const Access& access, const Place& place) {
  const Range range = access.range;
  note_stack_depth();
  require_inside(place, range, access.is_write ? "write" : "read");
  dma.require_settled(range, access.is_write, place.name);
  if (!place.region) {
    if (!access.is_write && place.space == Space::sm) check_written(place, range);
    return;
  }

  const size_t words = round_up(range.bytes, word_bytes) / word_bytes;
  if (place.space == Space::gsm) {
    tally.gsm_accesses += words;
    clock_.spend(Resource::direct_gsm, words * prices().gsm_access_ns);
  } else {
    tally.ddr_accesses += words;
    const double crowding = 1 + prices().ddr_contention * (group_->cores.size() - 1);
    clock_.spend(Resource::direct_ddr, words * prices().ddr_access_ns * crowding);
  }

  if (!access.synchronises) return share(place, range, access.is_write ? Use::write : Use::read);
  if (access.is_write)
    note_progress();
  else
    poll(range);
  group_->ordering.synchronise(id);
}

void Dsp::access_vector(uintptr_t address, bool is_write) {
  ++(is_write ? counts.vector_stores : counts.vector_loads);
  Place place = locate(address);
  if (place.space != Space::am && place.space != Space::stack)
    fail(rules::vector_outside_am,
         {text("the vector unit cannot reach %s", name_of(place.space)), place.name});
  if (address % word_bytes != 0)
    fail(rules::misaligned_vector, {"this address is no multiple of 8"});
  // A last vector may overhang the data. A store must still keep out of the next block.
  const Range range = {address, vector_bytes}, data = place.object;
  if (is_write || data.contains(address))
    place.object.bytes = round_up(data.bytes, vector_bytes) + (is_write ? 0 : vector_bytes);
  require_inside(place, range, is_write ? "vector store" : "vector load");
  dma.require_settled(range, is_write, place.name);
  if (!is_write) check_written(place, range);
}

// New blocks are poisoned, and data seldom looks the same for four bytes or more.
void Dsp::check_written(const Place& place, Range range) {
  if (range.bytes >= sizeof(float) && is_poison(range))
    advise(rules::uninitialised, [&] {
      return Finding{text("this reads %s that nothing has written", name_of(place.space)),
                     place.name};
    });
}

void Dsp::share(const Place& place, Range range, Use use) {
  Region& region = *place.region;
  const bool is_write = writes(use);
  if ((region.mode & HT_MEM_RW) == (is_write ? HT_MEM_RO : HT_MEM_WO))
    report(rules::mode_misuse, [&] {
      return Finding{is_write ? "this writes HT_MEM_RO memory" : "this reads HT_MEM_WO memory",
                     place.name};
    });
  if (group_->cores.size() == 1 || region.range.bytes > largest_traced_bytes) return;

  const bool is_tolerant = group_->order.description.tolerates_races;
  if (is_tolerant && !is_write) return;
  History& history = region.history;
  history.reserve(region.range.bytes);
  const Range offsets = {range.start - region.range.start, range.bytes};
  const auto conflict = is_write ? history.write(offsets, id, group_->ordering)
                                 : history.read(offsets, id, group_->ordering);
  if (!conflict || use == Use::copy_same || (is_tolerant && use != Use::copy_to)) return;
  report(rules::data_race, [&] {
    return Finding{text("this %s %s that core %u %s, with nothing to order the two",
                        is_write ? "writes" : "reads", name_of(region.space), conflict->core,
                        conflict->was_write ? "writes" : "reads"),
                   place.name};
  });
}

}  // namespace unwarp::emulation::mt3000
