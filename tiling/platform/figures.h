// What the vendor's platform files say of each architecture, beyond the table that the simulated device reads.
#pragma once

#include <cstdint>
#include <string_view>

#include "belay/chip/parts.h"
#include "belay/tiling/platform.h"

namespace belay::detail {

/// Sizes are in bytes, and bandwidths in bytes for each cycle.
struct PlatformFigures {
  platform_ascendc::SocVersion soc_version;
  std::string_view family;        ///< The name by which an operator's definition knows most parts, but for its case.
  uint32_t hidden_l1, hidden_ub;  ///< What GetCoreMemSize leaves out of each memory.
  bool lists_whole_ub;            ///< The figure `ub_size` includes `hidden_ub`.
  uint32_t scales_bytes;          ///< The section of the fixpipe buffer that holds scales.
  uint32_t l2_bandwidth, global_memory_bandwidth;
};

inline constexpr PerChip<PlatformFigures> kPlatformFigures = {{.soc_version = platform_ascendc::SocVersion::ASCEND910B,
                                                               .family = "Ascend910B",
                                                               .hidden_l1 = 256,
                                                               .hidden_ub = 256,
                                                               .lists_whole_ub = true,
                                                               .scales_bytes = 2 * kKiB,
                                                               .l2_bandwidth = 110,
                                                               .global_memory_bandwidth = 32},
                                                              {.soc_version = platform_ascendc::SocVersion::ASCEND950,
                                                               .family = "Ascend950",
                                                               .hidden_l1 = 0,
                                                               .hidden_ub = 8 * kKiB,
                                                               .lists_whole_ub = false,
                                                               .scales_bytes = 4 * kKiB,
                                                               .l2_bandwidth = 100,
                                                               .global_memory_bandwidth = 31}};

/// A version that Belay does not simulate is tiled as the default chip, within the memory sizes that the caller gives.
constexpr const Architecture& ArchitectureOf(platform_ascendc::SocVersion version) {
  for (const Architecture& chip : kArchitectures) {
    if (kPlatformFigures.On(chip.id).soc_version == version) return chip;
  }
  return ArchitectureOf(kDefaultArch);
}

}  // namespace belay::detail
