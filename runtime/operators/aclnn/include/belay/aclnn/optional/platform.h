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
  SocVersion GetSocVersion() const;
  /// Such as "Ascend910B1".
  std::string GetSocLongVersion() const;
  NpuArch GetCurNpuArch() const;
  uint32_t GetCubeCoreNum() const;
  uint32_t GetVectorCoreNum() const;
  int64_t GetBlockSize() const { return 32; }
};

BELAY_API const PlatformInfo& GetCurrentPlatformInfo();

}  // namespace op
