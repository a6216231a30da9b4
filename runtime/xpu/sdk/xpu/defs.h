/* The types and constants of the XPU host runtime. */
#ifndef UNWARP_XPU_DEFS_H
#define UNWARP_XPU_DEFS_H

typedef void* XPUStream;
typedef void* XPUEvent;
typedef void* XPUFunc;

typedef enum XPUMemoryKind { XPU_MEM_MAIN = 0, XPU_MEM_HBM = 0, XPU_MEM_L3 = 1 } XPUMemoryKind;

typedef enum XPUMemcpyKind {
  XPU_DEVICE_TO_HOST = 0,
  XPU_HOST_TO_DEVICE = 1,
  XPU_DEVICE_TO_DEVICE = 2
} XPUMemcpyKind;

typedef enum XPUDeviceAttr {
  XPUATTR_MODEL = 4,
  XPUATTR_MEM_MAIN_CAPACITY = 5,
  XPUATTR_MEM_L3_CAPACITY = 6,
  XPUATTR_NUM_CLUSTER = 7,
  XPUATTR_NUM_SDNN = 8
} XPUDeviceAttr;

/* Values of XPUATTR_MODEL. */
enum { K200 = 0, R200 = 2, R300 = 3, KL3 = 300 };

enum {
  XPU_SUCCESS = 0,
  XPUERR_INVALID_DEVICE = 701,
  XPUERR_UNINIT = 702,
  XPUERR_NODEV = 703,
  XPUERR_NOMEM = 705,
  XPUERR_INVALID_PARAM = 707,
  XPUERR_NOSUPPORT = 712,
  XPUERR_ABNORMAL = 713,
  XPUERR_KEXCEPTION = 714,
  XPUERR_TIMEOUT = 715,
  XPUERR_USEAFCLOSE = 717,
  XPUERR_DMAABORT = 809
};

#endif
