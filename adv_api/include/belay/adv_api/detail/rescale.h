// The quantisations of dav-3510: a matrix times scales and plus offsets, each of which a rectangle of elements shares.
// It is computed in float, and rounded once more to the result's type, which saturates if it has 8 bits or fewer.
#pragma once

#include "belay/adv_api/detail/quant_parameter.h"
#include "belay/numeric/rounding.h"

namespace belay::detail {

/// The rectangle of elements that share a parameter. The parameters are a packed matrix of those rectangles.
struct Sharing {
  static constexpr uint32_t kAll = UINT32_MAX;
  static constexpr Sharing OfGroups(uint32_t size, bool along_row) {
    return {along_row ? 1 : size, along_row ? size : 1};
  }

  uint32_t rows, columns;
};

enum class OffsetStep : uint8_t { kNone, kBeforeScale, kAfterScale };

struct RescaleCall {
  AnyTensor dst, src;
  QuantParameter scale, offset;
  OffsetStep offset_step;
  uint32_t rows, columns;
  Sharing sharing;
  Rounding rounding = Rounding::kNearestEven;  ///< One that the result's type lacks stands for its default.
};

BELAY_API void Run(const RescaleCall& call) noexcept;

}  // namespace belay::detail
