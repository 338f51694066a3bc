// Devices, contexts, memory, streams and events.
//
// Work runs to its end when it is submitted, so an asynchronous call is complete when it returns. The error of a kernel
// is kept until a call synchronises with its stream.
#pragma once

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

// Devices and contexts. There is one device; any ID from 0 to 63 names it, since programs hard-code theirs.

typedef enum aclrtRunMode { ACL_DEVICE, ACL_HOST } aclrtRunMode;

typedef enum {
  ACL_DEV_ATTR_AICORE_CORE_NUM = 101,
  ACL_DEV_ATTR_CUBE_CORE_NUM,
  ACL_DEV_ATTR_VECTOR_CORE_NUM = 201,
  ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE = 204,
  ACL_DEV_ATTR_LOCAL_MEM_PER_VECTOR_CORE = ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE,
  ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE = 301,
  ACL_DEV_ATTR_L2_CACHE_SIZE,
} aclrtDevAttr;

typedef enum { ACL_DEVICE_INFO_AI_CORE_NUM, ACL_DEVICE_INFO_VECTOR_CORE_NUM, ACL_DEVICE_INFO_L2_SIZE } aclDeviceInfo;

BELAY_API aclError aclrtSetDevice(int32_t deviceId);
BELAY_API aclError aclrtResetDevice(int32_t deviceId);
BELAY_API aclError aclrtResetDeviceForce(int32_t deviceId);
BELAY_API aclError aclrtGetDevice(int32_t* deviceId);
BELAY_API aclError aclrtGetDeviceCount(uint32_t* count);
BELAY_API aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value);
BELAY_API aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value);
BELAY_API aclError aclrtGetRunMode(aclrtRunMode* runMode);
/// Null if BELAY_SOC names no known part.
BELAY_API const char* aclrtGetSocName(void);
/// What kernels pass to SetSyncBaseAddr. Cross-core flags need no memory here, so nothing reads it.
BELAY_API aclError aclrtGetHardwareSyncAddr(void** addr);

BELAY_API aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId);
BELAY_API aclError aclrtDestroyContext(aclrtContext context);
BELAY_API aclError aclrtSetCurrentContext(aclrtContext context);
BELAY_API aclError aclrtGetCurrentContext(aclrtContext* context);

// Memory. The policy and the attribute choose among page sizes and memory kinds, of which there is one.

typedef enum aclrtMemMallocPolicy {
  ACL_MEM_MALLOC_HUGE_FIRST,
  ACL_MEM_MALLOC_HUGE_ONLY,
  ACL_MEM_MALLOC_NORMAL_ONLY,  //
  ACL_MEM_MALLOC_HUGE_FIRST_P2P,
  ACL_MEM_MALLOC_HUGE_ONLY_P2P,
  ACL_MEM_MALLOC_NORMAL_ONLY_P2P,  //
  ACL_MEM_MALLOC_HUGE1G_ONLY,
  ACL_MEM_MALLOC_HUGE1G_ONLY_P2P,  //
  ACL_MEM_TYPE_LOW_BAND_WIDTH = 0x100,
  ACL_MEM_TYPE_HIGH_BAND_WIDTH = 0x1000
} aclrtMemMallocPolicy;

typedef enum aclrtMemcpyKind {
  ACL_MEMCPY_HOST_TO_HOST,
  ACL_MEMCPY_HOST_TO_DEVICE,  //
  ACL_MEMCPY_DEVICE_TO_HOST,
  ACL_MEMCPY_DEVICE_TO_DEVICE,
  ACL_MEMCPY_DEFAULT
} aclrtMemcpyKind;

typedef enum aclrtMemAttr {
  ACL_DDR_MEM,
  ACL_HBM_MEM,
  ACL_DDR_MEM_HUGE,
  ACL_DDR_MEM_NORMAL,
  ACL_HBM_MEM_HUGE,
  ACL_HBM_MEM_NORMAL
} aclrtMemAttr;

BELAY_API aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy);
BELAY_API aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy);
BELAY_API aclError aclrtFree(void* devPtr);
BELAY_API aclError aclrtMallocHost(void** hostPtr, size_t size);
BELAY_API aclError aclrtFreeHost(void* hostPtr);
BELAY_API aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total);

/// The addresses decide the direction, as on the device; `kind` is only checked.
BELAY_API aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind);
BELAY_API aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                                    aclrtStream stream);
BELAY_API aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                                 aclrtMemcpyKind kind);
BELAY_API aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                                      size_t height, aclrtMemcpyKind kind, aclrtStream stream);
/// Sets `count` bytes to the low byte of `value`.
BELAY_API aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count);
BELAY_API aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream);

// Streams. Null is the default stream. Priorities, flags and timeouts change nothing, since no work is ever pending.

#define ACL_STREAM_FAST_LAUNCH 1U
#define ACL_STREAM_FAST_SYNC 2U

typedef enum aclrtStreamStatus { ACL_STREAM_STATUS_COMPLETE, ACL_STREAM_STATUS_NOT_READY } aclrtStreamStatus;

BELAY_API aclError aclrtCreateStream(aclrtStream* stream);
BELAY_API aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority, uint32_t flag);
BELAY_API aclError aclrtDestroyStream(aclrtStream stream);
BELAY_API aclError aclrtDestroyStreamForce(aclrtStream stream);
BELAY_API aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status);
BELAY_API aclError aclrtSynchronizeStream(aclrtStream stream);
BELAY_API aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout);
BELAY_API aclError aclrtSynchronizeDevice(void);
BELAY_API aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout);

// Events. Their times are the host's.

#define ACL_EVENT_SYNC 1U
#define ACL_EVENT_CAPTURE_STREAM_PROGRESS 2U
#define ACL_EVENT_TIME_LINE 8U

typedef enum aclrtEventRecordedStatus {
  ACL_EVENT_RECORDED_STATUS_NOT_READY,
  ACL_EVENT_RECORDED_STATUS_COMPLETE
} aclrtEventRecordedStatus;

BELAY_API aclError aclrtCreateEvent(aclrtEvent* event);
BELAY_API aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag);
BELAY_API aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag);
BELAY_API aclError aclrtDestroyEvent(aclrtEvent event);
BELAY_API aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);
BELAY_API aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream);
BELAY_API aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status);
BELAY_API aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);
BELAY_API aclError aclrtSynchronizeEvent(aclrtEvent event);
BELAY_API aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout);
BELAY_API aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent);

#ifdef __cplusplus
}
#endif
