#pragma once

#include <vector>

#include "runtime/isa/footprint.h"
#include "runtime/tools/check/definedness.h"

namespace belay::detail::check {

/// Finds where an instruction with Flow::kPermute puts undefined bytes, by executing it on marks in place of its data.
/// Both lists have an entry for each access. Memory is left as it was.
std::vector<std::vector<Undefined>> TracePermutation(const Core& core, const Footprint& footprint,
                                                     std::span<const std::vector<Undefined>> undefined);

}  // namespace belay::detail::check
