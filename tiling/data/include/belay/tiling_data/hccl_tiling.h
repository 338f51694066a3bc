// What an operator's tiling data holds for its collectives. Mc2CcTilingConfig fills the first two.
#pragma once

#include <cstdint>

namespace AscendC::tiling {

struct alignas(8) Mc2InitTiling {
  uint8_t reserved[64] = {};
};

struct alignas(8) Mc2CcTiling {
  uint8_t reserved[512] = {};
};

// These two are the older form, which the host fills itself.
struct alignas(8) Mc2ServerCfg {
  uint32_t version = 0;
  uint8_t debugMode = 0, sendArgIndex = 0, recvArgIndex = 0, commOutArgIndex = 0;
  uint8_t reserved[8] = {};
};

struct alignas(8) Mc2HcommCfg {
  uint8_t skipLocalRankCopy = 0, skipBufferWindowCopy = 0, stepSize = 0;
  char reserved[13] = {}, groupName[128] = {}, algConfig[128] = {};
  uint32_t opType = 0, reduceType = 0;
};

}  // namespace AscendC::tiling

using AscendC::tiling::Mc2CcTiling;
using AscendC::tiling::Mc2HcommCfg;
using AscendC::tiling::Mc2InitTiling;
using AscendC::tiling::Mc2ServerCfg;
