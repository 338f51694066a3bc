// The host API's types and error codes, and the calls that need no device.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "belay/export.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int aclError;
typedef uint16_t aclFloat16;
typedef void *aclrtContext, *aclrtStream, *aclrtEvent, *aclrtNotify, *aclrtFuncHandle, *aclrtDrvMemHandle, *aclmdlRI;
typedef struct aclDataBuffer aclDataBuffer;

#define ACL_SUCCESS 0
#define ACL_ERROR_NONE 0
#define ACL_RT_SUCCESS 0
#define ACL_ERROR_INVALID_PARAM 100000
#define ACL_ERROR_UNINITIALIZE 100001
#define ACL_ERROR_REPEAT_INITIALIZE 100002
#define ACL_ERROR_INVALID_FILE 100003
#define ACL_ERROR_REPEAT_FINALIZE 100037
#define ACL_ERROR_BAD_ALLOC 200000
#define ACL_ERROR_API_NOT_SUPPORT 200001
#define ACL_ERROR_INVALID_DEVICE 200002
#define ACL_ERROR_FEATURE_UNSUPPORTED 200006
#define ACL_ERROR_INTERNAL_ERROR 500000
#define ACL_ERROR_FAILURE 500001
#define ACL_ERROR_RT_FAILURE 500003
#define ACL_ERROR_RT_PARAM_INVALID 107000
#define ACL_ERROR_RT_INVALID_DEVICEID 107001
#define ACL_ERROR_RT_CONTEXT_NULL 107002
#define ACL_ERROR_RT_STREAM_CONTEXT 107003
#define ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID 107006
#define ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL 107007
#define ACL_ERROR_RT_STREAM_SUBSCRIBE 107011
#define ACL_ERROR_RT_THREAD_SUBSCRIBE 107012
#define ACL_ERROR_RT_STREAM_NO_CB_REG 107015
#define ACL_ERROR_RT_INVALID_HANDLE 107017
#define ACL_ERROR_RT_WAIT_TIMEOUT 107019
#define ACL_ERROR_RT_SYSPARAMOPT_NOT_SET 107021
#define ACL_ERROR_RT_STREAM_ABORT 107023
#define ACL_ERROR_RT_CAPTURE_DEPENDENCY 107024
#define ACL_ERROR_RT_STREAM_UNJOINED 107025
#define ACL_ERROR_RT_MODEL_CAPTURED 107026
#define ACL_ERROR_RT_STREAM_CAPTURED 107027
#define ACL_ERROR_RT_EVENT_CAPTURED 107028
#define ACL_ERROR_RT_STREAM_NOT_CAPTURED 107029
#define ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT 107030
#define ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED 107036
#define ACL_ERROR_RT_STREAM_CAPTURE_WRONG_THREAD 107038
#define ACL_ERROR_RT_FEATURE_NOT_SUPPORT 207000
#define ACL_ERROR_RT_MEMORY_ALLOCATION 207001
#define ACL_ERROR_RT_MEMORY_FREE 207002
#define ACL_ERROR_RT_INTERNAL_ERROR 507000
#define ACL_ERROR_RT_SOC_VERSION 507008
#define ACL_ERROR_RT_REPORT_TIMEOUT 507012
#define ACL_ERROR_RT_AICORE_TIMEOUT 507014
#define ACL_ERROR_RT_AICORE_EXCEPTION 507015
#define ACL_ERROR_RT_AICORE_TRAP_EXCEPTION 507016
#define ACL_ERROR_RT_VECTOR_CORE_TIMEOUT 507034
#define ACL_ERROR_RT_VECTOR_CORE_EXCEPTION 507035
#define ACL_ERROR_RT_VECTOR_CORE_TRAP_EXCEPTION 507036
#define ACL_ERROR_RT_STREAM_SYNC_TIMEOUT 507046
#define ACL_ERROR_RT_EVENT_SYNC_TIMEOUT 507047
#define ACL_ERROR_HOST_MEMORY_ALREADY_REGISTERED 507910
#define ACL_ERROR_HOST_MEMORY_NOT_REGISTERED 507911

typedef enum {
  ACL_DT_UNDEFINED = -1,
  ACL_FLOAT,
  ACL_FLOAT16,
  ACL_INT8,
  ACL_INT32,
  ACL_UINT8,
  ACL_INT16 = 6,
  ACL_UINT16,
  ACL_UINT32,
  ACL_INT64,
  ACL_UINT64,
  ACL_DOUBLE,
  ACL_BOOL,
  ACL_STRING,
  ACL_COMPLEX64 = 16,
  ACL_COMPLEX128,
  ACL_BF16 = 27,
  ACL_INT4 = 29,
  ACL_UINT1,
  ACL_COMPLEX32 = 33,
  ACL_HIFLOAT8,
  ACL_FLOAT8_E5M2,
  ACL_FLOAT8_E4M3FN,
  ACL_FLOAT8_E8M0,
  ACL_FLOAT6_E3M2,
  ACL_FLOAT6_E2M3,
  ACL_FLOAT4_E2M1,
  ACL_FLOAT4_E1M2,
} aclDataType;

typedef enum {
  ACL_FORMAT_UNDEFINED = -1,
  ACL_FORMAT_NCHW,
  ACL_FORMAT_NHWC,
  ACL_FORMAT_ND,
  ACL_FORMAT_NC1HWC0,
  ACL_FORMAT_FRACTAL_Z,
  ACL_FORMAT_NC1HWC0_C04 = 12,
  ACL_FORMAT_HWCN = 16,
  ACL_FORMAT_NDHWC = 27,
  ACL_FORMAT_FRACTAL_NZ = 29,
  ACL_FORMAT_NCDHW,
  ACL_FORMAT_NDC1HWC0 = 32,
  ACL_FRACTAL_Z_3D,
  ACL_FORMAT_NC = 35,
  ACL_FORMAT_NCL = 47,
} aclFormat;

typedef enum { ACL_RT_THREAD_LEVEL } aclrtLastErrLevel;

/// Begins the use of acl. A second call returns ACL_ERROR_REPEAT_INITIALIZE, which may be ignored. The file at
/// `configPath` must exist; its settings, which are for the vendor's dump and profiling tools, are not used.
BELAY_API aclError aclInit(const char* configPath);
/// Ends the use of acl that aclInit began.
BELAY_API aclError aclFinalize(void);

/// Says why this thread's last failing call failed, or null. The text lasts until the next call of this function.
BELAY_API const char* aclGetRecentErrMsg(void);
/// Gives this thread's last error, and clears it.
BELAY_API aclError aclrtGetLastError(aclrtLastErrLevel level);
/// Gives this thread's last error, and leaves it in place.
BELAY_API aclError aclrtPeekAtLastError(aclrtLastErrLevel level);

/// Converts the bits of a half to float, exactly.
BELAY_API float aclFloat16ToFloat(aclFloat16 value);
/// Converts a float to the bits of a half. It rounds to nearest, with ties to even.
BELAY_API aclFloat16 aclFloatToFloat16(float value);
/// Gives the bytes that one element takes, or 0 for a type that has no whole number of them.
BELAY_API size_t aclDataTypeSize(aclDataType dataType);

/// Makes a data buffer. A data buffer holds a pointer and a size, and does not own the memory.
BELAY_API aclDataBuffer* aclCreateDataBuffer(void* data, size_t size);
/// Destroys the data buffer, and leaves the memory that it points to alone.
BELAY_API aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer);
/// Points the data buffer at `size` bytes from `data` on.
BELAY_API aclError aclUpdateDataBuffer(aclDataBuffer* dataBuffer, void* data, size_t size);
/// Gives the pointer that the data buffer holds.
BELAY_API void* aclGetDataBufferAddr(const aclDataBuffer* dataBuffer);
/// Gives the size that the data buffer holds, in bytes.
BELAY_API size_t aclGetDataBufferSizeV2(const aclDataBuffer* dataBuffer);

#ifdef __cplusplus
}
#endif
