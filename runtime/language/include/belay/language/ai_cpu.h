// aicpu_api.h: what an AI CPU kernel has besides the C and C++ libraries.
#pragma once

#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include "belay/language/print.h"

namespace AscendC {

using ::printf;

/// Finishes this kernel's earlier stores before any later one.
inline void DataStoreBarrier() { __atomic_thread_fence(__ATOMIC_RELEASE); }

}  // namespace AscendC
