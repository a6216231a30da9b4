#include "shared_memory.hpp"

#include "modules.hpp"

namespace unwarp::xpu::emulator {
namespace {

void make_resident(SharedObject& object, unsigned group) {
  const Range range = object.range;
  std::memcpy(&object.others[object.resident * range.bytes], range.data(), range.bytes);
  std::memcpy(range.data(), &object.others[group * range.bytes], range.bytes);
  object.resident = group;
}

}  // namespace

void SharedMemory::reset(uintptr_t code, emulation::Stamp first) {
  code_ = code;
  first_stamp_ = first;
  block_ = {};
  objects_.clear();
  is_touched_.clear();
  watched_bytes_ = touched_lines_ = 0;
  group_bytes_ = {};
}

void SharedMemory::forget_history() {
  first_stamp_ = 0;
  history_.forget();
  for (SharedObject& object : objects_) object.history.forget();
}

bool SharedMemory::find_block(uintptr_t address) {
  if (block_.bytes) return false;
  block_ = emulation::thread_locals_of(code_);
  history_.reserve(block_.bytes);
  return block_.contains(address);
}

bool SharedMemory::watch(const Watched& watched, unsigned group) {
  SharedObject* object = object_at(watched.range.start);
  if (object && (!object->is_for_group || object->groups >> group & 1)) return false;
  if (!object) {
    object = &objects_.emplace_back(SharedObject{watched});
    poison_unwritten(*object);
    if (!object->is_for_group) {
      watched_bytes_ += watched.range.bytes;
      return true;
    }
    object->resident = group;
    object->others.assign(groups_per_cluster * watched.range.bytes, emulation::poison_byte);
    object->history.reserve(object->others.size());
  }
  object->groups |= 1u << group;
  group_bytes_[group] += object->range.bytes;
  make_resident(*object, group);
  return true;
}

// An array at file scope may be in use before some function watches it.
void SharedMemory::poison_unwritten(SharedObject& object) {
  if (!touched_lines_ || !was_written(cells_of(object.range))) poison(object.range);
}

void SharedMemory::bring_in(unsigned group) {
  if (!group_bytes_[group]) return;
  for (SharedObject& object : objects_)
    if (object.groups >> group & 1 && object.resident != group) make_resident(object, group);
}

void SharedMemory::touch(Range range) {
  if (is_touched_.empty()) is_touched_.resize(block_.bytes / line_bytes + 1);
  const size_t offset = range.start - block_.start;
  for (size_t line = offset / line_bytes; line * line_bytes < offset + range.bytes; ++line) {
    touched_lines_ += !is_touched_[line];
    is_touched_[line] = true;
  }
}

SharedMemory::Cells SharedMemory::cells_of(Range range, SharedObject* object, unsigned group) {
  if (!object || !object->is_for_group) return cells_of(range);
  const size_t offset = group * object->range.bytes + (range.start - object->range.start);
  return {object->history, {offset, range.bytes}};
}

bool SharedMemory::was_written(const Cells& cells) const {
  for (size_t offset = cells.offsets.start; offset < cells.offsets.end(); ++offset)
    if (cells.history.last_write(offset) >= first_stamp_) return true;
  return false;
}

}  // namespace unwarp::xpu::emulator
