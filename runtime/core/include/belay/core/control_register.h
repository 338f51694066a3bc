// CTRL as one word. Its bits that have an effect live in the registers of the units that they steer.
#pragma once

#include <cstdint>

#include "belay/export.h"

namespace belay::detail {

BELAY_API uint64_t ReadControl() noexcept;
BELAY_API void WriteControl(uint64_t bits) noexcept;
/// What it holds when a core starts.
BELAY_API uint64_t InitialControl() noexcept;

}  // namespace belay::detail
