// One launch as the timing model needs it.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "belay/chip/parts.h"
#include "belay/core/core_state.h"
#include "runtime/tools/profile/tape.h"

namespace belay::detail::profile {

/// Bytes of an on-chip memory that a site writes.
struct WrittenRange {
  Memory memory;
  uint32_t begin, end;
  SiteId site;

  auto operator<=>(const WrittenRange&) const = default;
};

struct Recording {
  uint32_t cores_per_block() const { return ratio.cube + ratio.vector; }
  /// A block's cube core comes first.
  uint32_t NumberOf(CoreKind kind, uint32_t index) const {
    return kind == CoreKind::kCube ? index * cores_per_block()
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
  bool has_threads = false;
  /// Set if the device is a rank of a group.
  std::optional<uint32_t> rank;
  /// The most that one core touches of each memory.
  std::array<uint32_t, kOnChipMemoryCount> peak_bytes = {};
  std::vector<WrittenRange> first_block_writes;
  /// For each site of a PIPE_ALL, whether anything has depended on it.
  std::map<SiteId, bool> barriers;
};

}  // namespace belay::detail::profile
