// The copies that dav-3510 adds: of grids, of column-major matrices, in loops, and between the cores of a block.
#pragma once

#include "belay/basic_api/copy/data_copy_pad.h"
#include "belay/basic_api/copy/layout_copy.h"
#include "belay/basic_api/copy/vector_copy.h"
#include "belay/core/capture.h"
#include "belay/core/grid_copy.h"
#include "belay/isa/device_assert.h"

namespace AscendC {

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xFFFF;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;  ///< If set, the padding of every dimension.
  bool ascOptimize = false;                               ///< Reserved.
};
using MultiCopyConfig = NdDmaConfig;
inline constexpr NdDmaConfig kDefaultNdDmaConfig = {}, kDefaultMultiCopyConfig = {};

/// For each dimension, innermost first, and all in elements.
template <uint8_t dim>
struct MultiCopyLoopInfo {
  static_assert(dim >= 1 && dim <= belay::detail::kMaxGridDimensions, "a copy has 1 to 5 dimensions");

  uint64_t loopSrcStride[dim] = {};
  uint32_t loopDstStride[dim] = {}, loopSize[dim] = {};
  uint8_t loopLpSize[dim] = {}, loopRpSize[dim] = {};
};
template <uint8_t dim>
using NdDmaLoopInfo = MultiCopyLoopInfo<dim>;

template <typename T, uint8_t dim>
struct MultiCopyParams {
  MultiCopyLoopInfo<dim> loopInfo;
  T constantValue;
};
template <typename T, uint8_t dim>
using NdDmaParams = MultiCopyParams<T, dim>;

/// Copies a grid of 1 to 5 strided dimensions from global memory to UB, and pads each dimension on both sides. The copy
/// has a cache, so the checker asks for NdDmaDci before it reads again what has changed.
template <typename T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const MultiCopyParams<T, dim>& params) {
  using namespace belay::detail;
  static_assert((config.loopLpSize <= UINT8_MAX || config.loopLpSize == NdDmaConfig::unsetPad) &&
                    (config.loopRpSize <= UINT8_MAX || config.loopRpSize == NdDmaConfig::unsetPad),
                "NdDmaConfig's loopLpSize and loopRpSize are at most 255, or unsetPad");
  BELAY_DEVICE_ASSERT(sizeof(PrimT<T>) < 8 || !config.isNearestValueMode,
                      "isNearestValueMode does not take 64-bit elements");
  const auto padding = [](uint16_t all, uint8_t own) {
    return all == NdDmaConfig::unsetPad ? own : static_cast<uint8_t>(all);
  };
  const MultiCopyLoopInfo<dim>& loops = params.loopInfo;
  GridCopy::Dimension dimensions[kMaxGridDimensions];
  for (size_t i = 0; i < dim; ++i) {
    dimensions[i] = {loops.loopSize[i], padding(config.loopLpSize, loops.loopLpSize[i]),
                     padding(config.loopRpSize, loops.loopRpSize[i]), loops.loopSrcStride[i], loops.loopDstStride[i]};
  }
  MarkReaches<Unit::kVector>();
  IssueGridCopy({AddressOf(dst),
                 AddressOf(src),
                 PaddedElementBytes<T>(),
                 {},
                 config.isNearestValueMode,
                 Scalar::Of(params.constantValue)},
                dimensions);
}

/// Drops what earlier multi-dimensional copies of this core have cached, which may since have changed.
inline void NdDmaDci() { belay::detail::Issue(belay::detail::CacheFlush{nullptr, false, /*of_grid_copies=*/true}); }

/// Nd2NzParams for a source whose `dValue` columns each hold `nValue` adjacent elements, `srcDValue` apart.
struct Dn2NzParams {
  constexpr Dn2NzParams() {}
  constexpr Dn2NzParams(uint16_t matrices, uint16_t rows, uint32_t columns, uint64_t src_matrix, uint64_t src_column,
                        uint16_t dst_piece, uint16_t dst_row, uint32_t dst_matrix)
      : dnNum(matrices),
        nValue(rows),
        dValue(columns),
        srcDnMatrixStride(src_matrix),
        srcDValue(src_column),
        dstNzC0Stride(dst_piece),
        dstNzNStride(dst_row),
        dstNzMatrixStride(dst_matrix) {}

  uint16_t dnNum = 0, nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcDnMatrixStride = 0, srcDValue = 0;
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

template <typename T, bool enableSmallC0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Dn2NzParams& intriParams) {
  using namespace belay::detail;
  const Dn2NzParams& p = intriParams;
  CopyNdToNz(AddressOf(dst), AddressOf(src),
             {p.dnNum, p.nValue, p.dValue, p.srcDnMatrixStride, p.srcDValue, p.dstNzC0Stride, p.dstNzNStride,
              p.dstNzMatrixStride, enableSmallC0, true},
             kDataTypeOf<PrimT<T>>, sizeof(PrimT<T>));
}

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

/// Loop 1 is the inner one. Strides are in bytes, from start to start.
struct LoopModeParams {
  constexpr LoopModeParams() {}
  constexpr LoopModeParams(uint32_t inner, uint32_t outer, uint64_t inner_src, uint64_t inner_dst, uint64_t outer_src,
                           uint64_t outer_dst)
      : loop1Size(inner),
        loop2Size(outer),
        loop1SrcStride(inner_src),
        loop1DstStride(inner_dst),
        loop2SrcStride(outer_src),
        loop2DstStride(outer_dst) {}

  uint32_t loop1Size = 0, loop2Size = 0;
  uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;
};

/// Repeats every later DataCopy and DataCopyPad in that direction, until it is reset.
inline void SetLoopModePara(const LoopModeParams& loopParams, DataCopyMVType type) {
  using namespace belay::detail;
  const LoopModeParams& p = loopParams;
  CheckRange("loop1Size", p.loop1Size, 0, (1 << 21) - 1);
  CheckRange("loop2Size", p.loop2Size, 0, (1 << 21) - 1);
  const bool loads = type == DataCopyMVType::OUT_TO_UB;
  constexpr int64_t kLongestInUb = (int64_t{1} << 21) - 1, kLongestInGlobalMemory = (int64_t{1} << 40) - 1;
  const int64_t longest_src = loads ? kLongestInGlobalMemory : kLongestInUb;
  const int64_t longest_dst = loads ? kLongestInUb : kLongestInGlobalMemory;
  CheckRange("loop1SrcStride", p.loop1SrcStride, 0, longest_src);
  CheckRange("loop2SrcStride", p.loop2SrcStride, 0, longest_src);
  CheckRange("loop1DstStride", p.loop1DstStride, 0, longest_dst);
  CheckRange("loop2DstStride", p.loop2DstStride, 0, longest_dst);
  CopyLoops& loops = loads ? CurrentCore().copy.load_loops : CurrentCore().copy.store_loops;
  loops = {{p.loop1Size, p.loop1SrcStride, p.loop1DstStride}, {p.loop2Size, p.loop2SrcStride, p.loop2DstStride}};
}

/// Ends the loops that SetLoopModePara has put around copies. The checker warns of a kernel that ends without this.
inline void ResetLoopModePara(DataCopyMVType type) { SetLoopModePara({1, 1, 0, 0, 0, 0}, type); }

/// Copies the first `count` elements within UB, on pipe V.
template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace belay::detail;
  static_assert(Takes<PrimT<T>>(kVectorCopyTypes), "Copy does not take this element type on " BELAY_ARCH_NAME);
  Issue(VectorCopy{kBitsOf<PrimT<T>>, DenseOperand(dst), DenseOperand(src), LowerCount(count, LanesOfTypes<T>())});
}

/// Copies from the cube core's L1 into the UB of one of its vector cores. It counts 32-byte blocks.
template <typename T, uint8_t subBlockId = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& repeatParams) {
  using namespace belay::detail;
  static_assert(subBlockId <= 1, "subBlockId is 0 or 1");
  MarkReaches<Unit::kCube>();
  Issue(BurstCopy::OfBlocks(AddressOnPeer(AddressOf(dst), subBlockId), AddressOf(src), BurstsOf(repeatParams),
                            kBitsOf<PrimT<T>>, {}));
}

template <typename T, uint8_t subBlockId = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace belay::detail;
  DataCopyL1ToUB<T, subBlockId>(dst, src,
                                DataCopyParams(1, static_cast<uint16_t>(BytesOf<PrimT<T>>(count) / kBlockBytes), 0, 0));
}

}  // namespace AscendC
