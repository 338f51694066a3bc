// Between packed rows and rows that take whole 32-byte blocks.
#pragma once

#include "belay/adv_api/detail/routine.h"
#include "belay/tiling_data/routine_tilings.h"

namespace AscendC {

/// The widths are in elements.
struct PadParams {
  constexpr PadParams(uint16_t left = 0, uint16_t right = 0, int32_t value = 0)
      : leftPad(left), rightPad(right), padValue(value) {}

  uint16_t leftPad, rightPad;
  int32_t padValue;  ///< Converted to the element type.
};

struct UnPadParams {
  constexpr UnPadParams(uint16_t left = 0, uint16_t right = 0) : leftPad(left), rightPad(right) {}

  uint16_t leftPad;  ///< Reserved.
  uint16_t rightPad;
};

}  // namespace AscendC

namespace belay::detail {

struct PadCall {
  AnyTensor dst, src, scratch;
  const PadTiling& tiling;
  AscendC::PadParams widths;
  Scalar value;
};

struct UnPadCall {
  AnyTensor dst, src;
  const UnPadTiling& tiling;
  uint32_t dropped_columns;
};

BELAY_API void Run(const PadCall& call) noexcept;
BELAY_API void Run(const UnPadCall& call) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Pads each row on the left and on the right with a value. If the rows of src are already whole blocks, only their
/// last columns are replaced, and `leftPad` must be 0.
template <typename T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& padParams,
         const LocalTensor<uint8_t>& sharedTmpBuffer, const PadTiling& tiling) {
  using namespace belay::detail;
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "Pad does not take this element type on " BELAY_ARCH_NAME);
  RunRoutine(PadCall{dst, src, sharedTmpBuffer, tiling, padParams, Scalar::Of(static_cast<T>(padParams.padValue))});
}

template <typename T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& padParams, const PadTiling& tiling) {
  Pad<T>(dst, src, padParams, belay::detail::StackScratch(), tiling);
}

/// Removes the padding at the end of each row. No scratch space is used.
template <typename T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& unPadParams,
           const UnPadTiling& tiling) {
  using namespace belay::detail;
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "UnPad does not take this element type on " BELAY_ARCH_NAME);
  RunRoutine(UnPadCall{dst, src, tiling, unPadParams.rightPad});
}

template <typename T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& unPadParams,
           const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, const UnPadTiling& tiling) {
  UnPad(dst, src, unPadParams, tiling);
}

}  // namespace AscendC
