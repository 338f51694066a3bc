#pragma once

#include "belay/basic_api/vector/detail/lanes.h"
#include "belay/isa/target.h"

namespace belay::detail {

struct Interpolation {
  Address dst, values, offsets, weights, scratch;
  uint32_t terms, rows;
  bool weighs_blocks;
  uint16_t dst_block_stride, dst_row_elements;
};

BELAY_API void Interpolate(const Interpolation& call, MaskArgument mask) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Each of `vRepeat` rows of dst, `vROffset` elements apart, is the sum of `hRepeat` terms. A term is eight blocks of
/// `src0`, gathered by byte offsets, times the next weight of `src1`; with `repeatMode` each block takes its own
/// weight.
template <typename T, typename Mask, belay::detail::IfMask<Mask> = true>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                           const LocalTensor<uint32_t>& src0Offset, const LocalTensor<T>& src1, Mask mask,
                           uint8_t hRepeat, bool repeatMode, uint16_t dstBlkStride, uint16_t vROffset, uint8_t vRepeat,
                           const LocalTensor<uint8_t>& sharedTmpBuffer) {
  using namespace belay::detail;
  static_assert(std::is_same_v<PrimT<T>, half>, "BilinearInterpolation takes only half on " BELAY_ARCH_NAME);
  MarkReaches<Unit::kVector>();
  Interpolate({AddressOf(dst), AddressOf(src0), AddressOf(src0Offset), AddressOf(src1), AddressOf(sharedTmpBuffer),
               hRepeat, vRepeat, repeatMode, dstBlkStride, vROffset},
              mask);
}

}  // namespace AscendC
