// Broadcast of up to nine dimensions, on any number of axes at once.
#pragma once

#include "belay/adv_api/layout/broadcast.h"

namespace AscendC {

/// Belay fills only the rank, the sizes and the original shapes.
struct BroadcastTiling {
  static constexpr uint32_t kMaxRank = 9;

  uint32_t oriRank, rank, dstSize, srcSize, loopNum = 0;
  uint32_t oriSrcShape[kMaxRank], oriDstShape[kMaxRank];
  uint32_t dstShape[kMaxRank], dstStride[kMaxRank], srcStride[kMaxRank + 1];
};

}  // namespace AscendC

namespace belay::detail {

struct RankedBroadcastCall {
  AnyTensor dst, src;
  uint32_t rank;
  const uint32_t *dst_shape, *src_shape;
};

BELAY_API void Run(const RankedBroadcastCall& call) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Fills the tiling for a Broadcast of `rank` dimensions, from 1 to 9. `srcInnerPad` must be false.
template <typename T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* dstShape, const uint32_t* srcShape, bool srcInnerPad,
                            BroadcastTiling& tiling) {
  using namespace belay::detail;
  CheckRange("rank", rank, constRank > 0 ? constRank : 1, constRank > 0 ? constRank : BroadcastTiling::kMaxRank);
  CheckRange("srcInnerPad", srcInnerPad, false, false);
  tiling = {rank, rank, 1, 1, 0, {}, {}, {}, {}, {}};
  for (uint32_t axis = 0; axis < rank; ++axis) {
    tiling.dstSize *= tiling.oriDstShape[axis] = dstShape[axis];
    tiling.srcSize *= tiling.oriSrcShape[axis] = srcShape[axis];
  }
}

/// Repeats src along every axis on which its extent is 1, until it has `dstShape`. Both tensors are packed, and their
/// elements are whole bytes.
template <typename T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr,
          bool constSrcInnerPad = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, const uint32_t* srcShape,
               const BroadcastTiling* tiling) {
  using namespace belay::detail;
  static_assert(kBitsOf<T> >= 8 && constRank <= int{BroadcastTiling::kMaxRank} && !constSrcInnerPad,
                "Broadcast takes up to nine dimensions of whole bytes, without padding");
  RunRoutine(RankedBroadcastCall{dst, src, tiling->oriRank, dstShape, srcShape});
}

}  // namespace AscendC
