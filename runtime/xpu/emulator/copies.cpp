// Copies between GM and the memories on the chip, and the fences that finish them.
#include "source_lines.hpp"
#include "xpu_core.hpp"

namespace unwarp::xpu::emulator {
namespace {

using emulation::LocalMarks;

// A spin on GM copies one word over and over.
constexpr size_t longest_flag = 8;
// How many copies in flight a new one is compared with, outside LM.
constexpr size_t hazard_depth = 32;
// The device's cores leave a barrier together, and then drift apart.
constexpr unsigned waits_in_step = 64;

}  // namespace

void XpuCore::copy(uintptr_t source, uintptr_t target, int bytes, Space from, Space to,
                   int closing_fence, const char* call) {
  const bool is_in = from == Space::global;
  const Space space = is_in ? to : from;
  const uintptr_t near = is_in ? target : source, far = is_in ? source : target;
  if (bytes == 0) fail(rules::empty_copy, {text("%s of zero bytes", call), name_at(near)});
  if (bytes < 0) fail(rules::copy_overflow, {text("%s of %d bytes", call, bytes), name_at(near)});
  const size_t length =
      admit({near, static_cast<size_t>(bytes)}, space, call, rules::copy_overflow).bytes;
  admit_global({far, static_cast<size_t>(bytes)}, call);
  ++(is_in ? counts.copies_in : counts.copies_out);
  (is_in ? counts.bytes_in : counts.bytes_out) += bytes;

  const uint32_t awaited_by = fence_for(space) | fence_global;
  Transfer transfer = {{source, length}, {target, length}, awaited_by, call, site};
  if (is_in && length <= longest_flag)
    poll(transfer.source);
  else
    note_progress();
  if (!transfers.empty()) check_hazards(transfer, from, to);
  if (is_in)
    check_copy_in(transfer, to);
  else
    check_copy_out(transfer, from);
  if (cluster_.job().races &&
      (is_in || std::memcmp(transfer.source.data(), transfer.target.data(), length) != 0))
    check_global_race(far, !is_in, call);

  if (closing_fence) {
    fence(closing_fence);
    transfer.land();
    return keep_in_step();
  }
  // Nothing says when an unwatched variable ends, and then the host puts other things in its place.
  if (space == Space::local && !local_at(near)) {
    transfer.land();
    transfer.has_landed = true;
  }
  transfers.start(transfer);
  if (space == Space::local)
    marks.start_copy({near, length}, is_in ? LocalMarks::copy_target : LocalMarks::copy_source);
  // Other cores may rightly be using shared bytes that this copy will not change.
  if (to == Space::local && !transfer.has_landed) poison(transfer.target);
}

void XpuCore::check_hazards(const Transfer& transfer, Space from, Space to) {
  if (from == Space::local || transfers.conflicting(transfer.source, false, hazard_depth))
    check_not_in_flight(transfer.source, false);
  if (to == Space::local && !marks.flags_in(transfer.target)) return;
  const Transfer* earlier =
      transfers.conflicting(transfer.target, true, to == Space::local ? SIZE_MAX : hazard_depth);
  if (!earlier) return;
  report(rules::overlapping_copies, [&]() -> Finding {
    return {text("%s overwrites bytes of the %s%s, which is still in flight", transfer.call,
                 earlier->call, emulation::at_line(earlier->site).c_str()),
            name_at(transfer.target.start)};
  });
  // Such kernels rely on copies running in order.
  fence(fence_global);
}

void XpuCore::check_copy_in(const Transfer& transfer, Space to) {
  if (to == Space::local) return;
  if (write_shared(transfer.target, transfer.source.data())) {
    report(rules::duplicate_copy, [&]() -> Finding {
      return {text("%s brings the bytes that another core has put there", transfer.call),
              name_at(transfer.target.start)};
    });
  }
  cluster_.advance(*this);  // So that these bytes do not pass for unfenced stores.
}

void XpuCore::check_copy_out(const Transfer& transfer, Space from) {
  if (from != Space::local) read_shared(transfer.source);
  if (has_unfenced_store(transfer.source, from)) {
    report(rules::unfenced_copy, [&]() -> Finding {
      return {text("no fence lies between a store and the %s that sends it out", transfer.call),
              name_at(transfer.source.start)};
    });
  }
  if (launch().is_strict) return;  // Valid CUDA has many threads store to one place.
  const int other = cluster_.note_copy_out(*this, transfer.target.start);
  if (other < 0) return;
  report(rules::duplicate_copy, [&]() -> Finding {
    return {
        text("%s writes where core %d has written, with no barrier between", transfer.call, other),
        name_at(transfer.target.start)};
  });
}

bool XpuCore::has_unfenced_store(Range range, Space space) {
  if (space == Space::local) return marks.has_unfenced_store(range);
  if (!(unfenced_ & fence_for(space))) return false;
  const auto [history, offsets] = cells_of(range);
  for (size_t offset = offsets.start; offset < offsets.end(); ++offset)
    if (history.last_write(offset) == cluster_.ordering.stamp_of(id_)) return true;
  return false;
}

void XpuCore::land(const Transfer& transfer) {
  if (local.contains(transfer.source)) marks.end_copy(transfer.source);
  if (local.contains(transfer.target)) marks.end_copy(transfer.target);
  transfer.land();
}

void XpuCore::fence(int spaces) {
  settle_suspect();
  if (!transfers.empty())
    transfers.complete(spaces, [&](const Transfer& transfer) { land(transfer); });
  if (spaces & (fence_local | fence_global)) landed_early_.reset();
  if (spaces & fence_local) marks.fence();
  if (unfenced_ & spaces) cluster_.advance(*this);
  unfenced_ &= ~spaces;
}

void XpuCore::keep_in_step() {
  if (!cluster_.job().description->is_hand_written || waits_ == waits_in_step) return;
  ++waits_;
  give_way();
}

}  // namespace unwarp::xpu::emulator
