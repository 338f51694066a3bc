// Functions of one float that neither SLEEF nor the C library has. Each is computed in double and rounded once.
#pragma once

#include "belay/export.h"

namespace belay::detail {

BELAY_API float ModifiedBessel(float x) noexcept;
BELAY_API float NormalQuantile(float probability) noexcept;

}  // namespace belay::detail
