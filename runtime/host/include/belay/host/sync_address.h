// The lower runtime's spelling of aclrtGetHardwareSyncAddr, which kernels with cross-core flags are launched with.
#pragma once

#include "acl/acl.h"

typedef int32_t rtError_t;
#define RT_ERROR_NONE 0

#ifdef __cplusplus
extern "C" {
#endif

/// Gives the address that kernels pass to SetSyncBaseAddr. Cross-core flags need no memory here, so `length` is that of
/// one word. Returns 0, or the code of an error.
BELAY_API rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* length);

#ifdef __cplusplus
}
#endif
