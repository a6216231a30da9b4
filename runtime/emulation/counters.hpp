// What kernels did, summed by name and written at exit where UNWARP_COUNTERS says.
#ifndef UNWARP_EMULATION_COUNTERS_HPP
#define UNWARP_EMULATION_COUNTERS_HPP

#include <cstdint>
#include <vector>

namespace unwarp::emulation {

struct Counts {
  uint64_t copies_in = 0, bytes_in = 0, copies_out = 0, bytes_out = 0;
  uint64_t vector_operations = 0, vector_lanes = 0, vector_loads = 0, vector_stores = 0;
  uint64_t scalar_loads = 0, scalar_stores = 0;
  uint64_t scalar_float_operations = 0, scalar_integer_operations = 0;
  uint64_t peak_local_bytes = 0, peak_shared_bytes = 0;
  // As in BlockCost. They are for a device's time model, and are neither merged nor written.
  uint64_t divisions = 0, math_calls = 0;
  uint64_t packed_floats = 0, packed_doubles = 0, packed_integers = 0;

  // Adds the sums, and keeps the greater peaks.
  void merge(const Counts& other);
};

// A counter that only one device has. `key` is a literal, and its name in the JSON.
struct DeviceCounter {
  const char* key;
  double value;
  bool is_peak = false;
  const char* resource = nullptr;  // If the value is the modelled seconds that went on it.
};

bool are_counters_wanted();

// Makes the program write its counters at exit, even if it launches nothing.
void start_counters(const char* device);

void record_launch(const char* kernel, const Counts& counts,
                   const std::vector<DeviceCounter>& others = {});

}  // namespace unwarp::emulation

#endif
