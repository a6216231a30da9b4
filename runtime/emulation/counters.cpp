#include "counters.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <string>

#include "errors.hpp"
#include "faults.hpp"

namespace unwarp::emulation {
namespace {

struct Field {
  const char* key;
  uint64_t Counts::* member;
  bool is_peak = false;
};

constexpr Field fields[] = {
    {"copies_in", &Counts::copies_in},
    {"bytes_in", &Counts::bytes_in},
    {"copies_out", &Counts::copies_out},
    {"bytes_out", &Counts::bytes_out},
    {"peak_local_bytes", &Counts::peak_local_bytes, true},
    {"peak_shared_bytes", &Counts::peak_shared_bytes, true},
    {"vector_operations", &Counts::vector_operations},
    {"vector_lanes", &Counts::vector_lanes},
    {"vector_loads", &Counts::vector_loads},
    {"vector_stores", &Counts::vector_stores},
    {"scalar_loads", &Counts::scalar_loads},
    {"scalar_stores", &Counts::scalar_stores},
    {"scalar_float_operations", &Counts::scalar_float_operations},
    {"scalar_integer_operations", &Counts::scalar_integer_operations},
};

struct Kernel {
  std::string name;
  uint64_t launches = 0;
  Counts counts;
  std::vector<DeviceCounter> others;
};

struct Ledger {
  std::mutex mutex;
  const char* device = nullptr;
  std::vector<Kernel> kernels;  // In the order of their first launches.
};

const char* destination() {
  static const char* const path = strdup(std::getenv("UNWARP_COUNTERS") ?: "");
  return path;
}

struct Entry {
  std::string key, value;
};

void merge(std::vector<DeviceCounter>& totals, const DeviceCounter& counter) {
  for (DeviceCounter& total : totals) {
    if (std::strcmp(total.key, counter.key) != 0) continue;
    total.value =
        counter.is_peak ? std::max(total.value, counter.value) : total.value + counter.value;
    return;
  }
  totals.push_back(counter);
}

// The modelled time and its largest part. Nothing for a device that has no model.
std::vector<Entry> time_entries(const std::vector<DeviceCounter>& counters) {
  const DeviceCounter* largest = nullptr;
  double seconds = 0;
  for (const DeviceCounter& counter : counters) {
    if (!counter.resource) continue;
    seconds += counter.value;
    if (!largest || counter.value > largest->value) largest = &counter;
  }
  if (!largest) return {};
  return {{"modelled_seconds", text("%.9g", seconds)},
          {"bound_by", text("\"%s\"", largest->resource)}};
}

std::vector<Entry> total_entries(const Ledger& ledger) {
  std::vector<DeviceCounter> totals;
  for (const Kernel& kernel : ledger.kernels)
    for (const DeviceCounter& counter : kernel.others) merge(totals, counter);
  return time_entries(totals);
}

std::vector<Entry> entries_of(const Kernel& kernel) {
  const Counts& counts = kernel.counts;
  std::vector<Entry> entries = {{"launches", std::to_string(kernel.launches)}};
  for (const Field& field : fields)
    entries.push_back({field.key, std::to_string(counts.*field.member)});
  const uint64_t copies = std::max<uint64_t>(counts.copies_in + counts.copies_out, 1);
  entries.push_back(
      {"mean_copy_bytes", std::to_string((counts.bytes_in + counts.bytes_out) / copies)});
  for (const DeviceCounter& other : kernel.others)
    entries.push_back({other.key, text(other.resource ? "%.9g" : "%.15g", other.value)});
  for (const Entry& entry : time_entries(kernel.others)) entries.push_back(entry);
  return entries;
}

std::string quoted(const std::string& name) {
  std::string result = "\"";
  for (const unsigned char letter : name)
    result += letter < ' ' || letter == '"' || letter == '\\' ? text("\\u%04x", letter)
                                                              : std::string(1, letter);
  return result + '"';
}

void write_members(const std::vector<Entry>& entries, FILE* file) {
  for (const Entry& entry : entries)
    std::fprintf(file, R"(, "%s": %s)", entry.key.c_str(), entry.value.c_str());
}

void write_json(const Ledger& ledger, FILE* file) {
  std::fprintf(file, R"({"version": 1, "device": "%s")", ledger.device);
  write_members(total_entries(ledger), file);
  std::fputs(R"(, "kernels": [)", file);
  for (const Kernel& kernel : ledger.kernels) {
    const char* separator = &kernel == ledger.kernels.data() ? "" : ",";
    std::fprintf(file, "%s\n  {\"name\": %s", separator, quoted(kernel.name).c_str());
    write_members(entries_of(kernel), file);
    std::fputc('}', file);
  }
  std::fputs("\n]}\n", file);
}

void print_rows(const std::string& heading, std::vector<Entry> entries) {
  std::fprintf(stderr, "%s\n", heading.c_str());
  for (auto& [key, value] : entries) {
    std::replace(key.begin(), key.end(), '_', ' ');
    value.erase(std::remove(value.begin(), value.end(), '"'), value.end());
    std::fprintf(stderr, "  %-32s %16s\n", key.c_str(), value.c_str());
  }
}

void print_table(const Ledger& ledger) {
  std::fflush(stdout);
  std::fprintf(stderr, "Counters of an emulated %s, not measurements of a device\n", ledger.device);
  for (const Kernel& kernel : ledger.kernels) print_rows(kernel.name, entries_of(kernel));
  if (const auto totals = total_entries(ledger); !totals.empty()) print_rows("All kernels", totals);
}

void write_counters() {
  Ledger& ledger = runtime::global<Ledger>();
  std::lock_guard lock(ledger.mutex);
  if (std::strcmp(destination(), "-") == 0) return print_table(ledger);
  FILE* file = std::fopen(destination(), "w");
  if (file) write_json(ledger, file);
  if (!file || std::fclose(file) != 0)
    runtime::fatal("cannot write the counters to '%s' (%s)", destination(), std::strerror(errno));
}

}  // namespace

void Counts::merge(const Counts& other) {
  for (const Field& field : fields) {
    uint64_t& own = this->*field.member;
    own = field.is_peak ? std::max(own, other.*field.member) : own + other.*field.member;
  }
}

bool are_counters_wanted() { return *destination(); }

void start_counters(const char* device) {
  Ledger& ledger = runtime::global<Ledger>();
  std::lock_guard lock(ledger.mutex);
  if (!ledger.device && are_counters_wanted()) std::atexit(write_counters);
  ledger.device = device;
}

void record_launch(const char* name, const Counts& counts,
                   const std::vector<DeviceCounter>& others) {
  if (!are_counters_wanted()) return;
  Ledger& ledger = runtime::global<Ledger>();
  std::lock_guard lock(ledger.mutex);
  std::vector<Kernel>& kernels = ledger.kernels;
  auto kernel = std::find_if(kernels.begin(), kernels.end(),
                             [&](const Kernel& known) { return known.name == name; });
  if (kernel == kernels.end()) kernel = kernels.insert(kernel, {name, 0, {}, {}});
  ++kernel->launches;
  kernel->counts.merge(counts);
  for (const DeviceCounter& counter : others) merge(kernel->others, counter);
}

}  // namespace unwarp::emulation
