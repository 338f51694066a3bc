// The variables that tell a SIMT thread where it stands.
#pragma once

#include <cstdint>

#include "belay/export.h"

struct dim3 {
  constexpr dim3() = default;
  /// Takes any integers, in braces too.
  template <typename X, typename Y = unsigned, typename Z = unsigned,
            typename = decltype(static_cast<unsigned>(X{}) + X{})>
  constexpr dim3(X dimx, Y dimy = 1, Z dimz = 1)
      : x(static_cast<unsigned>(dimx)), y(static_cast<unsigned>(dimy)), z(static_cast<unsigned>(dimz)) {}

  unsigned x = 1, y = 1, z = 1;
};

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
