// The kernels that device files have registered, and the GSM of their programs.
#ifndef UNWARP_MT3000_PROGRAMS_HPP
#define UNWARP_MT3000_PROGRAMS_HPP

#include <array>
#include <map>
#include <string>
#include <vector>

#include "hthread_emulator.h"
#include "machine.hpp"

namespace unwarp::emulation::mt3000 {

class Programs {
 public:
  void add(const unwarp_mt3000_kernel* kernel) { kernels_.push_back(kernel); }
  void remove(const unwarp_mt3000_kernel* kernel);

  // Those of that name. Of several, the ones in the module with that address win, and then those
  // whose file has the image's stem.
  std::vector<const unwarp_mt3000_kernel*> find(const std::string& name, const void* module,
                                                const std::string& image) const;

  // Whether the vendor's build would make this file of a device file.
  bool has_image(const std::string& path) const;

  // A program has one copy of its __gsm__ arrays here, so the clusters take turns with it.
  void lend_gsm(const unwarp_mt3000_kernel& kernel, int cluster);

 private:
  struct Gsm {
    int cluster = -1;
    std::array<std::string, cluster_count> contents;
  };

  std::vector<const unwarp_mt3000_kernel*> kernels_;
  std::map<const char*, Gsm> gsm_;
};

}  // namespace unwarp::emulation::mt3000

#endif
