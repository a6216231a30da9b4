// A core's DMA engine. It moves one transfer at a time, and has many channels to queue them on.
#ifndef UNWARP_MT3000_DMA_HPP
#define UNWARP_MT3000_DMA_HPP

#include <array>
#include <optional>
#include <vector>

#include "machine.hpp"
#include "races.hpp"
#include "regions.hpp"
#include "shape.hpp"
#include "transfers.hpp"

namespace unwarp::emulation::mt3000 {

class Dsp;

// Where an address of device code lies.
struct Place {
  Space space;
  Range object;              // The block, array or allocation; else the whole space.
  const char* name = "";     // Of the object.
  Region* region = nullptr;  // Null in local memory.
};

struct Request {
  const char* call;
  Shape source, target;
  std::optional<int> channel = {};    // Where the caller picks it.
  std::optional<Space> buffer = {};   // What the call is meant for.
  const uint32_t* offsets = nullptr;  // A gather's, which count from the source's start.
  bool shares_source = false;         // Another core's transfer pays for reading it.
};

class Dma {
 public:
  explicit Dma(Dsp& core) : core_(core) {}

  void reset();
  unsigned start(const Request& request);
  void copy(const Request& request) { wait(start(request, blocking_channel)); }
  void wait(unsigned channel);
  void wait_for_all();
  // Lets a little time pass, and completes the transfer if it has ended by then.
  bool poll(unsigned channel);

  // Fails if a transfer in flight writes the range, or reads what would be written.
  void require_settled(Range range, bool is_write, const char* name) const {
    if (busy_) search_conflicts(range, is_write, name);
  }

 private:
  static constexpr unsigned blocking_channel = channel_count;

  struct Channel {
    Shape source, target;
    Place from, to;
    Stamp stamp;  // When it was started.
    double ends;
  };

  unsigned start(const Request& request, unsigned channel);
  unsigned pick_channel(const Request& request);
  Place check_side(const Shape& side) const;
  void check_route(const Request& request, const Place& from, const Place& to) const;
  void split_rows(const Request& request, unsigned channel);
  Shape split_gather(const Request& request, unsigned channel);
  void record(const Transfer& piece, const Channel& channel) const;
  double price(const Request& request, const Channel& channel);
  void search_conflicts(Range range, bool is_write, const char* name) const;

  Dsp& core_;
  std::array<Channel, channel_count + 1> channels_;
  std::vector<Transfer> pieces_;  // Of the transfer that is being started.
  uint32_t busy_ = 0;
  unsigned last_picked_ = 0;
  double idle_from_ = 0;
};

}  // namespace unwarp::emulation::mt3000

#endif
