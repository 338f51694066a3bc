// Finds where undefined bytes go by executing the current instruction on other data. Memory is left as it was.
//
// Both functions take the undefined bytes of each access of the footprint, and return those of each access that writes.
#pragma once

#include <vector>

#include "runtime/isa/footprint.h"
#include "runtime/tools/check/definedness.h"

namespace belay::detail::check {

using UndefinedByAccess = std::vector<std::vector<Undefined>>;

/// For an instruction with Flow::kPermute, which is run on marks in place of all its data.
UndefinedByAccess TracePermutation(const Core& core, const Footprint& footprint,
                                   std::span<const std::vector<Undefined>> undefined);

/// For any instruction whose footprint does not depend on the undefined bytes. It is run on its real data with several
/// different values in those bytes, and each element that changes with them is undefined.
UndefinedByAccess TraceDependence(const Core& core, const Footprint& footprint,
                                  std::span<const std::vector<Undefined>> undefined);

}  // namespace belay::detail::check
