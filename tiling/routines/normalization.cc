#include "belay/tiling/routines/normalization.h"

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

void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                               uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const Sequences shape = WithOriginalLength(query, srcShape);
  query.Sizes(row_scratch::LayerNorm(shape.pitch, query.Stages(typeSize)), shape.rows()).Store(maxValue, minValue);
}

void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool /*isReuseSource*/, BELAY_TILING_OUTPUT(LayerNormTiling) tiling) {
  Query query(__func__);
  const Sequences shape = WithOriginalLength(query, srcShape);
  const uint32_t rows =
      query.RowsPerPass(row_scratch::LayerNorm(shape.pitch, query.Stages(typeSize)), shape.rows(), stackBufferSize);
  query.Store(tiling, TileLayerNorm<LayerNormTiling>(shape, rows));
}

void GetLayerNormNDTillingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                               bool isReuseSource, BELAY_TILING_OUTPUT(LayerNormTiling) tiling) {
  GetLayerNormNDTilingInfo(srcShape, stackBufferSize, typeSize, isReuseSource, tiling);
}

void GetLayerNormGradMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                                   uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const Sequences shape = WithOriginalLength(query, srcShape);
  query.TypeSize(typeSize);
  query.Sizes(row_scratch::LayerNormGrad(shape.pitch), shape.rows()).Store(maxValue, minValue);
}

void GetLayerNormGradNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                  bool /*isReuseSource*/, BELAY_TILING_OUTPUT(LayerNormGradTiling) tiling) {
  Query query(__func__);
  const Sequences shape = WithOriginalLength(query, srcShape);
  query.TypeSize(typeSize);
  auto result = shape.As<LayerNormGradTiling>();
  result.stackBufferSize = stackBufferSize;
  result.nohCalSize = query.RowsPerPass(row_scratch::LayerNormGrad(shape.pitch), shape.rows(), stackBufferSize);
  result.oneCalSize = result.nohCalSize * shape.pitch;
  query.Store(tiling, result);
}

void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                                       uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const Sequences shape = WithOriginalLength(query, srcShape);
  query.Sizes(row_scratch::LayerNormGradBeta(shape.pitch, query.Stages(typeSize)), shape.rows())
      .Store(maxValue, minValue);
}

void GetLayerNormGradBetaNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                      bool /*isReuseSource*/, BELAY_TILING_OUTPUT(LayerNormGradBetaTiling) tiling) {
  Query query(__func__);
  const Sequences shape = WithOriginalLength(query, srcShape);
  const uint32_t rows = query.RowsPerPass(row_scratch::LayerNormGradBeta(shape.pitch, query.Stages(typeSize)),
                                          shape.rows(), stackBufferSize);
  query.Store(tiling, TileRows<LayerNormGradBetaTiling>(shape, rows));
}

void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                               bool /*isComputeRstd*/, bool /*isOnlyOutput*/, uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const Sequences shape = AsOneBatch(query, srcShape, typeSize);
  query.Sizes(row_scratch::LayerNorm(shape.pitch, query.Stages(typeSize)), shape.rows()).Store(maxValue, minValue);
}

void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool /*isReuseSource*/, bool /*isComputeRstd*/,
                              BELAY_TILING_OUTPUT(LayerNormSeparateTiling) tiling) {
  Query query(__func__);
  const Sequences shape = AsOneBatch(query, srcShape, typeSize);
  const uint32_t rows =
      query.RowsPerPass(row_scratch::LayerNorm(shape.pitch, query.Stages(typeSize)), shape.rows(), stackBufferSize);
  query.Store(tiling, LayerNormSeparateTiling{.aLength = shape.rows(),
                                              .rLength = shape.columns,
                                              .arCurLength = rows * shape.pitch,
                                              .aCurLength = rows,
                                              .rValueBack = 1.0F / shape.columns});
}

void GetNormalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSizeU*/, uint32_t typeSize,
                               bool /*isReuseSource*/, bool /*isComputeRstd*/, bool /*isOnlyOutput*/,
                               uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const Sequences shape = AsOneBatch(query, srcShape, typeSize);
  query.Sizes(row_scratch::LayerNorm(shape.pitch, query.Stages(typeSize)), shape.rows()).Store(maxValue, minValue);
}

bool GetDeepNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                              bool /*isBasicBlock*/, uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const Sequences shape = WithOriginalShape(query, srcShape, srcShape);
  return query.Sizes(row_scratch::LayerNorm(shape.pitch, query.Stages(typeSize)), shape.rows())
      .Store(maxValue, minValue);
}

bool GetDeepNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t stackBufferSize,
                           uint32_t typeSize, bool /*isReuseSource*/, bool /*isBasicBlock*/,
                           BELAY_TILING_OUTPUT(DeepNormTiling) tiling) {
  Query query(__func__);
  const Sequences shape = WithOriginalShape(query, srcShape, originSrcShape);
  const uint32_t rows =
      query.RowsPerPass(row_scratch::LayerNorm(shape.pitch, query.Stages(typeSize)), shape.rows(), stackBufferSize);
  return query.Store(tiling, TileLayerNorm<DeepNormTiling>(shape, rows));
}

bool GetRmsNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue,
                             bool /*isBasicBlock*/) {
  Query query(__func__);
  const Sequences shape = AsOneBatch(query, srcShape, typeSize);
  return query.Sizes(row_scratch::RmsNorm(shape.pitch, query.Stages(typeSize)), shape.rows()).Store(maxValue, minValue);
}

bool GetRmsNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t stackBufferSize,
                          uint32_t typeSize, BELAY_TILING_OUTPUT(RmsNormTiling) tiling, bool /*isBasicBlock*/) {
  Query query(__func__);
  const Sequences shape = WithOriginalShape(query, srcShape, originSrcShape);
  auto result = shape.As<RmsNormTiling>();
  result.reciprocalOfHLength = 1.0F / shape.columns;
  result.mainBsLength =
      query.RowsPerPass(row_scratch::RmsNorm(shape.pitch, query.Stages(typeSize)), shape.rows(), stackBufferSize);
  result.mainBshLength = result.mainBsLength * shape.pitch;
  return query.Store(tiling, result);
}

bool GetBatchNormMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t typeSize,
                               bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue, bool /*isBasicBlock*/) {
  Query query(__func__);
  const Sequences shape = WithOriginalShape(query, srcShape, originSrcShape);
  const uint32_t width = kBlockBytes / query.TypeSize(typeSize);
  return query
      .Sizes(row_scratch::BatchNorm(query.Axis(originSrcShape, 3, 0), width),
             CeilDivide(shape.length * shape.pitch, width))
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
  const uint32_t blocks = query.RowsPerPass(row_scratch::BatchNorm(batches, width), columns / width, stackBufferSize);
  return query.Store(tiling, BatchNormTiling{.originalBLength = batches,
                                             .meanVarSize = columns,
                                             .shCurLength = blocks * width,
                                             .firstDimValueBack = 1.0F / batches});
}

void GetGroupNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                               uint32_t groupNum, uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const GroupNormTiling shape = ShapeOfGroups(query, srcShape, typeSize, groupNum);
  query.Sizes(row_scratch::GroupNorm(shape.d, shape.hwAlignSize), 1).Store(maxValue, minValue);
}

void GetGroupNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool /*isReuseSource*/, uint32_t groupNum, BELAY_TILING_OUTPUT(GroupNormTiling) tiling) {
  Query query(__func__);
  const GroupNormTiling shape = ShapeOfGroups(query, srcShape, typeSize, groupNum);
  query.RowsPerPass(row_scratch::GroupNorm(shape.d, shape.hwAlignSize), 1, stackBufferSize);
  query.Store(tiling, shape);
}

void GetWelfordUpdateMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSizeT*/, uint32_t /*typeSizeU*/,
                                   bool /*isReuseSource*/, bool /*isInplace*/, uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  query.Sizes(row_scratch::kWelfordUpdate, row_scratch::PiecesOf(1, query.Count(srcShape))).Store(maxValue, minValue);
}

void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                     uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  query.Sizes(row_scratch::kWelfordFinalize, row_scratch::PiecesOf(1, query.Count(srcShape))).Store(maxValue, minValue);
}

}  // namespace AscendC
