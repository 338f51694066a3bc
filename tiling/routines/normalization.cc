#include "belay/tiling/routines/normalization.h"

#include <algorithm>

#include "belay/tiling_data/device_scratch.h"
#include "tiling/routines/query.h"

namespace AscendC {
namespace {

using namespace belay::detail;

/// [B, S, H], with H both as stored and without its padding.
struct Sequences {
  uint32_t rows() const { return batches * length; }

  /// A tiling with the shape filled in.
  template <typename Tiling>
  Tiling As() const {
    Tiling tiling;
    tiling.bLength = batches, tiling.sLength = length, tiling.hLength = pitch, tiling.originalHLength = columns;
    return tiling;
  }

  uint32_t batches, length, pitch, columns;
};

Sequences Checked(Query& query, const Sequences& shape) {
  query.Count(TensorShape({shape.batches, shape.length, shape.pitch}));
  query.Require(shape.columns <= shape.pitch, "the original length of a row is more than its stored length");
  return shape;
}

Sequences WithOriginalLength(Query& query, const TensorShape& shape) {
  const size_t rank = shape.GetDimNum() == 3 ? 3 : 4;
  return Checked(query, {query.Axis(shape, rank, 0), query.Axis(shape, rank, 1), query.Axis(shape, rank, 2),
                         query.Axis(shape, rank, rank - 1)});
}

Sequences WithOriginalShape(Query& query, const TensorShape& shape, const TensorShape& original) {
  return Checked(
      query, {query.Axis(shape, 3, 0), query.Axis(shape, 3, 1), query.Axis(shape, 3, 2), query.Axis(original, 3, 2)});
}

Sequences AsOneBatch(Query& query, const TensorShape& shape, uint32_t type_size) {
  const auto [rows, columns] = query.Rows(shape);
  return Checked(query, {1, rows, RoundUpTo(columns, kBlockBytes / query.TypeSize(type_size)), columns});
}

template <typename Tiling>
Tiling TileRows(const Sequences& shape, uint32_t rows_per_pass) {
  auto tiling = shape.As<Tiling>();
  tiling.bsCurLength = rows_per_pass;
  tiling.bshCurLength = rows_per_pass * shape.pitch;
  tiling.loopRound = shape.rows() / rows_per_pass;
  tiling.inputTailSize = shape.rows() % rows_per_pass * shape.pitch;
  tiling.inputTailPos = tiling.loopRound * tiling.bshCurLength;
  return tiling;
}

template <typename Tiling>
Tiling TileLayerNorm(const Sequences& shape, uint32_t rows_per_pass) {
  auto tiling = TileRows<Tiling>(shape, rows_per_pass);
  tiling.inputXSize = shape.rows() * shape.pitch;
  tiling.meanVarSize = shape.rows();
  tiling.lastDimValueBack = 1.0F / shape.columns;
  return tiling;
}

using device_scratch::CopiesAndStatistics;

/// The sizes of Normalize on dav-2201, where gamma and beta are widened unless they are floats.
ScratchSizes SizesOfNormalize(Query& query, const Sequences& shape, uint32_t weight_size) {
  const uint64_t row_bytes = row_scratch::Floats(shape.pitch);
  const uint64_t least = std::max(row_scratch::Floats(shape.rows()), (query.Stages(weight_size) ? 4 : 2) * row_bytes);
  return query.Sizes({least, 2 * row_bytes * (1 + RoundUpTo<uint64_t>(shape.rows(), 8))});
}

/// A basic block has a multiple of this many rows.
constexpr uint32_t kBasicRows = 8;

void RequireBasicBlocks(Query& query, const Sequences& shape) {
  query.Require(shape.rows() % kBasicRows == 0 && shape.pitch % 64 == 0 && shape.pitch < 2048,
                "with isBasicBlock, B * S must be a multiple of 8, and H a multiple of 64 below 2048");
}

tiling::GroupNormTiling ShapeOfGroups(Query& query, const TensorShape& shape, uint32_t type_size, uint32_t groups) {
  query.Count(shape);
  tiling::GroupNormTiling tiling = {.n = query.Axis(shape, 4, 0),
                                    .c = query.Axis(shape, 4, 1),
                                    .hw = query.Axis(shape, 4, 2) * query.Axis(shape, 4, 3),
                                    .g = groups};
  query.Require(groups != 0 && tiling.c % groups == 0, "groupNum must divide the number of channels");
  if (!query.is_valid()) return {};
  tiling.d = tiling.c / groups;
  tiling.hwAlignSize = RoundUpTo(tiling.hw, kBlockBytes / query.TypeSize(type_size));
  tiling.dhwAlignSize = tiling.d * tiling.hwAlignSize;
  tiling.inputXSize = tiling.n * tiling.c * tiling.hwAlignSize;
  tiling.meanVarSize = tiling.n * groups;
  tiling.factor = 1.0F / (tiling.d * tiling.hw);
  return tiling;
}

}  // namespace

void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                               uint32_t& minValue) {
  Query query(__func__);
  const Sequences shape = WithOriginalLength(query, srcShape);
  const uint32_t copies = device_scratch::LayerNormCopies(query.TypeSize(typeSize), isReuseSource);
  query.Sizes(CopiesAndStatistics(copies, shape.rows(), shape.pitch), shape.rows()).Store(maxValue, minValue);
}

void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool isReuseSource, BELAY_TILING_OUTPUT(LayerNormTiling) tiling) {
  Query query(__func__);
  const Sequences shape = WithOriginalLength(query, srcShape);
  const uint32_t copies = device_scratch::LayerNormCopies(query.TypeSize(typeSize), isReuseSource);
  // Positions and sizes count floats. Float means and variances go straight to the outputs, and take no room.
  const uint32_t statistics = row_scratch::Floats(shape.rows()) / sizeof(float);
  const uint32_t first_copy = query.Stages(typeSize) ? 2 * statistics : 0;
  const RowScratch need = {copies * sizeof(float) * shape.pitch, sizeof(float) * first_copy};
  const uint32_t rows = query.RowsPerPass(need, shape.rows(), stackBufferSize);
  auto result = TileLayerNorm<LayerNormTiling>(shape, rows);
  result.numberOfTmpBuf = copies;
  result.meanTmpTensorSize = result.varianceTmpTensorPos = result.varianceTmpTensorSize = statistics;
  result.tmpBufSize = stackBufferSize / sizeof(float);
  result.oneTmpSize = result.inputRoundSize = result.bshCurLength;
  result.firstTmpStartPos = first_copy;
  result.secondTmpStartPos = first_copy + result.oneTmpSize;
  result.thirdTmpStartPos = first_copy + 2 * result.oneTmpSize;
  result.meanVarRoundSize = rows;
  result.meanVarTailSize = shape.rows() % rows;
  result.meanVarTailPos = shape.rows() - result.meanVarTailSize;
  query.Store(tiling, result);
}

void GetLayerNormNDTillingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                               bool isReuseSource, BELAY_TILING_OUTPUT(LayerNormTiling) tiling) {
  GetLayerNormNDTilingInfo(srcShape, stackBufferSize, typeSize, isReuseSource, tiling);
}

void GetLayerNormGradMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                   uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const Sequences shape = WithOriginalLength(query, srcShape);
  query
      .Sizes(device_scratch::LayerNormGrad(shape.rows(), shape.pitch, query.TypeSize(typeSize), isReuseSource,
                                           TilesForRegisters()))
      .Store(maxValue, minValue);
}

void GetLayerNormGradNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                  bool isReuseSource, BELAY_TILING_OUTPUT(LayerNormGradTiling) tiling) {
  Query query(__func__);
  const Sequences shape = WithOriginalLength(query, srcShape);
  const uint32_t copies = device_scratch::LayerNormGradCopies(query.TypeSize(typeSize), isReuseSource);
  const RowScratch need = {copies * row_scratch::Floats(shape.pitch)};
  auto result = shape.As<LayerNormGradTiling>();
  result.stackBufferSize = stackBufferSize;
  // The reported minimum for halves is below one row of floats, so too little room here means one row at a time.
  result.nohCalSize = std::max(1U, need.RowsIn(stackBufferSize, shape.rows()));
  result.oneCalSize = result.nohCalSize * shape.pitch;
  result.loopNum = shape.rows() / result.nohCalSize;
  result.nohTailSize = shape.rows() % result.nohCalSize;
  result.tailSize = result.nohTailSize * shape.pitch;
  query.Store(tiling, result);
}

void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                                       uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const Sequences shape = WithOriginalLength(query, srcShape);
  query.Sizes(device_scratch::LayerNormGradBeta(shape.pitch, query.TypeSize(typeSize)), shape.rows())
      .Store(maxValue, minValue);
}

void GetLayerNormGradBetaNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                      bool /*isReuseSource*/, BELAY_TILING_OUTPUT(LayerNormGradBetaTiling) tiling) {
  Query query(__func__);
  const Sequences shape = WithOriginalLength(query, srcShape);
  const uint32_t rows = query.RowsPerPass(device_scratch::LayerNormGradBeta(shape.pitch, query.TypeSize(typeSize)),
                                          shape.rows(), stackBufferSize);
  query.Store(tiling, TileRows<LayerNormGradBetaTiling>(shape, rows));
}

void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                               bool /*isComputeRstd*/, bool /*isOnlyOutput*/, uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const Sequences shape = AsOneBatch(query, srcShape, typeSize);
  // The variances of all rows come before what Normalize needs.
  const uint64_t variances = row_scratch::Floats(shape.rows());
  if (TilesForRegisters()) {
    query.Sizes({2 * (kRepeatBytes + variances)}).Store(maxValue, minValue);
    return;
  }
  const ScratchSizes normalize = SizesOfNormalize(query, shape, typeSize);
  query.Sizes(variances + normalize.max, variances + normalize.min).Store(maxValue, minValue);
}

void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool /*isReuseSource*/, bool /*isComputeRstd*/,
                              BELAY_TILING_OUTPUT(LayerNormSeparateTiling) tiling) {
  Query query(__func__);
  const Sequences shape = AsOneBatch(query, srcShape, typeSize);
  const uint32_t rows = TilesForRegisters()
                            ? shape.rows()
                            : query.RowsPerPass({2 * row_scratch::Floats(shape.pitch)}, shape.rows(), stackBufferSize);
  query.Store(tiling, LayerNormSeparateTiling{.aLength = shape.rows(),
                                              .rLength = shape.columns,
                                              .arCurLength = rows * shape.pitch,
                                              .aCurLength = rows,
                                              .rValueBack = 1.0F / shape.columns});
}

void GetNormalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSizeU, uint32_t typeSize,
                               bool /*isReuseSource*/, bool /*isComputeRstd*/, bool /*isOnlyOutput*/,
                               uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const Sequences shape = AsOneBatch(query, srcShape, typeSize);
  (TilesForRegisters() ? query.Sizes({}) : SizesOfNormalize(query, shape, typeSizeU)).Store(maxValue, minValue);
}

bool GetDeepNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource, bool /*isBasicBlock*/,
                              uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const Sequences shape = WithOriginalShape(query, srcShape, srcShape);
  const uint32_t copies = device_scratch::LayerNormCopies(query.TypeSize(typeSize), isReuseSource);
  return query.Sizes(CopiesAndStatistics(copies, shape.rows(), shape.pitch), shape.rows()).Store(maxValue, minValue);
}

bool GetDeepNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t stackBufferSize,
                           uint32_t typeSize, bool isReuseSource, bool /*isBasicBlock*/,
                           BELAY_TILING_OUTPUT(DeepNormTiling) tiling) {
  Query query(__func__);
  const Sequences shape = WithOriginalShape(query, srcShape, originSrcShape);
  const uint32_t copies = device_scratch::LayerNormCopies(query.TypeSize(typeSize), isReuseSource);
  const uint32_t rows =
      query.RowsPerPass(CopiesAndStatistics(copies, shape.rows(), shape.pitch), shape.rows(), stackBufferSize);
  return query.Store(tiling, TileLayerNorm<DeepNormTiling>(shape, rows));
}

bool GetRmsNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue,
                             bool isBasicBlock) {
  Query query(__func__);
  const Sequences shape = AsOneBatch(query, srcShape, typeSize);
  if (isBasicBlock) RequireBasicBlocks(query, shape);
  const uint64_t row_bytes = device_scratch::RmsNormRow(shape.pitch, query.TypeSize(typeSize));
  const uint64_t scales = sizeof(float) * RoundUpTo(shape.rows(), kBlockBytes / query.TypeSize(typeSize));
  return query.Sizes(shape.rows() * row_bytes + scales, row_bytes + kBlockBytes).Store(maxValue, minValue);
}

bool GetRmsNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t stackBufferSize,
                          uint32_t typeSize, BELAY_TILING_OUTPUT(RmsNormTiling) tiling, bool isBasicBlock) {
  constexpr uint32_t kMostRepeats = 255;
  Query query(__func__);
  const Sequences shape = WithOriginalShape(query, srcShape, originSrcShape);
  if (isBasicBlock) RequireBasicBlocks(query, shape);
  const uint64_t row_bytes = device_scratch::RmsNormRow(shape.pitch, query.TypeSize(typeSize));
  query.RowsPerPass({row_bytes, kBlockBytes}, 1, stackBufferSize);
  if (!query.is_valid()) return query.Store(tiling, RmsNormTiling{});

  // Each row of a pass also has a float for its scale, and those fill whole blocks.
  uint32_t rows = std::min<uint64_t>(shape.rows(), stackBufferSize / (row_bytes + sizeof(float)));
  while (rows * row_bytes + row_scratch::Floats(rows) > stackBufferSize) --rows;
  if (!isBasicBlock) {
    rows = std::min(rows, kMostRepeats);
  } else if (rows > kBasicRows) {
    rows -= rows % kBasicRows;
  }
  auto result = shape.As<RmsNormTiling>();
  result.reciprocalOfHLength = 1.0F / shape.columns;
  result.mainBsLength = rows;
  result.mainBsLengthAlign = row_scratch::Floats(rows) / sizeof(float);
  result.mainBshLength = rows * shape.pitch;
  result.loopRound = shape.rows() / rows;
  result.inputTailPos = result.loopRound * result.mainBshLength;
  result.tailBsLength = shape.rows() % rows;
  result.tailBshLength = result.tailBsLength * shape.pitch;
  return query.Store(tiling, result);
}

bool GetBatchNormMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t typeSize,
                               bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue, bool isBasicBlock) {
  Query query(__func__);
  const Sequences shape = WithOriginalShape(query, srcShape, originSrcShape);
  const uint32_t width = kBlockBytes / query.TypeSize(typeSize);
  const uint64_t batches = query.Axis(originSrcShape, 3, 0), columns = shape.length * shape.pitch;
  // A pass takes at least a block of columns from every batch, or with basic blocks a repeat.
  const uint64_t least_columns = isBasicBlock ? kRepeatBytes / sizeof(float) : width;
  return query
      .Sizes({device_scratch::BatchNorm(batches, columns, least_columns).MinBytes(),
              device_scratch::BatchNorm(batches, columns, columns).MinBytes()})
      .Store(maxValue, minValue);
}

bool GetBatchNormNDTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t stackBufferSize,
                              uint32_t typeSize, bool /*isReuseSource*/, BELAY_TILING_OUTPUT(BatchNormTiling) tiling,
                              bool /*isBasicBlock*/) {
  Query query(__func__);
  const Sequences shape = WithOriginalShape(query, srcShape, originSrcShape);
  const uint32_t width = kBlockBytes / query.TypeSize(typeSize);
  const uint32_t batches = query.Axis(originSrcShape, 3, 0), columns = shape.length * shape.pitch;
  query.Require(columns % width == 0, "S * H elements must fill whole 32-byte blocks");
  const uint32_t blocks =
      query.RowsPerPass(device_scratch::BatchNorm(batches, columns, width), columns / width, stackBufferSize);
  return query.Store(tiling, BatchNormTiling{.originalBLength = batches,
                                             .meanVarSize = columns,
                                             .shCurLength = blocks * width,
                                             .firstDimValueBack = 1.0F / batches});
}

void GetGroupNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t groupNum,
                               uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const GroupNormTiling shape = ShapeOfGroups(query, srcShape, typeSize, groupNum);
  const uint32_t copies = device_scratch::LayerNormCopies(query.TypeSize(typeSize), isReuseSource);
  const RowScratch groups = CopiesAndStatistics(copies, shape.meanVarSize, shape.dhwAlignSize);
  query.Sizes(groups, shape.meanVarSize).Store(maxValue, minValue);
}

void GetGroupNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool isReuseSource, uint32_t groupNum, BELAY_TILING_OUTPUT(GroupNormTiling) tiling) {
  Query query(__func__);
  const GroupNormTiling shape = ShapeOfGroups(query, srcShape, typeSize, groupNum);
  const uint32_t copies = device_scratch::LayerNormCopies(query.TypeSize(typeSize), isReuseSource);
  query.RowsPerPass(CopiesAndStatistics(copies, shape.meanVarSize, shape.dhwAlignSize), 1, stackBufferSize);
  query.Store(tiling, shape);
}

void GetWelfordUpdateMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSizeT, uint32_t /*typeSizeU*/,
                                   bool isReuseSource, bool /*isInplace*/, uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const ScratchRange need = device_scratch::WelfordUpdate(query.Count(srcShape), typeSizeT, isReuseSource);
  query.Sizes(TilesForRegisters() ? ScratchRange{} : need).Store(maxValue, minValue);
}

void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                     uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  query.Sizes(device_scratch::WelfordFinalize(query.Rows(srcShape).columns, TilesForRegisters()))
      .Store(maxValue, minValue);
}

}  // namespace AscendC
