#pragma once

#include <cstdint>

#include "belay/export.h"

namespace belay::detail {

/// Tells the observers that these bytes of UB are one buffer, so that they can hold a raw pointer to it. With no bytes,
/// it says that all buffers have been taken back.
BELAY_API void AnnounceBuffer(uint32_t offset, uint32_t bytes) noexcept;

}  // namespace belay::detail
