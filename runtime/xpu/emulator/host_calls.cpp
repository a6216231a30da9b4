// The host runtime, apart from launches. All work is done when a call returns, so streams and
// events are only handles.
#include <cstdlib>
#include <set>

#include "errors.hpp"
#include "global_memory.hpp"
#include "model.hpp"
#include "observer.hpp"
#include "rules.hpp"
#include "xpu/runtime.h"

using namespace unwarp::emulation;
using namespace unwarp::xpu::emulator;

namespace {

enum class Kind { stream, event, host_memory, registered_memory };

struct Handles {
  std::mutex mutex;
  std::set<std::pair<Kind, void*>> live;
  uintptr_t latest = 0;
};

Handles& handles() { return unwarp::runtime::global<Handles>(); }

int status(bool is_valid) { return is_valid ? XPU_SUCCESS : XPUERR_INVALID_PARAM; }

bool add(Kind kind, void* handle) {
  std::lock_guard lock(handles().mutex);
  return handles().live.insert({kind, handle}).second;
}

bool remove(Kind kind, void* handle) {
  std::lock_guard lock(handles().mutex);
  return handles().live.erase({kind, handle});
}

bool is_live(Kind kind, void* handle) {
  std::lock_guard lock(handles().mutex);
  return handles().live.count({kind, handle});
}

bool is_stream(XPUStream stream) { return !stream || is_live(Kind::stream, stream); }

int create(Kind kind, void** handle) {
  if (!handle) return XPUERR_INVALID_PARAM;
  *handle = reinterpret_cast<void*>(__atomic_add_fetch(&handles().latest, 1, __ATOMIC_RELAXED));
  return status(add(kind, *handle));
}

template <class Value>
int answer(Value* result, uint64_t value) {
  if (result) *result = value;
  return status(result);
}

// Many programs ignore the code, and would go on with wrong data.
int refuse(int error, const std::string& cause, Site site) {
  report_on_host(rules::bad_host_call, {cause}, site);
  return error;
}

// What is wrong with one side of a copy, or null.
const char* flaw_of(Range side, bool is_on_device) {
  const GlobalMemory& memory = device().memory;
  const Range allocation = memory.allocation_at(side.start);
  if (!side.start) return "is null";
  if (!is_on_device)
    return allocation.bytes ? "is device memory, where the kind of copy says host memory" : nullptr;
  if (!allocation.bytes) return "is in no live allocation of the device";
  return allocation.contains(side) ? nullptr : "runs past its allocation";
}

int copy(void* target, const void* source, uint64_t bytes, XPUMemcpyKind kind, Site site) {
  if (static_cast<unsigned>(kind) > XPU_DEVICE_TO_DEVICE)
    return refuse(XPUERR_INVALID_PARAM, text("%d is no kind of xpu_memcpy", kind), site);
  if (!bytes) return XPU_SUCCESS;
  std::lock_guard lock(device().mutex);
  const Range from = {address_of(source), bytes}, to = {address_of(target), bytes};
  if (const char* flaw = flaw_of(from, kind != XPU_HOST_TO_DEVICE))
    return refuse(XPUERR_DMAABORT, text("the source of xpu_memcpy %s", flaw), site);
  if (const char* flaw = flaw_of(to, kind != XPU_DEVICE_TO_HOST))
    return refuse(XPUERR_DMAABORT, text("the destination of xpu_memcpy %s", flaw), site);
  const GlobalMemory::Opened opened_source(device().memory, from),
      opened_target(device().memory, to);
  std::memmove(target, source, bytes);
  if (unwarp::runtime::observer) unwarp::runtime::observer->written(target, source, bytes);
  return XPU_SUCCESS;
}

}  // namespace

int xpu_device_count(int* count) { return answer(count, 1); }
int xpu_set_device(int id) { return id == 0 ? XPU_SUCCESS : XPUERR_INVALID_DEVICE; }
int xpu_current_device(int* id) { return answer(id, 0); }

int xpu_device_get_attr(uint64_t* value, XPUDeviceAttr attribute, int id) {
  if (id != 0) return XPUERR_INVALID_DEVICE;
  switch (attribute) {
    case XPUATTR_MODEL:
      return answer(value, model.product);
    case XPUATTR_MEM_MAIN_CAPACITY:
      return answer(value, model.main_bytes);
    case XPUATTR_MEM_L3_CAPACITY:
      return answer(value, model.l3_bytes);
    case XPUATTR_NUM_CLUSTER:
      return answer(value, model.clusters);
    case XPUATTR_NUM_SDNN:
      return answer(value, model.matrix_engines);
  }
  return XPUERR_INVALID_PARAM;
}

const char* xpu_strerror(int error) {
  switch (std::abs(int64_t{error})) {
    case XPU_SUCCESS:
      return "success";
    case XPUERR_INVALID_DEVICE:
      return "invalid device";
    case XPUERR_UNINIT:
      return "the runtime is not initialised";
    case XPUERR_NODEV:
      return "no device";
    case XPUERR_NOMEM:
      return "out of device memory";
    case XPUERR_INVALID_PARAM:
      return "invalid parameter";
    case XPUERR_NOSUPPORT:
      return "not supported";
    case XPUERR_ABNORMAL:
      return "the device is in an abnormal state";
    case XPUERR_KEXCEPTION:
      return "a kernel raised an exception";
    case XPUERR_TIMEOUT:
      return "timed out";
    case XPUERR_USEAFCLOSE:
      return "used after it was closed";
    case XPUERR_DMAABORT:
      return "a copy had a bad address";
    default:
      return "unknown error";
  }
}

int xpu_malloc(void** pointer, uint64_t bytes, XPUMemoryKind kind) {
  if (!pointer || static_cast<unsigned>(kind) > XPU_MEM_L3) return XPUERR_INVALID_PARAM;
  std::lock_guard lock(device().mutex);
  *pointer = bytes ? device().memory.allocate(bytes, kind) : nullptr;
  return *pointer || !bytes ? XPU_SUCCESS : XPUERR_NOMEM;
}

int xpu_free(void* pointer) {
  std::lock_guard lock(device().mutex);
  if (!pointer || device().memory.release(pointer)) return XPU_SUCCESS;
  return refuse(XPUERR_INVALID_PARAM, "xpu_free got no live allocation's start", UNWARP_CALLER);
}

int xpu_memcpy(void* target, const void* source, uint64_t bytes, XPUMemcpyKind kind) {
  return copy(target, source, bytes, kind, UNWARP_CALLER);
}

int xpu_memcpy_async(void* target, const void* source, uint64_t bytes, XPUMemcpyKind kind,
                     XPUStream stream) {
  if (!is_stream(stream))
    return refuse(XPUERR_INVALID_PARAM, "xpu_memcpy_async got no live stream", UNWARP_CALLER);
  return copy(target, source, bytes, kind, UNWARP_CALLER);
}

int xpu_memcpy_peer(int target_id, void* target, int source_id, const void* source,
                    uint64_t bytes) {
  if (target_id != 0 || source_id != 0)
    return refuse(XPUERR_INVALID_DEVICE, "the emulator has only device 0", UNWARP_CALLER);
  return copy(target, source, bytes, XPU_DEVICE_TO_DEVICE, UNWARP_CALLER);
}

int xpu_host_alloc(void** pointer, uint64_t bytes, unsigned) {
  if (!pointer) return XPUERR_INVALID_PARAM;
  constexpr size_t page_bytes = 4096;
  if (posix_memalign(pointer, page_bytes, bytes) != 0) return XPUERR_NOMEM;
  return status(add(Kind::host_memory, *pointer));
}

int xpu_host_free(void* pointer) {
  if (!remove(Kind::host_memory, pointer)) return status(!pointer);
  std::free(pointer);
  return XPU_SUCCESS;
}

int xpu_host_register(void* pointer, uint64_t bytes, unsigned) {
  return status(pointer && bytes && add(Kind::registered_memory, pointer));
}
int xpu_host_unregister(void* pointer) { return status(remove(Kind::registered_memory, pointer)); }

int xpu_wait(XPUStream stream) { return status(is_stream(stream)); }
int xpu_stream_create(XPUStream* stream) { return create(Kind::stream, stream); }
int xpu_stream_destroy(XPUStream stream) { return status(remove(Kind::stream, stream)); }
int xpu_stream_wait_event(XPUStream stream, XPUEvent event) {
  return status(is_stream(stream) && is_live(Kind::event, event));
}

int xpu_event_create(XPUEvent* event) { return create(Kind::event, event); }
int xpu_event_record(XPUEvent event, XPUStream stream) {
  return status(is_stream(stream) && is_live(Kind::event, event));
}
int xpu_event_wait(XPUEvent event) { return status(is_live(Kind::event, event)); }
int xpu_event_destroy(XPUEvent event) { return status(remove(Kind::event, event)); }
