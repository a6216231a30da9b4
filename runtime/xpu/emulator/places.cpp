// Which memory an address is in, and whether an access stays inside it.
#include "model.hpp"
#include "xpu_core.hpp"

namespace unwarp::xpu::emulator {
namespace {

// Lines that hold unwatched bytes may hold watched ones too, which are then counted twice.
constexpr size_t shared_slack = 4 << 10;

const char* name_of(Space space) {
  constexpr const char* names[] = {"local", "shared", "group-shared", "global"};
  return names[static_cast<int>(space)];
}

std::string extent_in(Range range, Range whole) {
  const ptrdiff_t offset = range.start - whole.start;
  return text("%zu bytes at offset %td of %zu", range.bytes, offset, whole.bytes);
}

}  // namespace

std::optional<Space> XpuCore::space_at(uintptr_t address) {
  if (stack().contains(address)) return Space::local;
  if (last_allocation_.contains(address)) return Space::global;
  SharedMemory& shared = cluster_.shared;
  if (!shared.block().contains(address)) {
    if (cluster_.job().memory->claims(address)) return Space::global;
    if (last_constants_.contains(address) || !shared.contains(address)) return std::nullopt;
  }
  const SharedObject* object = shared.group_bytes(group()) ? shared.object_at(address) : nullptr;
  return object && object->is_for_group ? Space::group : Space::shared;
}

const Watched* XpuCore::object_at(uintptr_t address) {
  return stack().contains(address) ? local_at(address) : cluster_.shared.object_at(address);
}

std::string XpuCore::name_at(uintptr_t address) {
  if (const Watched* object = object_at(address)) return object->name;
  const Job& job = cluster_.job();
  const Range allocation =
      job.memory->claims(address) ? job.memory->nearest_allocation(address) : Range{};
  // Of several parameters that point into one allocation, the last before the address is likeliest.
  const NamedBuffer* best = nullptr;
  for (size_t number = 0; number < job.description->buffer_count; ++number) {
    const NamedBuffer& buffer = job.description->buffers[number];
    const uintptr_t start = address_of(buffer.address);
    if (start == address) return buffer.name;
    if (allocation.contains(start) &&
        (!best || address - start < address - address_of(best->address)))
      best = &buffer;
  }
  return best ? best->name : "";
}

void XpuCore::fail_outside(uintptr_t address, const char* action, const Rule& overflow) {
  if (cluster_.is_stack(address))
    fail(rules::foreign_local, {text("%s reaches into another core's local memory", action)});
  // Nothing lies right beside a core's stack or the shared block, so these are bad indices.
  constexpr size_t reach = 64 << 10;
  const auto is_beside = [=](Range memory) {
    return memory.bytes && Range{memory.start - reach, memory.bytes + 2 * reach}.contains(address);
  };
  const std::string name = name_at(address);
  if (name.empty() && (is_beside(stack()) || is_beside(cluster_.shared.block()))) {
    const char* space = name_of(is_beside(stack()) ? Space::local : Space::shared);
    fail(overflow, {text("%s lies outside %s memory", action, space)});
  }
  fail(rules::host_pointer,
       {text("%s uses %#zx, which is not an address of the device", action, address), name});
}

void XpuCore::expect_space(uintptr_t address, Space space, const char* action,
                           const Rule& overflow) {
  const std::optional<Space> found = space_at(address);
  if (found == space) return;
  if (!found) fail_outside(address, action, overflow);
  fail(rules::wrong_space, {text("%s needs %s memory here, but the pointer is to %s memory", action,
                                 name_of(space), name_of(*found)),
                            name_at(address)});
}

void XpuCore::admit_global(Range range, const char* action) {
  if (last_allocation_.contains(range)) return;
  const GlobalMemory& memory = *cluster_.job().memory;
  last_allocation_ = memory.allocation_at(range.start);
  if (last_allocation_.contains(range)) return;
  expect_space(range.start, Space::global, action, rules::host_pointer);
  const std::string name = name_at(range.start);
  const Range nearest = memory.nearest_allocation(range.start);
  if (name.empty() && !last_allocation_.bytes)
    fail(rules::global_overflow,
         {text("%s uses %#zx, which is in no live allocation", action, range.start)});
  fail(rules::global_overflow,
       {text("%s leaves its allocation: %s", action, extent_in(range, nearest).c_str()), name});
}

void XpuCore::check_depth(uintptr_t address) {
  if (address >= local.start) return;
  fail(rules::local_exceeded, {text("the stack is %zu bytes deep on the host; the core has %zu",
                                    stack().end() - address, local_capacity),
                               name_at(address)});
}

Range XpuCore::admit(Range range, Space space, const char* action, const Rule& overflow) {
  expect_space(range.start, space, action, overflow);
  SharedMemory& shared = cluster_.shared;
  const bool is_local = space == Space::local;
  if (is_local) check_depth(range.start);
  const Watched* object = object_at(range.start);
  if (object && object->range.contains(range)) return range;

  const size_t capacity = is_local                ? local_limit_
                          : space == Space::group ? group_capacity
                                                  : shared_capacity;
  if (!object) {
    if (range.bytes > capacity || !(is_local ? local : shared.block()).contains(range))
      fail(overflow, {text("%s of %zu bytes runs past the end of %s memory", action, range.bytes,
                           name_of(space))});
    if (is_local) return range;
    shared.touch(range);
    const size_t used = shared.watched_bytes() + shared.unwatched_bytes();
    if (used > shared_capacity + shared_slack)
      fail(rules::shared_exceeded,
           {text("the cluster has used %zu bytes of shared memory; it has %zu", used, capacity)});
    return range;
  }

  // Even if the array came first in its memory, the device would trap.
  if (range.end() - object->range.start > capacity)
    fail(overflow, {text("%s runs past the end of %s memory: %s", action, name_of(space),
                         extent_in(range, object->range).c_str()),
                    object->name});
  report(rules::array_overrun, [&]() -> Finding {
    return {text("%s runs past its array: %s", action, extent_in(range, object->range).c_str()),
            object->name};
  });
  return {range.start, object->range.end() - range.start};
}

void XpuCore::expect_alignment(uintptr_t address, size_t alignment, const Rule& rule) {
  if (const size_t excess = address & (alignment - 1))
    fail(rule, {text("the address is %zu past a multiple of %zu bytes", excess, alignment),
                name_at(address)});
}

}  // namespace unwarp::xpu::emulator
