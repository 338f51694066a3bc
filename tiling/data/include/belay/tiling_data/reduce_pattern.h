#pragma once

#include <cstdint>

namespace AscendC {

/// A letter for each axis, outermost first: R is reduced and A is kept. dav-2201 takes only the first two.
// clang-format off
enum class ReducePattern : uint32_t {
  AR, RA, R, ARA, ARAR, ARARA, ARARAR, ARARARA, ARARARAR, ARARARARA, RAR, RARA, RARAR, RARARA, RARARAR, RARARARA,
};
// clang-format on

}  // namespace AscendC
