// The scale of SetDeqScale(half), by which a conversion from int32_t to half multiplies.
#pragma once

#include "belay/core/core_state.h"
#include "belay/numeric/data_type.h"

namespace belay::detail {

BELAY_API void SetHalfScale(Half scale) noexcept;
/// The other forms of SetDeqScale. On dav-2201 they replace the half scale, and on dav-3510 they leave it.
BELAY_API void SetDequantWord(uint64_t word) noexcept;
/// The bits of the half scale, for a conversion that is about to use it.
BELAY_API uint64_t ReadHalfScale() noexcept;

}  // namespace belay::detail
