// Vector loads and stores.
#include "xpu_core.hpp"

namespace unwarp::xpu::emulator {
namespace {

uint64_t lanes_of(uint64_t mask, size_t lane_bytes) {
  return mask & ~uint64_t{0} >> (64 - (vector_bytes >> __builtin_ctzll(lane_bytes)));
}

// Calls `move(range, offset)` for each run of adjacent lanes, as far as it lies in `admitted`.
template <class Move>
void for_each_run(Range admitted, size_t lane_bytes, uint64_t lanes, Move move) {
  while (lanes) {
    const uint64_t past = lanes + (lanes & -lanes);  // The carry runs through the lowest run.
    const size_t start = __builtin_ctzll(lanes) * lane_bytes;
    const size_t end = std::min((past ? __builtin_ctzll(past) : 64) * lane_bytes, admitted.bytes);
    if (start < end) move(Range{admitted.start + start, end - start}, start);
    lanes &= past;
  }
}

// A copy of constant length is a few instructions.
void move_bytes(char* target, const char* source, size_t bytes) {
  if (bytes == vector_bytes)
    std::memcpy(target, source, vector_bytes);
  else
    std::memcpy(target, source, bytes);
}

}  // namespace

Range XpuCore::admit_vector(uintptr_t address, Space space, size_t lane_bytes, uint64_t lanes,
                            const char* action) {
  if (!lanes) return {};
  const Range admitted = admit({address, (64 - __builtin_clzll(lanes)) * lane_bytes}, space, action,
                               rules::vector_overflow);
  if (address % vector_bytes == 0) return admitted;
  // Where an array without __simd__ lies is the compiler's choice, and the device's may be lucky.
  const Watched* array = object_at(address);
  if (!array || (address - array->range.start) % vector_bytes != 0)
    expect_alignment(address, vector_bytes, rules::misaligned_vector);
  report(rules::unaligned_array, [&]() -> Finding {
    return {text("%s needs an array that is aligned to 64 bytes", action), array->name};
  });
  return admitted;
}

void XpuCore::load_vector(char* vector, uintptr_t address, Space space, size_t lane_bytes,
                          uint64_t mask) {
  ++counts.vector_loads;
  const uint64_t lanes = lanes_of(mask, lane_bytes);
  const Range admitted = admit_vector(address, space, lane_bytes, lanes, "a vector load");
  for_each_run(admitted, lane_bytes, lanes, [&](Range run, size_t offset) {
    check_not_in_flight(run, false);
    if (space != Space::local) {
      read_shared(run);
      check_initialised(run, address, lane_bytes);
    }
    move_bytes(vector + offset, run.data(), run.bytes);
  });
  if (admitted.bytes == vector_bytes) return;
  for (size_t offset = admitted.bytes; offset < vector_bytes; ++offset)
    if (lanes >> offset / lane_bytes & 1) vector[offset] = emulation::poison_byte;
}

void XpuCore::check_initialised(Range range, uintptr_t vector, size_t lane_bytes) {
  for (Range lane = {range.start, lane_bytes}; lane.end() <= range.end();
       lane.start += lane_bytes) {
    // Atomics and library calls leave no history, but they do replace the poison.
    const auto is_poison = [](char byte) { return byte == emulation::poison_byte; };
    if (!std::all_of(lane.data(), lane.data() + lane_bytes, is_poison) ||
        cluster_.shared.was_written(cells_of(lane)))
      continue;
    return report(rules::uninitialised_lanes, [&]() -> Finding {
      return {text("nothing has written lane %zu of this vector load",
                   (lane.start - vector) / lane_bytes),
              name_at(lane.start)};
    });
  }
}

void XpuCore::store_vector(const char* vector, uintptr_t address, Space space, size_t lane_bytes,
                           uint64_t mask) {
  ++counts.vector_stores;
  const uint64_t lanes = lanes_of(mask, lane_bytes);
  const Range admitted = admit_vector(address, space, lane_bytes, lanes, "a vector store");
  for_each_run(admitted, lane_bytes, lanes, [&](Range run, size_t offset) {
    check_not_in_flight(run, true);
    if (space == Space::local) {
      marks.store(run);
    } else {
      write_shared(run, vector + offset);
      note_shared_store(run.start, space);
    }
    move_bytes(run.data(), vector + offset, run.bytes);
  });
}

void XpuCore::gather_vector(char* vector, uintptr_t base, const int32_t* offsets, uint64_t mask) {
  constexpr size_t lane_bytes = 4;
  constexpr const char* action = "a gather";
  ++counts.vector_loads;
  expect_space(base, Space::local, action, rules::vector_overflow);
  const Watched* array = local_at(base);
  for (uint64_t lanes = lanes_of(mask, lane_bytes); lanes; lanes &= lanes - 1) {
    const int lane = __builtin_ctzll(lanes);
    const Range word = {base + offsets[lane], lane_bytes};
    const auto stray = [&]() -> Finding {
      return {text("lane %d of a gather has the offset %d", lane, offsets[lane]), name_at(base)};
    };
    if (!local.contains(word) ||
        std::abs(int64_t{offsets[lane]}) >= static_cast<int64_t>(local_limit_))
      fail(rules::vector_overflow, stray());
    if (array && !array->range.contains(word)) report(rules::array_overrun, stray);
    expect_alignment(word.start, lane_bytes, rules::misaligned_access);
    check_not_in_flight(word, false);
    std::memcpy(vector + lane * lane_bytes, word.data(), lane_bytes);
  }
}

}  // namespace unwarp::xpu::emulator
