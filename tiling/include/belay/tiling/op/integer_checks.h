// Notices where host code that was built with clang's integer checks loses the high bits of a large count.
#pragma once

#include <optional>
#include <string>

#include "belay/tiling/export.h"

namespace belay::detail {

struct IntegerFault {
  std::string place;  ///< FILE:LINE
  std::string message;
};

/// The first that this thread has met since the last call.
BELAY_TILING_API std::optional<IntegerFault> TakeIntegerFault();

}  // namespace belay::detail
