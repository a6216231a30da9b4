#include "races.hpp"

#include <algorithm>

#include "errors.hpp"

namespace unwarp::emulation {
namespace {

template <class Clock>
void join(Clock& clock, const Clock& other) {
  for (unsigned core = 0; core < max_team_cores; ++core)
    clock[core] = std::max(clock[core], other[core]);
}

}  // namespace

void Ordering::meet(CoreSet cores) {
  Clock joined = {};
  for (CoreSet rest = cores; rest; rest &= rest - 1) {
    const unsigned core = __builtin_ctzll(rest);
    join(joined, known_[core]);
    joined[core] = stamp_of(core);
  }
  latest_ += max_team_cores;
  for (CoreSet rest = cores; rest; rest &= rest - 1) {
    const unsigned core = __builtin_ctzll(rest);
    known_[core] = joined;
    stamps_[core] = latest_ + core;
  }
}

void Ordering::synchronise(unsigned core) {
  join(channel_, known_[core]);
  channel_[core] = stamp_of(core);
  known_[core] = channel_;
  advance(core);
}

void History::reserve(size_t bytes) {
  if (bytes <= capacity_) return;
  cells_.reset(static_cast<Cell*>(std::calloc(bytes, sizeof(Cell))));
  if (!cells_) runtime::fatal("no memory is left for watching %zu bytes of shared memory", bytes);
  capacity_ = bytes;
}

std::optional<Conflict> History::read(Range offsets, unsigned core, const Ordering& ordering) {
  const Stamp now = ordering.stamp_of(core);
  for (Cell *cell = cells_.get() + offsets.start, *end = cell + offsets.bytes; cell != end;
       ++cell) {
    if (!ordering.precedes(cell->write, core))
      return Conflict{Ordering::core_of(cell->write), true};
    // A read that is not ordered with this one stays, since this core may write next.
    if (ordering.precedes(cell->read, core)) cell->read = now;
  }
  return std::nullopt;
}

std::optional<Conflict> History::write(Range offsets, unsigned core, const Ordering& ordering) {
  const Stamp now = ordering.stamp_of(core);
  std::optional<Conflict> conflict;
  for (Cell *cell = cells_.get() + offsets.start, *end = cell + offsets.bytes; cell != end;
       ++cell) {
    if (!ordering.precedes(cell->write, core))
      conflict = {Ordering::core_of(cell->write), true};
    else if (!ordering.precedes(cell->read, core))
      conflict = {Ordering::core_of(cell->read), false};
    cell->write = now;
  }
  return conflict;
}

std::optional<Conflict> History::update(Range offsets, unsigned core,
                                        const Ordering& ordering) const {
  for (size_t offset = offsets.start; offset < offsets.end(); ++offset)
    if (!ordering.precedes(last_write(offset), core))
      return Conflict{Ordering::core_of(last_write(offset)), true};
  return std::nullopt;
}

}  // namespace unwarp::emulation
