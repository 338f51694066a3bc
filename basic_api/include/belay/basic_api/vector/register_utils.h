// Undocumented spellings of the mask and saturation calls, which production kernels use.
#pragma once

#include "belay/basic_api/constants.h"
#include "belay/basic_api/vector/mask.h"
#include "belay/basic_api/vector/saturation.h"

namespace AscendC {

class AscendCUtils {
 public:
  /// These are SetVectorMask and ResetMask, and do nothing without `isSetMask`.
  ///@{
  template <typename T, bool isSetMask = true>
  static void SetMask(uint64_t maskHigh, uint64_t maskLow) {
    if constexpr (isSetMask) SetVectorMask<T>(maskHigh, maskLow);
  }

  template <typename T, bool isSetMask = true>
  static void SetMask(int32_t len) {
    if constexpr (isSetMask) SetVectorMask<T>(len);
  }

  template <bool isSetMask = true>
  static void ResetMask() {
    if constexpr (isSetMask) AscendC::ResetMask();
  }
  ///@}

  /// These are the free functions of the same names.
  ///@{
  template <typename T>
  static void SetMaskCount() {
    AscendC::SetMaskCount();
  }
  template <typename T>
  static void SetMaskNorm() {
    AscendC::SetMaskNorm();
  }
  ///@}

  /// Gives the bits in `byteSize` bytes.
  static constexpr int32_t GetBitSize(int32_t byteSize) { return 8 * byteSize; }
  /// Gives the bytes in a row of a fractal, which is 32.
  static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
  /// Gives the elements of this size in a row of a fractal.
  static constexpr int32_t GetC0Count(int32_t dtypeSize) { return DEFAULT_C0_SIZE / dtypeSize; }
  /// Gives the blocks in a repeat, which is 8.
  static constexpr int32_t GetDefaultBlockNum() { return DEFAULT_BLK_NUM; }

  /// Says how many elements the last GatherMask kept.
  static uint64_t GetRsvdCnt() { return belay::detail::CurrentCore().vector.results.kept; }

  /// Chooses what an overflow gives. 1 keeps infinities and NaN, and any other value saturates.
  static void SetOverflow(uint64_t ctrlValue) { SetSaturationFlag<SaturationMode::FLOAT>(ctrlValue != 1); }
};

}  // namespace AscendC
