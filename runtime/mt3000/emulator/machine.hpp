// What an MT-3000 has, and how much of it.
#ifndef UNWARP_MT3000_MACHINE_HPP
#define UNWARP_MT3000_MACHINE_HPP

#include <cstddef>

namespace unwarp::emulation::mt3000 {

constexpr int cluster_count = 4, cores_per_cluster = 24;
constexpr unsigned barrier_count = 16, lock_count = 64, channel_count = 20;
constexpr int event_count = 26, usual_argument_words = 32;

constexpr size_t vector_bytes = 128, word_bytes = 8;
constexpr size_t sm_bytes = 64 << 10, usable_sm_bytes = 60 << 10, am_bytes = 768 << 10;
constexpr size_t gsm_bytes = 6 << 20, hbsm_bytes = 48 << 20, ddr_bytes = size_t{32} << 30;

// From the nearest to the farthest. The device has a stack in SM and one in AM; here they are one.
enum class Space { stack, sm, am, gsm, hbsm, ddr };

constexpr bool is_local(Space space) { return space <= Space::am; }

constexpr const char* name_of(Space space) {
  constexpr const char* names[] = {"the stack", "SM", "AM", "GSM", "HBSM", "DDR"};
  return names[static_cast<int>(space)];
}

constexpr size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

}  // namespace unwarp::emulation::mt3000

#endif
