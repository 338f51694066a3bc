#pragma once

#include "belay/chip/data_format.h"

namespace AscendC {

struct TransDataConfig {
  DataFormat srcFormat, dstFormat;
};

}  // namespace AscendC

namespace belay::detail {

constexpr bool IsTransDataPair(const AscendC::TransDataConfig& config) {
  using AscendC::DataFormat;
  const bool from_plain = config.srcFormat == DataFormat::NCDHW;
  const DataFormat other = from_plain ? config.dstFormat : config.srcFormat;
  return (from_plain || config.dstFormat == DataFormat::NCDHW) &&
         (other == DataFormat::NDC1HWC0 || other == DataFormat::FRACTAL_Z_3D);
}

}  // namespace belay::detail
