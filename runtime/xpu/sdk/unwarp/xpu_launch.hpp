// What host code in the XPU's dialect uses in place of <<<...>>>.
//
//   k<<<8, 64, stream>>>(x)   becomes   (configure(8, 64, stream), k(x), launch_status())
#ifndef UNWARP_XPU_LAUNCH_HPP
#define UNWARP_XPU_LAUNCH_HPP

#include "../xpu/runtime.h"
#include "unwarp/launch.hpp"

namespace unwarp::xpu {

// A temporary that lasts for the launch expression.
class Launch {
 public:
  Launch(int clusters, int cores, XPUStream stream)
      : clusters(clusters),
        cores(cores),
        stream(stream),
        outer_(std::exchange(innermost, this)),
        configuration_(for_runtime()) {}
  ~Launch() { innermost = outer_; }

  int result() const {
    if (status != XPU_SUCCESS || configuration_.result() == cudaSuccess) return status;
    return XPUERR_INVALID_PARAM;
  }

  static inline thread_local Launch* innermost = nullptr;

  const int clusters, cores;
  const XPUStream stream;
  int status = XPU_SUCCESS;  // The emulator's.

 private:
  Configuration for_runtime() const {
#ifdef UNWARP_XPU
    // The emulator judges the counts and the stream, so the runtime must let them all through.
    const auto allowed = [](int count) { return count < 1 || count > 1024 ? 1 : count; };
    return {dim3(allowed(clusters)), dim3(allowed(cores)), 0, nullptr};
#else
    return {dim3(clusters), dim3(cores), 0, static_cast<cudaStream_t>(stream)};
#endif
  }

  Launch* outer_;
  Configuration configuration_;
};

inline Launch configure(int clusters, int cores, XPUStream stream = nullptr) {
  return {clusters, cores, stream};
}

inline int launch_status() { return Launch::innermost->result(); }

}  // namespace unwarp::xpu

#endif
