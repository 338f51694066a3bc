// The work of an instruction that stays on chip, from the documented rates.
#pragma once

#include "runtime/isa/footprint.h"
#include "runtime/profile/chip_costs.h"
#include "runtime/profile/op.h"

namespace belay::detail::profile {

Compute ComputeOf(const Footprint& footprint, const DocumentedRates& rates);

}  // namespace belay::detail::profile
