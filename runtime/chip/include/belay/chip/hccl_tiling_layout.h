// What lies in the opaque bytes of Mc2InitTiling and Mc2CcTiling. Host tiling writes them, and the server reads them.
// Some programs fill them by hand, so the offsets are the device's.
#pragma once

#include <cstddef>
#include <cstdint>

namespace belay::detail {

struct InitTilingLayout {
  static constexpr uint32_t kVersion = 100, kMostCollectives = 8;
  /// The debug mode in which a kernel computes and does not communicate.
  static constexpr uint8_t kComputeOnly = 1;

  uint32_t version;
  /// The Mc2CcTiling structs that follow, and their distances from this one.
  uint32_t collective_count, offsets[kMostCollectives];
  uint8_t debug_mode, prepare_position;
  uint16_t queue_count, core_count;
};

struct CollectiveTilingLayout {
  static constexpr size_t kTextBytes = 128;

  uint8_t skips_own_block, input_place, step_size, version;
  uint8_t unused[9];
  uint8_t engine, source_type, target_type;
  char group[kTextBytes], algorithm[kTextBytes];
  /// Values of HcclCMDType and HcclReduceOp.
  uint32_t command, reduction;
};

static_assert(offsetof(InitTilingLayout, queue_count) == 42 && offsetof(CollectiveTilingLayout, command) == 272);

}  // namespace belay::detail
