// The device as the host sees it.
#ifndef UNWARP_MT3000_CHIP_HPP
#define UNWARP_MT3000_CHIP_HPP

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "group.hpp"
#include "programs.hpp"

namespace unwarp::emulation::mt3000 {

struct Cluster {
  bool is_open = false;
  std::optional<std::string> image;
  uint64_t taken_cores = 0, taken_barriers = 0, taken_locks = 0;
};

// What hthread_group_create makes.
struct Reservation {
  int cluster;
  unsigned cores;
  std::optional<Order> pending = {};
  bool has_failed = false;
};

// A launch runs only when something depends on its end, so that a missing wait shows.
struct Chip {
  void finish(Reservation& group);
  void finish_all();

  std::mutex mutex;
  Cluster clusters[cluster_count];
  std::map<int, Reservation> groups;
  int next_group = 0;
  Allocations allocations;
  Programs programs;
};

// The chip, for the length of one call by the host at `site`.
class HostCall {
 public:
  explicit HostCall(Site site);

  // These end the process if there is none.
  Cluster& cluster(int number);
  Reservation& group(int id);

  [[noreturn]] void fail(const Rule& rule, const std::string& cause);

  Chip& chip;
  const Site site;

 private:
  std::lock_guard<std::mutex> lock_;
};

}  // namespace unwarp::emulation::mt3000

#endif
