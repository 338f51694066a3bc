// Kernels that a program loads by name, from what aclrtc or ascendc_fatbin_library() has built. A binary for the device
// itself is refused.
#pragma once

#include "acl/acl_base.h"

#ifdef __cplusplus
// Programs include acl.h inside an extern "C" of their own, where a template cannot stand.
extern "C++" {
#include "belay/core/dim3.h"
}

extern "C" {
#endif

typedef void* aclrtBinary;
typedef void* aclrtBinHandle;
typedef void* aclrtFuncHandle;
typedef void* aclrtArgsHandle;
typedef void* aclrtParamHandle;

#define ACL_RT_BINARY_MAGIC_ELF_AICORE 0x43554245U
#define ACL_RT_BINARY_MAGIC_ELF_VECTOR_CORE 0x41415246U
#define ACL_RT_BINARY_MAGIC_ELF_CUBE_CORE 0x41494343U

typedef enum aclrtBinaryLoadOptionType {
  ACL_RT_BINARY_LOAD_OPT_LAZY_LOAD = 1,  ///< It bears only on speed.
  ACL_RT_BINARY_LOAD_OPT_LAZY_MAGIC = 2,
  ACL_RT_BINARY_LOAD_OPT_MAGIC = 2,            ///< Any of the three, since each kernel records its own cores.
  ACL_RT_BINARY_LOAD_OPT_CPU_KERNEL_MODE = 3,  ///< Refused.
} aclrtBinaryLoadOptionType;

typedef union aclrtBinaryLoadOptionValue {
  uint32_t isLazyLoad;
  uint32_t magic;
  int32_t cpuKernelMode;
  uint32_t rsv[4];
} aclrtBinaryLoadOptionValue;

typedef struct {
  aclrtBinaryLoadOptionType type;
  aclrtBinaryLoadOptionValue value;
} aclrtBinaryLoadOption;

typedef struct aclrtBinaryLoadOptions {
  aclrtBinaryLoadOption* options;
  size_t numOpt;
} aclrtBinaryLoadOptions;

/// Keeps a pointer to `data`, for aclrtBinaryLoad. Returns null if there is no data.
BELAY_API aclrtBinary aclrtCreateBinary(const void* data, size_t dataLen);
/// Destroys what aclrtCreateBinary has made.
BELAY_API aclError aclrtDestroyBinary(aclrtBinary binary);
/// These load a binary: from aclrtCreateBinary, from `length` bytes of memory, or from a file. One that is damaged, or
/// is from another version of Belay, is refused.
///@{
BELAY_API aclError aclrtBinaryLoad(aclrtBinary binary, aclrtBinHandle* binHandle);
BELAY_API aclError aclrtBinaryLoadFromData(const void* data, size_t length, const aclrtBinaryLoadOptions* options,
                                           aclrtBinHandle* binHandle);
BELAY_API aclError aclrtBinaryLoadFromFile(const char* binPath, aclrtBinaryLoadOptions* options,
                                           aclrtBinHandle* binHandle);
///@}
/// Unloads a binary. Its functions cannot be launched afterwards.
BELAY_API aclError aclrtBinaryUnLoad(aclrtBinHandle binHandle);

/// Finds a kernel in a binary. `kernelName` is the name without its namespace, or what aclrtcGetLoweredName has given.
BELAY_API aclError aclrtBinaryGetFunction(aclrtBinHandle binHandle, const char* kernelName,
                                          aclrtFuncHandle* funcHandle);
/// Writes the kernel's name into `maxLen` bytes.
BELAY_API aclError aclrtGetFunctionName(aclrtFuncHandle funcHandle, uint32_t maxLen, char* name);
/// Gives the binary that holds the kernel.
BELAY_API aclError aclrtFunctionGetBinary(aclrtFuncHandle funcHandle, aclrtBinHandle* binHandle);
/// Gives the number of the kernel's parameters.
BELAY_API aclError aclrtFunctionGetParamCount(const void* func, size_t* paramCount);
/// Says where a parameter lies in a block of arguments. None is aligned to less than 4 bytes.
BELAY_API aclError aclrtFunctionGetParamInfo(const void* func, size_t paramIndex, size_t* paramOffset,
                                             size_t* paramSize);

// A list of arguments. A placeholder is a pointer to data that each launch copies to the device.

/// Starts an empty list of arguments for the kernel.
BELAY_API aclError aclrtKernelArgsInit(aclrtFuncHandle funcHandle, aclrtArgsHandle* argsHandle);
/// Copies the next argument into the list. It fails unless `paramSize` is that of the kernel's next parameter.
BELAY_API aclError aclrtKernelArgsAppend(aclrtArgsHandle argsHandle, void* param, size_t paramSize,
                                         aclrtParamHandle* paramHandle);
/// Appends a placeholder: a pointer to data that each launch copies to the device.
BELAY_API aclError aclrtKernelArgsAppendPlaceHolder(aclrtArgsHandle argsHandle, aclrtParamHandle* paramHandle);
/// Gives `dataSize` bytes on the host, to be filled with a placeholder's data.
BELAY_API aclError aclrtKernelArgsGetPlaceHolderBuffer(aclrtArgsHandle argsHandle, aclrtParamHandle paramHandle,
                                                       size_t dataSize, void** bufferAddr);
/// Replaces one argument. The list must be finalised again afterwards.
BELAY_API aclError aclrtKernelArgsParaUpdate(aclrtArgsHandle argsHandle, aclrtParamHandle paramHandle, void* param,
                                             size_t paramSize);
/// Closes the list, which a launch may then take.
BELAY_API aclError aclrtKernelArgsFinalize(aclrtArgsHandle argsHandle);

typedef enum { ACL_RT_ENGINE_TYPE_AIC = 0, ACL_RT_ENGINE_TYPE_AIV } aclrtEngineType;

/// Belay takes the schedule mode, the size of dynamic UB and the hint to prefetch. It refuses the others unless they
/// are 0.
typedef enum aclrtLaunchKernelAttrId {
  ACL_RT_LAUNCH_KERNEL_ATTR_SCHEM_MODE = 1,
  ACL_RT_LAUNCH_KERNEL_ATTR_LOCAL_MEMORY_SIZE = 2,
  ACL_RT_LAUNCH_KERNEL_ATTR_DYN_UBUF_SIZE = 2,
  ACL_RT_LAUNCH_KERNEL_ATTR_ENGINE_TYPE = 3,
  ACL_RT_LAUNCH_KERNEL_ATTR_BLOCKDIM_OFFSET = 4,
  ACL_RT_LAUNCH_KERNEL_ATTR_BLOCK_TASK_PREFETCH = 5,
  ACL_RT_LAUNCH_KERNEL_ATTR_DATA_DUMP = 6,
  ACL_RT_LAUNCH_KERNEL_ATTR_TIMEOUT = 7,
  ACL_RT_LAUNCH_KERNEL_ATTR_TIMEOUT_US = 8,
  ACL_RT_LAUNCH_KERNEL_ATTR_ENABLE_PROFILING = 9,
} aclrtLaunchKernelAttrId;

typedef struct {
  uint32_t timeoutLow, timeoutHigh;
} aclrtTimeoutUs;

typedef union aclrtLaunchKernelAttrValue {
  uint8_t schemMode;
  uint32_t localMemorySize;
  uint32_t dynUBufSize;
  aclrtEngineType engineType;
  uint32_t blockDimOffset;
  uint8_t isBlockTaskPrefetch;
  uint8_t isDataDump;
  uint16_t timeout;
  aclrtTimeoutUs timeoutUs;
  uint8_t enableProfiling;
  uint32_t rsv[4];
} aclrtLaunchKernelAttrValue;

typedef struct aclrtLaunchKernelAttr {
  aclrtLaunchKernelAttrId id;
  aclrtLaunchKernelAttrValue value;
} aclrtLaunchKernelAttr;

typedef struct aclrtLaunchKernelCfg {
  aclrtLaunchKernelAttr* attrs;
  size_t numAttrs;
} aclrtLaunchKernelCfg;

/// In a block of arguments, the pointer at `addrOffset` is to point to the device's copy of the bytes at `dataOffset`.
typedef struct {
  uint32_t addrOffset, dataOffset;
} aclrtPlaceHolderInfo;

// As with <<<>>>, a fault in the kernel is returned by the next call that waits for the stream.

/// Launches the kernel with a list of arguments. As with <<<>>>, a fault in the kernel is returned by the next call
/// that waits for the stream.
BELAY_API aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle funcHandle, uint32_t numBlocks, aclrtStream stream,
                                               aclrtLaunchKernelCfg* cfg, aclrtArgsHandle argsHandle, void* reserve);
/// Launches a kernel. `args` has a pointer to each argument.
BELAY_API aclError aclrtLaunchKernelWithArgsArray(void* func, uint32_t numBlocks, aclrtStream stream,
                                                  aclrtLaunchKernelCfg* cfg, void** args);
/// Launches the kernel with a block of arguments in the host's memory, which is copied.
BELAY_API aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle funcHandle, uint32_t numBlocks, aclrtStream stream,
                                                 aclrtLaunchKernelCfg* cfg, void* hostArgs, size_t argsSize,
                                                 aclrtPlaceHolderInfo* placeHolderArray, size_t placeHolderNum);
/// Launches a kernel. The block of arguments is in device memory, and is read when this is called.
BELAY_API aclError aclrtLaunchKernel(aclrtFuncHandle funcHandle, uint32_t numBlocks, const void* argsData,
                                     size_t argsSize, aclrtStream stream);
/// Is aclrtLaunchKernel with a configuration.
BELAY_API aclError aclrtLaunchKernelV2(aclrtFuncHandle funcHandle, uint32_t numBlocks, const void* argsData,
                                       size_t argsSize, aclrtLaunchKernelCfg* cfg, aclrtStream stream);

#ifdef __cplusplus
/// These launch a SIMT kernel, with a pointer to each argument or with a block of them. `dynUbufSize` is in bytes.
///@{
BELAY_API aclError aclrtLaunchSIMTKernelWithArgsArray(void* func, dim3 grid, dim3 threads, size_t dynUbufSize,
                                                      aclrtStream stream, aclrtLaunchKernelCfg* cfg, void** args);
BELAY_API aclError aclrtLaunchSIMTKernelWithHostArgs(void* func, dim3 grid, dim3 threads, size_t dynUbufSize,
                                                     aclrtStream stream, aclrtLaunchKernelCfg* cfg, void* hostArgs,
                                                     size_t argsSize, aclrtPlaceHolderInfo* placeHolderArray,
                                                     size_t placeHolderNum);
///@}
}
#endif
