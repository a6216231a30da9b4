#include "dma.hpp"

#include <cmath>

#include "costs.hpp"
#include "dsp.hpp"
#include "rules.hpp"
#include "source_lines.hpp"

namespace unwarp::emulation::mt3000 {
namespace {

bool is_in_words(const Shape& side) {
  return (side.start | side.row_bytes | side.pitch) % word_bytes == 0;
}

// DDR is read and written in whole bursts, so short rows waste its bandwidth.
double burst_bytes(size_t rows, size_t row_bytes) {
  const double burst = prices().ddr_burst_bytes;
  return rows * std::ceil(row_bytes / burst) * burst;
}

}  // namespace

void Dma::reset() {
  busy_ = last_picked_ = 0;
  idle_from_ = 0;
}

unsigned Dma::start(const Request& request) { return start(request, pick_channel(request)); }

unsigned Dma::pick_channel(const Request& request) {
  if (request.channel) {
    const unsigned channel = core_.in_range("channel", *request.channel, channel_count);
    if (busy_ >> channel & 1) {
      core_.report(rules::busy_channel,
                   [&] { return Finding{text("channel %u has a transfer in flight", channel)}; });
      wait(channel);
    }
    return channel;
  }
  // In rotation, so that a wait for a stale number seldom covers a new transfer.
  for (unsigned tries = 0; tries < channel_count; ++tries) {
    last_picked_ = (last_picked_ + 1) % channel_count;
    if (!(busy_ >> last_picked_ & 1)) return last_picked_;
  }
  core_.fail(rules::no_channel, {text("all %u channels have transfers in flight", channel_count)});
}

unsigned Dma::start(const Request& request, unsigned number) {
  if (request.source.bytes() != request.target.bytes())
    core_.fail(rules::unequal_sides, {text("%s reads %zu bytes and writes %zu", request.call,
                                           request.source.bytes(), request.target.bytes())});
  if (request.target.bytes() == 0) return number;

  Channel& channel = channels_[number];
  pieces_.clear();
  channel.target = request.target;
  channel.to = check_side(channel.target);
  channel.source = request.offsets ? split_gather(request, number) : request.source;
  channel.from = check_side(channel.source);
  if (!request.offsets) split_rows(request, number);
  check_route(request, channel.from, channel.to);

  for (const Transfer& piece : pieces_) {
    require_settled(piece.source, false, channel.from.name);
    require_settled(piece.target, true, channel.to.name);
    record(piece, channel);
  }
  for (const Transfer& piece : pieces_) core_.transfers.start(piece);
  channel.stamp = core_.stamp();
  channel.ends = price(request, channel);
  busy_ |= 1u << number;
  core_.local = {};  // Accesses to the stack need checking too now.
  return number;
}

Place Dma::check_side(const Shape& side) const {
  const Place place = core_.locate(side.start);
  core_.require_inside(place, side.hull(), "transfer");
  return place;
}

void Dma::check_route(const Request& request, const Place& from, const Place& to) const {
  const auto touches = [&](Space space) { return from.space == space || to.space == space; };
  const auto route = [&] {
    return text("%s copies from %s to %s", request.call, name_of(from.space), name_of(to.space));
  };
  if (touches(Space::sm) && touches(Space::am))
    core_.fail(rules::sm_with_am, {route() + ", which DMA does not link"});
  if (request.buffer && !touches(*request.buffer) && !touches(Space::stack))
    core_.report(rules::wrong_buffer, [&] { return Finding{route()}; });
  if (touches(Space::am) && !(is_in_words(request.source) && is_in_words(request.target)))
    core_.report(rules::misaligned_transfer, [&] {
      const Place& far = from.space == Space::am ? to : from;
      return Finding{route() + ", at an address or of a length that is no multiple of 8", far.name};
    });
}

void Dma::split_rows(const Request& request, unsigned channel) {
  for (size_t offset = 0; offset < request.target.bytes();) {
    Range source = request.source.rest_of_row(offset), target = request.target.rest_of_row(offset);
    offset += source.bytes = target.bytes = std::min(source.bytes, target.bytes);
    pieces_.push_back({source, target, 1u << channel, request.call, core_.site});
  }
}

// Gives the stretch from the base to the last element.
Shape Dma::split_gather(const Request& request, unsigned channel) {
  if (request.target.row_bytes % word_bytes != 0)
    core_.fail(rules::unequal_sides, {text("%s gathers 8-byte elements into rows of %zu bytes",
                                           request.call, request.target.row_bytes)});
  const size_t count = request.target.bytes() / word_bytes;
  const Range offsets = {address_of(request.offsets), count * sizeof *request.offsets};
  const Place place = check_side(Shape::dense(offsets));
  require_settled(offsets, false, place.name);
  if (place.region) core_.share(place, offsets, Use::copy_from);

  size_t reach = 0;
  for (size_t element = 0; element < count; ++element) {
    const size_t offset = request.offsets[element];
    const Range target = {request.target.rest_of_row(element * word_bytes).start, word_bytes};
    pieces_.push_back({{request.source.start + offset, word_bytes},
                       target,
                       1u << channel,
                       request.call,
                       core_.site});
    reach = std::max(reach, offset + word_bytes);
  }
  return Shape::dense({request.source.start, reach});
}

void Dma::record(const Transfer& piece, const Channel& channel) const {
  if (channel.from.region) core_.share(channel.from, piece.source, Use::copy_from);
  if (!channel.to.region) return;
  const bool changes = std::memcmp(piece.source.data(), piece.target.data(), piece.target.bytes);
  core_.share(channel.to, piece.target, changes ? Use::copy_to : Use::copy_same);
}

// Counts the transfer, and gives the time at which it ends.
double Dma::price(const Request& request, const Channel& channel) {
  const size_t bytes = request.target.bytes();
  const bool is_inward = channel.to.space < channel.from.space;
  ++(is_inward ? core_.counts.copies_in : core_.counts.copies_out);
  (is_inward ? core_.counts.bytes_in : core_.counts.bytes_out) += bytes;

  Traffic& traffic = core_.group().traffic;
  const auto carry = [&](Space space, size_t rows, uint64_t& ddr_total) {
    if (space == Space::ddr) {
      ddr_total += bytes;
      traffic.ddr_load += burst_bytes(rows, bytes / rows);
    } else if (!is_local(space)) {
      traffic.gsm_bytes += bytes;
      traffic.gsm_load += bytes;
    }
  };
  if (!request.shares_source)
    carry(channel.from.space, request.offsets ? pieces_.size() : request.source.rows,
          traffic.ddr_bytes_read);
  carry(channel.to.space, request.target.rows, traffic.ddr_bytes_written);

  const Costs& costs = prices();
  const double issue = costs.dma_start_ns * costs.dma_issue_share;
  Clock& clock = core_.clock();
  clock.spend(Resource::dma, issue);
  idle_from_ = std::max(idle_from_, clock.now()) + (costs.dma_start_ns - issue) +
               (pieces_.size() - 1) * costs.dma_row_ns + bytes / costs.dma_gbps;
  return idle_from_;
}

void Dma::wait(unsigned number) {
  if (!(busy_ >> number & 1)) return;
  const Channel& channel = channels_[number];
  // A barrier in between did not order the transfer, which may only now take place.
  const bool has_synchronised = channel.stamp != core_.stamp();
  core_.transfers.complete(1u << number, [&](const Transfer& piece) {
    if (has_synchronised) record(piece, channel);
    piece.land();
  });
  core_.clock().wait_for(Resource::dma, channel.ends);
  busy_ &= ~(1u << number);
  if (!busy_) core_.local = core_.marks.memory();
}

void Dma::wait_for_all() {
  while (busy_) wait(__builtin_ctz(busy_));
}

bool Dma::poll(unsigned number) {
  if (!(busy_ >> number & 1)) return true;
  const double ends = channels_[number].ends;
  Clock& clock = core_.clock();
  if (clock.now() >= ends) return wait(number), true;
  // At least a cycle passes, so that a loop of queries ends whatever the costs are.
  clock.spend(Resource::dma, std::max(prices().sm_cycles, 1.0) / prices().clock_ghz);
  return false;
}

void Dma::search_conflicts(Range range, bool is_write, const char* name) const {
  for (uint32_t rest = busy_; rest; rest &= rest - 1) {
    const Channel& channel = channels_[__builtin_ctz(rest)];
    if (!channel.target.may_overlap(range) && !(is_write && channel.source.may_overlap(range)))
      continue;
    const Transfer* other = core_.transfers.conflicting(range, is_write);
    if (!other) return;
    const char* use = other->target.overlaps(range) ? "writing" : "reading";
    core_.fail(rules::in_flight,
               {text("this %s memory that the %s%s may still be %s", is_write ? "writes" : "reads",
                     other->call, at_line(other->site).c_str(), use),
                name});
  }
}

}  // namespace unwarp::emulation::mt3000
