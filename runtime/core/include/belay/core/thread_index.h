// The variables that tell a SIMT thread where it stands.
#pragma once

#include <cstdint>

#include "belay/core/dim3.h"
#include "belay/export.h"

namespace cce {
using ::dim3;
}

#define BELAY_THREAD_VARIABLE(name) \
  BELAY_EXPORT extern __thread dim3 name __asm__("belay_" #name) __attribute__((tls_model("initial-exec")))
BELAY_THREAD_VARIABLE(threadIdx);
BELAY_THREAD_VARIABLE(blockIdx);
BELAY_THREAD_VARIABLE(blockDim);
BELAY_THREAD_VARIABLE(gridDim);
#undef BELAY_THREAD_VARIABLE

inline constexpr int32_t warpSize = 32;
