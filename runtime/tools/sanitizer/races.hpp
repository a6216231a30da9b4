// The checker of accesses by different threads that conflict and that nothing orders: `race`.
#ifndef UNWARP_TOOLS_RACES_HPP
#define UNWARP_TOOLS_RACES_HPP

#include "findings.hpp"
#include "ordering.hpp"

namespace unwarp::tools {

// A page of global memory stays locked from an access's check until `settle`, by when the access
// has happened. So accesses happen in the order that their history says.
class RaceChecker {
 public:
  static void prepare();

  explicit RaceChecker(const Ordering& ordering);
  void start_run() { shared_.start_run(); }

  // `may_have_waited` is for volatile accesses: see VolatileUse.
  __attribute__((always_inline)) void check(Buffer& buffer, const Access& access, Kind kind,
                                            bool may_have_waited = false) {
    const Event event = {buffer, access, ordering_.record(kind, access.site), may_have_waited};
    if (buffer.is_shared())
      check_cells<true>(shared_, event, kind);
    else
      check_cells<false>(global_, event, kind);
  }

  bool has_loose_ends() const { return locked_ || !stores_.empty(); }

  // A copy of a class tells of its write and then of its read, and only then happens.
  void settle(bool may_be_copying = false) {
    if (!stores_.empty() && !(may_be_copying && !std::exchange(has_waited_, true))) judge_stores();
    if (locked_) std::exchange(locked_, nullptr)->unlock();
  }

 private:
  struct Event {
    Buffer& buffer;
    Access access;
    Record record;
    bool may_have_waited;
  };

  // One that conflicts with another store. It is harmless if it stores what is there already.
  struct Store {
    Event event;
    Record other, read;
    uint32_t old;
  };

  template <bool is_shared>
  __attribute__((always_inline)) void check_cells(History& history, const Event& event, Kind kind) {
    Buffer& buffer = event.buffer;
    const size_t offset = event.access.address - buffer.start;
    const auto [first_page, shift] = history.layout(buffer, offset, event.access.bytes);
    size_t index = offset >> shift;
    const size_t last = (offset + event.access.bytes - 1) >> shift;
    do {
      const uint64_t number = first_page + index / Page::cell_count;
      Page& page = history.page(number);
      Cell& cell = page.cells[index % Page::cell_count];
      if (!is_shared && &page != locked_) {
        if (kind == Kind::read && page.number == number && cell.second.kind() == Kind::crowded_read)
          continue;
        if (locked_) locked_->unlock();
        (locked_ = &page)->lock();
      }
      if (__builtin_expect(page.number != number, 0)) history.claim(buffer, number);
      if (kind == Kind::read && read_plainly<is_shared>(cell, event.record)) continue;
      if (kind == Kind::write && write_plainly<is_shared>(cell, event.record)) continue;
      check_cell(cell, Event(event), buffer.start + (index << shift), size_t{1} << shift);
    } while (++index <= last);
  }

  // These two are the common cases of `check_cell`. They fail, and change nothing, in any other.
  template <bool is_shared>
  __attribute__((always_inline)) bool read_plainly(Cell& cell, Record own) const {
    if (!ordering_.is_plainly_before(cell.write, is_shared)) return false;
    if (ordering_.is_before_barrier(cell.second, is_shared)) {
      if (ordering_.is_before_barrier(cell.first, is_shared)) return cell.first = own, true;
    } else if (!cell.second.is_plain_read()) {
      return false;
    }
    if (!cell.first.is_plain_read()) return false;
    keep_read(cell, own, is_shared);
    return true;
  }

  template <bool is_shared>
  __attribute__((always_inline)) bool write_plainly(Cell& cell, Record own) const {
    for (const Record other : {cell.write, cell.first, cell.second})
      if (!ordering_.is_plainly_before(other, is_shared)) return false;
    cell = {own, {}, {}};
    return true;
  }

  // The two that are kept should be as far apart as can be, so that no write is ordered after both.
  __attribute__((always_inline)) void keep_read(Cell& cell, Record own, bool is_shared) const {
    if (!is_shared && cell.first && !ordering_.is_in_block(cell.first)) {
      const bool is_crowded = !cell.write && cell.first.is_plain_read() && own.is_plain_read();
      cell.second = is_crowded ? own.as(Kind::crowded_read) : own;
    } else if ((cell.first.thread() ^ own.thread()) >= runtime::warp_size) {
      if (is_shared || !cell.second || ordering_.is_in_block(cell.second)) cell.second = own;
    } else if (ordering_.is_plainly_before(cell.first, is_shared)) {
      cell.first = own;
    } else if (ordering_.is_plainly_before(cell.second, is_shared)) {
      cell.second = own;
    }
  }

  void check_cell(Cell& cell, const Event& event, uintptr_t address, size_t bytes);
  void keep(Cell& cell, Record own, bool is_shared) const;
  bool conflicts(Record other, const Event& event) const;
  void judge(const Event& event, Record other) const;
  void judge_volatile(const Event& event, Record other) const;
  void judge_stores();

  const Ordering& ordering_;
  History shared_;
  History& global_;
  Page* locked_ = nullptr;
  std::vector<Store> stores_;
  bool has_waited_ = false;
};

}  // namespace unwarp::tools

#endif
