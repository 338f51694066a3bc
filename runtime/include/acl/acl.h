// The host API: devices, memory and streams. Valid C11 and C++17.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "belay/export.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int aclError;
typedef void* aclrtStream;
enum {
  ACL_SUCCESS = 0,
  ACL_ERROR_INVALID_PARAM = 100000,
  ACL_ERROR_RT_MEMORY_ALLOCATION = 207001,
  ACL_ERROR_RT_AICORE_EXCEPTION = 507015
};
typedef enum aclrtMemMallocPolicy { ACL_MEM_MALLOC_HUGE_FIRST } aclrtMemMallocPolicy;
typedef enum aclrtMemcpyKind {
  ACL_MEMCPY_HOST_TO_HOST,
  ACL_MEMCPY_HOST_TO_DEVICE,
  ACL_MEMCPY_DEVICE_TO_HOST,
  ACL_MEMCPY_DEVICE_TO_DEVICE
} aclrtMemcpyKind;

BELAY_API aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy);
BELAY_API aclError aclrtFree(void* devPtr);
BELAY_API aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind);
BELAY_API aclError aclrtSynchronizeStream(aclrtStream stream);
BELAY_API const char* aclGetRecentErrMsg(void);

#ifdef __cplusplus
}
#endif
