// Modelled time, and what it went on.
#ifndef UNWARP_MT3000_CLOCK_HPP
#define UNWARP_MT3000_CLOCK_HPP

#include <array>

namespace unwarp::emulation::mt3000 {

enum class Resource {
  scalar,
  vector,
  direct_ddr,
  direct_gsm,
  dma,
  synchronisation,
  ddr_bandwidth,
  gsm_bandwidth,
  launch,
  count
};

// In nanoseconds since the launch.
class Clock {
 public:
  double now() const { return now_; }
  double spent_on(Resource resource) const { return spent_[static_cast<int>(resource)]; }

  void spend(Resource resource, double time) {
    spent_[static_cast<int>(resource)] += time;
    now_ += time;
  }

  void wait_for(Resource resource, double moment) {
    if (moment > now_) spend(resource, moment - now_);
  }

  // The later clock brings its history along, so the last of all tells the critical path.
  void join(const Clock& other) {
    if (other.now_ > now_) *this = other;
  }

 private:
  double now_ = 0;
  std::array<double, static_cast<int>(Resource::count)> spent_ = {};
};

}  // namespace unwarp::emulation::mt3000

#endif
