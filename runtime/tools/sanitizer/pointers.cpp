#include "pointers.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <optional>

#include "errors.hpp"
#include "findings.hpp"
#include "global_memory.hpp"

namespace unwarp::tools {
namespace {

using Neighbour = GlobalMemory::Neighbour;

Neighbour as_neighbour(const Buffer& buffer, bool is_harmless) {
  return {buffer.start, buffer.bytes, buffer.space, buffer.name, false, is_harmless};
}

std::optional<Neighbour> neighbour_at(uintptr_t address, const Surroundings& around) {
  const Buffer* own = around.locals.holds(address) ? around.locals.nearest(around.thread, address)
                                                   : around.shared.nearest(address);
  if (own) return as_neighbour(*own, true);
  Neighbour found;
  if (runtime::global<GlobalMemory>().find_neighbour(address, found)) return found;
  return {};
}

size_t distance(const Neighbour& buffer, uintptr_t address) {
  return address < buffer.start ? buffer.start - address
                                : address - std::min(address, buffer.start + buffer.bytes);
}

// An unsigned index that went below zero leads 2^32 elements past the start of its array.
std::optional<Neighbour> wrapped_around(uintptr_t address, const Surroundings& around) {
  for (uintptr_t element_bytes = 1; element_bytes <= 64; ++element_bytes) {
    const uintptr_t meant = address - (element_bytes << 32);
    const auto found = neighbour_at(meant, around);
    if (found && distance(*found, meant) < 32 << 10) return found;
  }
  return {};
}

std::optional<Neighbour> meant_buffer(uintptr_t address, const Surroundings& around) {
  const auto near = neighbour_at(address, around);
  if (near && distance(*near, address) < 1 << 20) return near;
  auto far = wrapped_around(address, around);
  if (!far && around.earlier && around.earlier->space != Space::unchecked &&
      (around.earlier->is_shared() || around.earlier->space == Space::variable || near))
    far = as_neighbour(*around.earlier, false);
  if (!far) return near;
  far->is_harmless = near && near->is_harmless;
  return far;
}

const char* cause_of_invalid(uintptr_t address, const Surroundings& around) {
  if (around.locals.holds(address)) return "expired";
  const uintptr_t page = sysconf(_SC_PAGESIZE);
  if (msync(reinterpret_cast<void*>(address / page * page), page, MS_ASYNC) == 0) return "host";
  return address >> 32 == 0 ? "null" : "wild";
}

void report_miss(const Access& access, const Neighbour& buffer) {
  if (buffer.is_harmless && !learn(Fact::stray, access.site)) return;
  Json found = buffer.is_freed ? access_finding("invalid-pointer", "freed", access)
                               : access_finding("out-of-bounds", "outside", access);
  found.add("buffer", describe_buffer(buffer.start, buffer.bytes, buffer.space, buffer.name));
  buffer.is_harmless ? report(found) : report_and_exit(found);
}

}  // namespace

void judge_stray(const Access& access, const Surroundings& around) {
  if (is_known(Fact::stray, access.site))
    if (const auto near = neighbour_at(access.address, around); near && near->is_harmless) return;
  auto buffer = meant_buffer(access.address, around);
  if (!buffer)
    report_and_exit(
        access_finding("invalid-pointer", cause_of_invalid(access.address, around), access));
  if (access.bytes > 64) buffer->is_harmless = false;  // It may cross a whole gap.
  report_miss(access, *buffer);
}

void judge_overrun(const Access& access, const Surroundings& around) {
  const auto buffer = meant_buffer(access.address, around);
  // Well inside a buffer, it has crossed a gap from another one.
  if (!buffer ||
      (access.address >= buffer->start && access.address + 16 < buffer->start + buffer->bytes))
    report_and_exit(access_finding("out-of-bounds", "outside", access));
  report_miss(access, *buffer);
}

void judge_free(uintptr_t address, uintptr_t site) {
  report_and_exit(finding("invalid-pointer", "free", site).add("address", address));
}

}  // namespace unwarp::tools
