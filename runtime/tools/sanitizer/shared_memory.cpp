#include "shared_memory.hpp"

#include "errors.hpp"
#include "limits.hpp"
#include "statics.hpp"

// The build links this among the static shared variables, so it has gaps around it too.
extern "C" {
__attribute__((section(".tbss.unwarp_dynamic"), aligned(1024),
               used)) thread_local char unwarp_dynamic[unwarp::runtime::max_shared_bytes];

void* redirected_unwarp_dynamic_shared() { return unwarp_dynamic; }
}

namespace unwarp::tools {

SharedMemory::SharedMemory() {
  for (const Symbol& symbol : runtime::global<Statics>().shared) {
    variables_.emplace_back();
    set_words_.emplace_back(SetBytes::words_for(symbol.bytes));
  }
}

void SharedMemory::start_run(size_t dynamic_bytes) {
  const Statics& statics = runtime::global<Statics>();
  const Segment storage = thread_local_storage();
  section_ = statics.shared_section;
  section_.start += storage.start;
  const uintptr_t end = section_.start + section_.bytes;
  before_.assign(storage.start, section_.start - storage.start, Space::unchecked);
  after_.assign(end, storage.start + storage.bytes - end, Space::unchecked);
  in_use_.clear();
  for (size_t number = 0; number < variables_.size(); ++number) {
    const Symbol& symbol = statics.shared[number];
    Buffer& buffer = variables_[number];
    const uintptr_t start = storage.start + symbol.start;
    const SetBytes set = {set_words_[number].data()};
    if (start == reinterpret_cast<uintptr_t>(unwarp_dynamic))
      buffer.assign(start, dynamic_bytes, Space::dynamic_shared, set);
    else
      buffer.assign(start, symbol.bytes, Space::shared, set, symbol.name.c_str());
    unset(buffer);
  }
}

void SharedMemory::start_block() {
  for (const Buffer* buffer : in_use_) unset(*buffer);
}

// An `extern __shared__` array is a reference, which is bound only once on each OS thread.
static bool is_bound_reference(const Buffer& buffer) {
  const void* target = unwarp_dynamic;
  return buffer.bytes == sizeof target &&
         std::memcmp(reinterpret_cast<void*>(buffer.start), &target, sizeof target) == 0;
}

void SharedMemory::unset(const Buffer& buffer) {
  buffer.set.clear(buffer.bytes);
  if (!is_bound_reference(buffer))
    std::memset(reinterpret_cast<void*>(buffer.start), poison, buffer.bytes);
}

Buffer* SharedMemory::find(const Access& access) {
  if (!section_.holds(access.address))
    return before_.holds(access) ? &before_ : after_.holds(access) ? &after_ : nullptr;
  for (Buffer& buffer : variables_) {
    if (!buffer.holds(access)) continue;
    if (is_bound_reference(buffer)) buffer.space = Space::unchecked;
    if (buffer.is_shared() && std::find(in_use_.begin(), in_use_.end(), &buffer) == in_use_.end())
      in_use_.push_back(&buffer);
    return &buffer;
  }
  return nullptr;
}

const Buffer* SharedMemory::nearest(uintptr_t address) const {
  const Buffer* found = nullptr;
  if (section_.holds(address))
    for (const Buffer& buffer : variables_)
      if (buffer.is_shared()) found = nearer(found, &buffer, address);
  return found;
}

}  // namespace unwarp::tools
