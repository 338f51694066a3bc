// Devices, contexts and options. BELAY_DEVICES sets the number of devices.
#pragma once

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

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

/// Makes the device current for this thread. The calls are counted: the device stays set until it has been reset as
/// often.
BELAY_API aclError aclrtSetDevice(int32_t deviceId);
/// Takes back one aclrtSetDevice.
BELAY_API aclError aclrtResetDevice(int32_t deviceId);
/// Takes back every aclrtSetDevice at once.
BELAY_API aclError aclrtResetDeviceForce(int32_t deviceId);
/// Gives this thread's current device.
BELAY_API aclError aclrtGetDevice(int32_t* deviceId);
/// Gives the number of devices that the process sees.
BELAY_API aclError aclrtGetDeviceCount(uint32_t* count);

typedef enum { ACL_RT_DEV_RES_CUBE_CORE, ACL_RT_DEV_RES_VECTOR_CORE } aclrtDevResLimitType;

/// Records how many cores the program means to use. It reads that back to size its launches, and Belay does not enforce
/// it.
BELAY_API aclError aclrtSetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t value);
/// These read that limit, and put it back to all of the device's cores.
///@{
BELAY_API aclError aclrtGetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t* value);
BELAY_API aclError aclrtResetDeviceResLimit(int32_t deviceId);
///@}

/// These give a figure of the simulated SoC: a number of cores, or a size in bytes.
///@{
BELAY_API aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value);
BELAY_API aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value);
///@}
/// Gives ACL_HOST.
BELAY_API aclError aclrtGetRunMode(aclrtRunMode* runMode);
/// Gives the name of the simulated SoC, such as "Ascend910B1".
BELAY_API const char* aclrtGetSocName(void);
/// Gives the version of the interface which Belay follows, 1.17.0.
BELAY_API aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion, int32_t* patchVersion);
/// Gives a package's version. Every package has the release whose documentation Belay follows, 9.1.0, which as a number
/// is 90100000.
BELAY_API aclError aclsysGetVersionNum(char* pkgName, int32_t* versionNum);
/// Gives the same release as text.
BELAY_API aclError aclsysGetVersionStr(char* pkgName, char* versionStr);
/// Gives what kernels pass to SetSyncBaseAddr. Cross-core flags need no memory here, so nothing reads it.
BELAY_API aclError aclrtGetHardwareSyncAddr(void** addr);

/// Makes a context on the device, and makes it current for this thread.
BELAY_API aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId);
/// Destroys a context that aclrtCreateContext has made.
BELAY_API aclError aclrtDestroyContext(aclrtContext context);
/// These set and give this thread's current context.
///@{
BELAY_API aclError aclrtSetCurrentContext(aclrtContext context);
BELAY_API aclError aclrtGetCurrentContext(aclrtContext* context);
///@}

typedef enum aclrtFloatOverflowMode {
  ACL_RT_OVERFLOW_MODE_SATURATION,
  ACL_RT_OVERFLOW_MODE_INFNAN,
  ACL_RT_OVERFLOW_MODE_UNDEF
} aclrtFloatOverflowMode;

/// Chooses whether results that overflow saturate, or become infinities and NaN. It holds for the streams that are
/// created afterwards.
BELAY_API aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode);
/// Gives that choice.
BELAY_API aclError aclrtGetDeviceSatMode(aclrtFloatOverflowMode* mode);

typedef enum {
  ACL_OPT_DETERMINISTIC,
  ACL_OPT_ENABLE_DEBUG_KERNEL,
  ACL_OPT_STRONG_CONSISTENCY,
  ACL_OPT_ENABLE_KERNEL_EARLY_START
} aclSysParamOpt;

/// These set and read an option of the process or of the current context, for operators to read. Those of the process
/// start at 0, and those of a context start unset.
///@{
BELAY_API aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value);
BELAY_API aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t* value);
BELAY_API aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value);
BELAY_API aclError aclrtCtxGetSysParamOpt(aclSysParamOpt opt, int64_t* value);
///@}

#ifdef __cplusplus
}
#endif
