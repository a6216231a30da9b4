// Stream work runs when it is submitted, one item at a time, which keeps every order CUDA promises.
#ifndef UNWARP_SRC_STREAMS_HPP
#define UNWARP_SRC_STREAMS_HPP

#include <mutex>

#include "errors.hpp"

namespace unwarp::runtime {

bool is_stream(cudaStream_t stream);

// Waits for the work of other host threads, and keeps them out while the result is held.
std::unique_lock<std::mutex> take_device();

// Runs the body of an API call as an item of work in `stream`.
template <class Body>
cudaError_t stream_call(cudaStream_t stream, Body body) {
  const auto turn = take_device();
  return device_call([&] { return is_stream(stream) ? body() : cudaErrorInvalidResourceHandle; });
}

inline cudaError_t synchronize(cudaStream_t stream) {
  return stream_call(stream, [] { return cudaSuccess; });
}

void destroy_streams_and_events();

}  // namespace unwarp::runtime

#endif
