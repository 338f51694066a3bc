// One launch as the timing model needs it.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "belay/chip/parts.h"
#include "belay/core/core_state.h"
#include "runtime/tools/profile/chip_costs.h"
#include "runtime/tools/profile/memory_map.h"
#include "runtime/tools/profile/tape.h"

namespace belay::detail::profile {

struct Recording {
  uint32_t cores_per_block() const { return ratio.cube + ratio.vector; }
  /// A block's cube core comes first.
  uint32_t NumberOf(CoreKind core, uint32_t index) const {
    return core == CoreKind::kCube ? index * cores_per_block()
                                   : index / ratio.vector * cores_per_block() + ratio.cube + index % ratio.vector;
  }

  std::string kernel;
  const Part* part;
  CoreRatio ratio;
  uint32_t blocks;
  TapeStore store;
  SourceFrame declaration;
  std::vector<Tape> tapes;  ///< By the number of the core.
  uint32_t channels = 0;
  bool signals_cross_blocks = false;
  KernelKind kind = KernelKind::kVector;
  /// It has SIMT code that was not built to show its loads and stores.
  bool has_untraced_threads = false;

  // The rest, like the declaration, is for people and is not saved in a file.
  std::string template_arguments;
  /// Empty unless the kernel is an operator's.
  std::string operator_type;
  /// Set if the device is a rank of a group.
  std::optional<uint32_t> rank;
  std::vector<bool> has_site;  ///< By SiteId.
  /// The most that one core touches of each memory.
  std::array<uint32_t, kOnChipMemoryCount> peak_bytes = {};
  MemoryMap first_block_memory;
  /// For each site of a PIPE_ALL, whether anything has depended on it.
  std::map<SiteId, bool> barriers;
};

}  // namespace belay::detail::profile
