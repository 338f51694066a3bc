// The current device's part, for hand-written aclnn layers.
#pragma once

#include <string>

#include "belay/export.h"
#include "belay/tiling/platform.h"

namespace op {

// clang-format off
enum class SocVersion {
  ASCEND910, ASCEND910B, ASCEND910_93, ASCEND910_95, ASCEND950 = ASCEND910_95, ASCEND910E, ASCEND310, ASCEND310P,
  ASCEND310B, ASCEND310C, ASCEND610LITE, KIRINX90, KIRIN9030, ASCEND350, RESERVED_VERSION = 99999,
};
// clang-format on

class BELAY_EXPORT PlatformInfo {
 public:
  /// Gives the family of the current device's SoC.
  SocVersion GetSocVersion() const;
  /// Gives the full name of the SoC, such as "Ascend910B1".
  std::string GetSocLongVersion() const;
  /// Gives the chip's architecture.
  NpuArch GetCurNpuArch() const;
  /// These give the number of cube cores and of vector cores.
  ///@{
  uint32_t GetCubeCoreNum() const;
  uint32_t GetVectorCoreNum() const;
  ///@}
  /// Gives the bytes in a block of UB, which is 32.
  int64_t GetBlockSize() const { return 32; }
};

/// Describes the current device.
BELAY_API const PlatformInfo& GetCurrentPlatformInfo();

}  // namespace op
