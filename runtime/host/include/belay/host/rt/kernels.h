// The lower runtime's spellings of the calls in acl/binaries.h. They return acl's codes.
#pragma once

#include "belay/host/acl/binaries.h"
#include "belay/host/sync_address.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void* rtStream_t;

#define RT_DEV_BINARY_MAGIC_ELF ACL_RT_BINARY_MAGIC_ELF_AICORE
#define RT_DEV_BINARY_MAGIC_ELF_AIVEC ACL_RT_BINARY_MAGIC_ELF_VECTOR_CORE
#define RT_DEV_BINARY_MAGIC_ELF_AICUBE ACL_RT_BINARY_MAGIC_ELF_CUBE_CORE

typedef struct tagRtDevBinary {
  uint32_t magic, version;
  const void* data;
  uint64_t length;
} rtDevBinary_t;

/// No chip uses this, so the pointer must be null.
typedef struct tagRtSmCtrl rtSmDesc_t;

/// These load a binary that belay-cc has built, and unload it.
///@{
BELAY_API rtError_t rtDevBinaryRegister(const rtDevBinary_t* bin, void** hdl);
BELAY_API rtError_t rtDevBinaryUnRegister(void* hdl);
///@}
/// Registers a kernel. From now on the address `stubFunc` and the name `stubName` stand for the kernel that
/// `kernelInfoExt` names.
BELAY_API rtError_t rtFunctionRegister(void* binHandle, const void* stubFunc, const char* stubName,
                                       const void* kernelInfoExt, uint32_t funcMode);
/// Gives the address that rtFunctionRegister has tied to this name.
BELAY_API rtError_t rtGetFunctionByName(const char* stubName, void** stubFunc);
/// Launches a registered kernel. `args` is a block of arguments in the host's memory.
BELAY_API rtError_t rtKernelLaunch(const void* stubFunc, uint32_t numBlocks, void* args, uint32_t argsSize,
                                   rtSmDesc_t* smDesc, rtStream_t stm);

#ifdef __cplusplus
}
#endif
