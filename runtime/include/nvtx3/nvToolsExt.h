/* NVTX marks and ranges. No tool listens, so these do nothing, as on a GPU with no profiler. */
#ifndef UNWARP_NVTX_H
#define UNWARP_NVTX_H

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE
} nvtxMessageType_t;

typedef struct nvtxEventAttributes_t {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t messageType;
  union {
    const char *ascii;
    const wchar_t *unicode;
  } message;
} nvtxEventAttributes_t;

#define UNWARP_NVTX static __inline__

/* Each of these comes with a narrow string, a wide string or a structure. */
#define UNWARP_NVTX_EVENTS(suffix, Message) \
  UNWARP_NVTX void nvtxMark##suffix(const Message *message) { (void)message; } \
  UNWARP_NVTX int nvtxRangePush##suffix(const Message *message) { \
    return (void)message, NVTX_NO_PUSH_POP_TRACKING; \
  } \
  UNWARP_NVTX nvtxRangeId_t nvtxRangeStart##suffix(const Message *message) { \
    return (void)message, 0; \
  }
UNWARP_NVTX_EVENTS(A, char)
UNWARP_NVTX_EVENTS(W, wchar_t)
UNWARP_NVTX_EVENTS(Ex, nvtxEventAttributes_t)
#undef UNWARP_NVTX_EVENTS

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA

UNWARP_NVTX int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
UNWARP_NVTX void nvtxRangeEnd(nvtxRangeId_t range) { (void)range; }
UNWARP_NVTX void nvtxNameOsThreadA(uint32_t thread, const char *name) { (void)thread, (void)name; }
UNWARP_NVTX void nvtxNameCategoryA(uint32_t category, const char *name) {
  (void)category, (void)name;
}

UNWARP_NVTX nvtxDomainHandle_t nvtxDomainCreateA(const char *name) {
  return (void)name, (nvtxDomainHandle_t)0;
}
UNWARP_NVTX void nvtxDomainDestroy(nvtxDomainHandle_t domain) { (void)domain; }
UNWARP_NVTX int nvtxDomainRangePushEx(nvtxDomainHandle_t domain,
                                      const nvtxEventAttributes_t *event) {
  return (void)domain, nvtxRangePushEx(event);
}
UNWARP_NVTX int nvtxDomainRangePop(nvtxDomainHandle_t domain) {
  return (void)domain, nvtxRangePop();
}

#endif
