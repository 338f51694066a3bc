#pragma once

#include "belay/isa/copy.h"

namespace belay::detail {

inline constexpr size_t kMaxGridDimensions = 5;

/// Issues a copy that has more dimensions than one instruction takes. `dimensions` stand in for those of `copy`.
BELAY_API void IssueGridCopy(GridCopy copy, const GridCopy::Dimension (&dimensions)[kMaxGridDimensions]) noexcept;

}  // namespace belay::detail
