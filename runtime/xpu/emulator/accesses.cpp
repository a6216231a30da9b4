// The loads and stores that device code makes by itself, and races in shared memory.
#include "model.hpp"
#include "modules.hpp"
#include "source_lines.hpp"
#include "xpu_core.hpp"

namespace unwarp::xpu::emulator {

using emulation::LocalMarks;

void XpuCore::check(const Access& access) {
  if (!try_plain_shared(access)) check_fully(access);
}

// The common case outside LM. Whatever needs a second look is declined, with no harm done.
inline bool XpuCore::try_plain_shared(const Access& access) {
  const Range range = access.range;
  if (access.synchronises || range.start & (access.alignment - 1) || suspect_) return false;
  SharedMemory& shared = cluster_.shared;
  const SharedObject* object =
      shared.block().contains(range.start) ? shared.object_at(range.start) : nullptr;
  if (!object || object->is_for_group || !object->range.contains(range)) return false;
  if (!transfers.empty() && transfers.conflicting(range, access.is_write)) return false;
  const auto [history, offsets] = shared.cells_of(range);
  if (!history.try_record(offsets, access.is_write, id_, cluster_.ordering)) return false;
  if (access.is_write) {
    note_shared_store(range.start, Space::shared);
    note_progress();
  }
  return true;
}

void XpuCore::check_fully(const Access& access) {
  const Range range = access.range;
  const char* action = access.is_write ? "a store" : "a load";
  const std::optional<Space> space = space_at(range.start);
  if (!space) {
    if (!last_constants_.contains(range)) last_constants_ = emulation::constants_at(range.start);
    if (access.is_write || !last_constants_.contains(range))
      fail_outside(range.start, action, rules::access_overflow);
    return;
  }
  if (space == Space::global && model.generation < 3)
    fail(rules::direct_global,
         {text("XPU2 cannot reach global memory with %s", action), name_at(range.start)});
  expect_alignment(range.start, access.alignment, rules::misaligned_access);

  if (space == Space::local) {
    check_depth(range.start);
    if (!local.contains(range))
      fail(rules::access_overflow, {text("%s runs past the end of local memory", action)});
    check_not_in_flight(range, access.is_write);
    if (access.is_write) marks.store(range);
    return;
  }

  const Range inside =
      space == Space::global ? range : admit(range, *space, action, rules::access_overflow);
  if (space == Space::global) admit_global(range, action);
  check_not_in_flight(range, access.is_write);
  // GCC gives a shared array of a class with constructors a hidden flag, for "has been built".
  if (space == Space::shared && range.bytes == 1 && !access.synchronises &&
      cluster_.job().description->is_hand_written && !object_at(range.start))
    return;
  if (access.synchronises) {
    poll(inside);
    cluster_.synchronise(*this);
  }
  if (space == Space::global) {
    if (GlobalRaces* races = cluster_.job().races.get()) {
      if (access.synchronises) {
        races->note_atomic();
      } else {
        keep_in_step();
        check_global_race(range.start, access.is_write, action);
      }
    }
    ++(access.is_write ? counts.copies_out : counts.copies_in);
    (access.is_write ? counts.bytes_out : counts.bytes_in) += range.bytes;
  } else if (access.synchronises) {
    update_shared(inside);
  } else if (access.is_write) {
    write_shared(inside, nullptr);
  } else {
    read_shared(inside);
  }
  if (!access.is_write) return;
  if (space != Space::global) note_shared_store(range.start, *space);
  if (!access.synchronises) note_progress();
}

void XpuCore::check_not_in_flight(Range range, bool is_write) {
  if (transfers.empty()) return;
  const uint8_t hazards = LocalMarks::copy_target | (is_write ? LocalMarks::copy_source : 0);
  if (local.contains(range) && !(marks.flags_in(range) & hazards)) return;
  const Transfer* transfer = transfers.conflicting(range, is_write);
  if (!transfer) return;
  const char* side = transfer->target.overlaps(range) ? "destination" : "source";
  fail(rules::copy_in_flight,
       {text("this %s the %s of the %s%s, which is still in flight", is_write ? "changes" : "reads",
             side, transfer->call, emulation::at_line(transfer->site).c_str()),
        name_at(range.start)});
}

SharedMemory::Cells XpuCore::cells_of(Range range) {
  SharedMemory& shared = cluster_.shared;
  return shared.cells_of(
      range, shared.group_bytes(group()) ? shared.object_at(range.start) : nullptr, group());
}

void XpuCore::read_shared(Range range) {
  const auto [history, offsets] = cells_of(range);
  if (const auto conflict = history.read(offsets, id_, cluster_.ordering))
    fail_race(range, false, *conflict);
}

bool XpuCore::write_shared(Range range, const void* incoming) {
  settle_suspect();
  const auto [history, offsets] = cells_of(range);
  const auto conflict = history.write(offsets, id_, cluster_.ordering);
  if (!conflict) return false;
  // Cores often all store one value, such as a flag, and then their order cannot matter.
  if (incoming ? std::memcmp(range.data(), incoming, range.bytes) != 0 : range.bytes > vector_bytes)
    fail_race(range, true, *conflict);
  if (incoming) return conflict->was_write;
  suspect_ = Suspect{range, *conflict, site, {}};
  std::memcpy(suspect_->before, range.data(), range.bytes);
  return false;
}

void XpuCore::update_shared(Range range) {
  settle_suspect();
  const auto [history, offsets] = cells_of(range);
  if (const auto conflict = history.update(offsets, id_, cluster_.ordering))
    fail_race(range, true, *conflict);
}

void XpuCore::settle_suspect() {
  if (!suspect_) return;
  const Suspect suspect = *std::exchange(suspect_, std::nullopt);
  if (std::memcmp(suspect.range.data(), suspect.before, suspect.range.bytes) == 0) return;
  site = suspect.site;
  fail_race(suspect.range, true, suspect.conflict);
}

void XpuCore::fail_race(Range range, bool is_write, emulation::Conflict conflict) {
  const Watched* object = object_at(range.start);
  const std::string where =
      object ? text("the bytes at offset %zu", range.start - object->range.start) : "bytes";
  fail(rules::shared_race,
       {text("this %s %s that core %u %s, with no barrier between", is_write ? "writes" : "reads",
             where.c_str(), conflict.core, conflict.was_write ? "wrote" : "read"),
        name_at(range.start)});
}

void XpuCore::check_global_race(uintptr_t address, bool is_write, const char* action) {
  const GlobalRaces::Party own = {static_cast<unsigned>(cluster_.id()), static_cast<unsigned>(id_)};
  const auto other = cluster_.job().races->note(address, is_write, own, cluster_.ordering);
  if (!other) return;
  report(rules::global_race, [&]() -> Finding {
    return {text("%s %s what core %u of cluster %u %s, and nothing orders the two", action,
                 is_write ? "overwrites" : "reads", other->core, other->cluster,
                 is_write ? "read" : "wrote"),
            name_at(address)};
  });
}

}  // namespace unwarp::xpu::emulator
