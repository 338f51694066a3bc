// The work of an instruction that stays on chip, from the documented rates.
#pragma once

#include "runtime/isa/footprint.h"
#include "runtime/tools/profile/chip_costs.h"
#include "runtime/tools/profile/op.h"

namespace belay::detail::profile {

Compute ComputeOf(const Footprint& footprint, const DocumentedRates& rates);

}  // namespace belay::detail::profile
