#pragma once

#include <cstdint>

#include "belay/chip/architecture.h"
#include "belay/export.h"

namespace belay::detail {

/// Tells the observers that these bytes are one buffer, so that they can hold a raw pointer to it, and name it. With no
/// bytes, it says that all buffers have been taken back.
BELAY_API void AnnounceBuffer(Memory memory, uint32_t offset, uint32_t bytes) noexcept;

}  // namespace belay::detail
