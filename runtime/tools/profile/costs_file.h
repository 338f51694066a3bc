// The constants of both chips as JSON, which `belay calibrate` writes and --costs reads:
//
//   {"version": 1, "chips": {"dav-2201": {"constants": {"launch_ns": 800, ...}, "ranges": {"cube": [0.9, 1.2], ...}}}}
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "belay/export.h"
#include "runtime/tools/profile/chip_costs.h"

namespace belay::detail::profile {

using CostsByChip = std::map<Arch, ChipCosts>;

/// Belay's own, with what the file holds in their place if one is named. Throws Error.
BELAY_EXPORT CostsByChip ReadCosts(const std::filesystem::path& file);
BELAY_EXPORT std::string FormatCosts(const CostsByChip& costs);

/// Those that the process's settings choose. Throws Error.
BELAY_EXPORT const ChipCosts& CostsOf(Arch arch);

}  // namespace belay::detail::profile
