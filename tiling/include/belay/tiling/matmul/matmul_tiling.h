// Finds a TCubeTiling for a matrix product. Lengths are in elements. Each call returns 0, or logs why and returns -1.
#pragma once

#include "belay/tiling/host_names.h"
#include "belay/tiling/matmul/detail/request.h"

namespace matmul_tiling {

class BELAY_TILING_API MatmulApiTilingBase {
 public:
  /// For the part that BELAY_SOC names, or else the default one.
  MatmulApiTilingBase();
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& ascendcPlatform);
  explicit MatmulApiTilingBase(const PlatformInfo& platform);
  virtual ~MatmulApiTilingBase() = default;

  /// These describe an operand as its MatmulType does in the kernel: its position, its format, its element type, and
  /// whether it is transposed. A and B have the same type.
  ///@{
  int32_t SetAType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false);
  int32_t SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false);
  int32_t SetCType(TPosition pos, CubeFormat type, DataType dataType);
  int32_t SetBiasType(TPosition pos, CubeFormat type, DataType dataType);
  ///@}
  /// These describe the scales of MatrixMadType::MXMODE. Where they lie changes no tiling, so the calls only check
  /// their arguments.
  ///@{
  int32_t SetScaleAType(TPosition scalePos, CubeFormat scaleType, bool isScaleTrans = false);
  int32_t SetScaleBType(TPosition scalePos, CubeFormat scaleType, bool isScaleTrans = true) {
    return SetScaleAType(scalePos, scaleType, isScaleTrans);
  }
  ///@}
  /// Says whether the product has a bias. `baseN` is then at most 256.
  int32_t EnableBias(bool isBiasIn = false);
  /// Is the older name of EnableBias.
  int32_t SetBias(bool isBiasIn = false) { return EnableBias(isBiasIn); }
  /// Says whether C is scaled by one value, or by one for each column.
  int32_t SetDequantType(DequantType dequantType);
  /// Says whether B keeps only two of every four elements.
  int32_t SetSparse(bool isSparseIn = false);
  /// Chooses the kind of product: a plain one, HF32, or one with MX scales.
  int32_t SetMadType(MatrixMadType madType);

  /// Sets the size of the product to compute, each length from 1 to 2^30. -1 takes a length from SetOrgShape.
  int32_t SetShape(int32_t m, int32_t n, int32_t k);
  /// Sets the sizes of the matrices as they lie in memory, of which the product may use a part.
  int32_t SetOrgShape(int32_t orgMIn, int32_t orgNIn, int32_t orgKaIn, int32_t orgKbIn);
  int32_t SetOrgShape(int32_t orgMIn, int32_t orgNIn, int32_t orgKIn) {
    return SetOrgShape(orgMIn, orgNIn, orgKIn, orgKIn);
  }

  /// These give the axes B, S, N, G and D of an operand, for IterateBatch.
  ///@{
  int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  ///@}
  /// Gives the sizes of the batches, and of one product, for IterateBatch on plain matrices.
  int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k);
  /// Sets the most products that one IterateBatch computes.
  int32_t SetBatchNum(int32_t batch);

  /// Fixes the base block, rounded up to whole fractals. -1 leaves a length to the search.
  int32_t SetFixSplit(int32_t baseMIn = -1, int32_t baseNIn = -1, int32_t baseKIn = -1);
  /// Bounds the base block from above and below. -1 sets no bound.
  int32_t SetSplitRange(int32_t maxBaseM = -1, int32_t maxBaseN = -1, int32_t maxBaseK = -1, int32_t minBaseM = -1,
                        int32_t minBaseN = -1, int32_t minBaseK = -1);
  /// Limits the bytes of L1, L0C, UB and the bias table that the product may use. -1 allows all.
  int32_t SetBufferSpace(int32_t l1Size = -1, int32_t l0CSize = -1, int32_t ubSize = -1, int32_t btSize = -1);
  /// Chooses whether Iterate moves first along M or along N.
  int32_t SetTraverse(MatrixTraverse traverse);
  /// Has no effect, and is reserved by the vendor. The search double-buffers whatever fits twice.
  int32_t SetDoubleBuffer(bool /*a*/, bool /*b*/, bool /*c*/, bool /*bias*/, bool /*transND2NZ*/ = true,
                          bool /*transNZ2ND*/ = true) {
    return 0;
  }

  /// Tells the search which configuration the kernel uses.
  void SetMatmulConfigParams(const MatmulConfigParams& configParams);
  void SetMatmulConfigParams(int32_t mmConfigTypeIn = 1, bool enableL1CacheUBIn = false,
                             ScheduleType scheduleTypeIn = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse traverseIn = MatrixTraverse::NOSET, bool enVecND2NZIn = false) {
    SetMatmulConfigParams(
        MatmulConfigParams(mmConfigTypeIn, enableL1CacheUBIn, scheduleTypeIn, traverseIn, enVecND2NZIn));
  }

  /// Runs the search, and fills `tiling`. On failure it returns -1, logs which limit is broken, and leaves `tiling` as
  /// it was.
  int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling);
  int64_t GetTiling(optiling::TCubeTiling& tiling);

  /// These give the base block that GetTiling has chosen.
  ///@{
  int32_t GetBaseM() const { return found_.baseM; }
  int32_t GetBaseN() const { return found_.baseN; }
  int32_t GetBaseK() const { return found_.baseK; }
  ///@}
  /// Returns false, since the tilings found here never call for that option.
  bool EnableL1BankConflictOptimise() const { return false; }

 protected:
  int32_t CountCores(int32_t& dim, int32_t& mDim, int32_t& nDim) const;

  belay::detail::MatmulRequest request_;
  AscendC::tiling::TCubeTiling found_;
};

/// For one core.
class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

/// Also shares the product out. Core i takes row i % mDim and column i / mDim % nDim of a grid of single-core shapes.
class BELAY_TILING_API MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  /// Sets the most cores to use: cube cores for a kernel that has only those, and vector cores for a mixed one.
  int32_t SetDim(int32_t dim);
  /// Lets cores share K too. They must then add into a zeroed C, with no bias.
  void EnableMultiCoreSplitK(bool flag) { request_.splits_k = flag; }
  /// Is the older name of EnableMultiCoreSplitK.
  void SetSplitK(bool flag) { EnableMultiCoreSplitK(flag); }

  /// Fixes the part of the product that one core computes. -1 leaves a length to the search.
  int32_t SetSingleShape(int32_t singleMIn = -1, int32_t singleNIn = -1, int32_t singleKIn = -1);
  /// Bounds that part from above and below. -1 sets no bound.
  int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1, int32_t minN = -1,
                         int32_t minK = -1);
  /// Makes the lengths of that part multiples of these. -1 sets no such rule.
  int32_t SetAlignSplit(int32_t alignM, int32_t alignN, int32_t alignK);

  /// Gives the part of the product that one core computes, after GetTiling.
  int32_t GetSingleShape(int32_t& shapeM, int32_t& shapeN, int32_t& shapeK) const;
  /// Gives the number of cores in use, and how many lie along M and along N, after GetTiling.
  int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim) const { return CountCores(dim, mDim, nDim); }
};

/// For a batch of products on one core.
class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  /// Gives the number of cores in use, and how many lie along each axis, after GetTiling.
  int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim, int32_t& batchCoreM, int32_t& batchCoreN) const {
    batchCoreM = batchCoreN = 1;
    return CountCores(dim, mDim, nDim);
  }
};

}  // namespace matmul_tiling

extern "C" {
/// These raise the sizes in `bufSize` to the bytes of UB, L1 and L0C that the tiling needs.
/// MultiCoreMatmulGetTmpBufSize and BatchMatmulGetTmpBufSize, with or without V2, are other names for them.
///@{
BELAY_TILING_API int32_t MatmulGetTmpBufSize(optiling::TCubeTiling& tiling,
                                             matmul_tiling::SysTilingTempBufSize& bufSize);
BELAY_TILING_API int32_t MatmulGetTmpBufSizeV2(AscendC::tiling::TCubeTiling& tiling,
                                               matmul_tiling::SysTilingTempBufSize& bufSize);
///@}
}
inline constexpr auto MultiCoreMatmulGetTmpBufSize = MatmulGetTmpBufSize,
                      BatchMatmulGetTmpBufSize = MatmulGetTmpBufSize;
inline constexpr auto MultiCoreMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2,
                      BatchMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2;
