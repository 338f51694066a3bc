// On dav-2201 a few calls stage values in the last 8 KiB of UB, whatever the kernel keeps there.
#pragma once

#include "belay/chip/reserved_memory.h"
#include "belay/core/core_state.h"
#include "belay/isa/device_assert.h"
#include "belay/isa/target.h"

namespace belay::detail {

/// Leaves the first `bytes` bytes of the staging area undefined. It does nothing on a chip without one.
BELAY_API void OverwriteStagingArea(uint32_t bytes) noexcept;

/// Select stages this many copies of its scalar, or of the 32-bit address of its bits.
inline constexpr uint32_t kCopiesStagedBySelect = 32;

/// T only makes the answer wait until a call is used.
template <typename T>
constexpr bool kMayStage = kLibraryKeepsUb || kReservedMemory.On(kTargetArch).staging == 0;

}  // namespace belay::detail

#define BELAY_REQUIRE_STAGING_AREA(Name, T)        \
  BELAY_DEVICE_ASSERT(belay::detail::kMayStage<T>, \
                      #Name " needs the end of UB, which --cce-disable-asc-reserved-ubuf has given to the kernel")
