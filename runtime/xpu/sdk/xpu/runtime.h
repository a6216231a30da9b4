/* The XPU host runtime. Calls return XPU_SUCCESS or an XPUERR_ code. */
#ifndef UNWARP_XPU_RUNTIME_H
#define UNWARP_XPU_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#include "defs.h"

#ifdef __cplusplus
#define UNWARP_XPU_DEFAULT(value) = value
extern "C" {
#else
#define UNWARP_XPU_DEFAULT(value)
#endif

int xpu_device_count(int* count);
int xpu_set_device(int device);
int xpu_current_device(int* device);
int xpu_device_get_attr(uint64_t* value, XPUDeviceAttr attribute, int device);
/* Takes a code of either sign. */
const char* xpu_strerror(int error);

int xpu_malloc(void** pointer, uint64_t bytes, XPUMemoryKind kind UNWARP_XPU_DEFAULT(XPU_MEM_MAIN));
int xpu_free(void* pointer);
int xpu_memcpy(void* target, const void* source, uint64_t bytes, XPUMemcpyKind kind);
int xpu_memcpy_async(void* target, const void* source, uint64_t bytes, XPUMemcpyKind kind,
                     XPUStream stream UNWARP_XPU_DEFAULT(NULL));
int xpu_memcpy_peer(int target_device, void* target, int source_device, const void* source,
                    uint64_t bytes);

int xpu_host_alloc(void** pointer, uint64_t bytes, unsigned flags UNWARP_XPU_DEFAULT(0));
int xpu_host_free(void* pointer);
int xpu_host_register(void* pointer, uint64_t bytes, unsigned flags UNWARP_XPU_DEFAULT(0));
int xpu_host_unregister(void* pointer);

/* A null stream is the default one. */
int xpu_wait(XPUStream stream UNWARP_XPU_DEFAULT(NULL));
int xpu_stream_create(XPUStream* stream);
int xpu_stream_destroy(XPUStream stream);
int xpu_stream_wait_event(XPUStream stream, XPUEvent event);
int xpu_event_create(XPUEvent* event);
int xpu_event_record(XPUEvent event, XPUStream stream UNWARP_XPU_DEFAULT(NULL));
int xpu_event_wait(XPUEvent event);
int xpu_event_destroy(XPUEvent event);

/* A launch in three steps. In the emulator, `function` comes from unwarp::xpu::function_of. */
int xpu_launch_config(int clusters, int cores, XPUStream stream UNWARP_XPU_DEFAULT(NULL));
int xpu_launch_argument_set(const void* argument, size_t bytes, size_t offset);
int xpu_launch_async(XPUFunc function);

#ifdef __cplusplus
}
#endif

#undef UNWARP_XPU_DEFAULT

/* The support library of the XPU targets is built without their macros, but sees its own header. */
#if !defined(UNWARP_XPU) && !defined(UNWARP_XPU_EMULATOR) && !defined(UNWARP_PARSING) && \
    !__has_include("unwarp/xpu/device.hpp")
#include "runtime_on_cpu.h"
#endif

#endif
