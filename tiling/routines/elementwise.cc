#include "belay/tiling/routines/elementwise.h"

#include "tiling/routines/query.h"

namespace AscendC {
namespace {

using namespace belay::detail;

ScratchSizes SizesOfPieces(Query& query, const RowScratch& need, const TensorShape& shape) {
  const auto [rows, columns] = query.Rows(shape);
  return query.Sizes(need, row_scratch::PiecesOf(rows, columns));
}

ScratchSizes SizesOfPieces(const char* function, const RowScratch& need, const TensorShape& shape) {
  Query query(function);
  return SizesOfPieces(query, need, shape);
}

ScratchSizes SizesOfSelect(const char* function, const TensorShape& mask_shape, uint32_t mask_type_size) {
  Query query(function);
  return SizesOfPieces(query, row_scratch::MaskedChoice(query.TypeSize(mask_type_size, 1)), mask_shape);
}

/// The need as a multiple of a source whose elements take `source_bytes`.
void Factor(const RowScratch& need, uint32_t source_bytes, uint32_t& factor, uint32_t& extra_bytes) {
  factor = CeilDivide<uint64_t>(need.per_row, row_scratch::kPieceLength * source_bytes);
  extra_bytes = need.MinBytes();
}

}  // namespace

void GetAscendQuantMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, uint32_t& maxValue,
                                 uint32_t& minValue) {
  SizesOfPieces(__func__, row_scratch::kQuant, srcShape).Store(maxValue, minValue);
}

void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  Factor(row_scratch::kQuant, 2, maxLiveNodeCount, extraBuf);
}

void GetAscendDequantMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, uint32_t& maxValue,
                                   uint32_t& minValue) {
  SizesOfPieces(__func__, row_scratch::kDequant, srcShape).Store(maxValue, minValue);
}

void GetAscendDequantTmpBufferFactorSize(const TensorShape& /*srcShape*/, uint32_t& maxLiveNodeCount,
                                         uint32_t& extraBuf) {
  Factor(row_scratch::kDequant, sizeof(int32_t), maxLiveNodeCount, extraBuf);
}

uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& srcShape, const TensorShape& /*scaleShape*/,
                                      bool /*isTranspose*/, TensorDataType /*inputDataType*/,
                                      TensorDataType outputDataType) {
  return SizesOfPieces(__func__, row_scratch::AntiQuant(outputDataType != ge::DT_FLOAT16), srcShape).max;
}

uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& srcShape, const TensorShape& /*scaleShape*/,
                                      bool /*isTranspose*/, TensorDataType /*inputDataType*/,
                                      TensorDataType outputDataType) {
  return SizesOfPieces(__func__, row_scratch::AntiQuant(outputDataType != ge::DT_FLOAT16), srcShape).min;
}

void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& /*scaleShape*/,
                                     bool /*isTranspose*/, TensorDataType /*inputDataType*/,
                                     TensorDataType outputDataType, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfPieces(__func__, row_scratch::AntiQuant(outputDataType != ge::DT_FLOAT16), srcShape).Store(maxValue, minValue);
}

void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& /*srcShape*/, const TensorShape& /*scaleShape*/,
                                           bool /*isTranspose*/, TensorDataType /*inputDataType*/,
                                           TensorDataType outputDataType, uint32_t& maxLiveNodeCount,
                                           uint32_t& extraBuf) {
  Factor(row_scratch::AntiQuant(outputDataType != ge::DT_FLOAT16), 1, maxLiveNodeCount, extraBuf);
}

uint32_t GetSelectMaxTmpSize(const TensorShape& /*src0Shape*/, const TensorShape& /*src1Shape*/,
                             uint32_t /*srcTypeSize*/, const TensorShape& maskShape, uint32_t maskTypeSize,
                             bool /*isReuseMask*/) {
  return SizesOfSelect(__func__, maskShape, maskTypeSize).max;
}

uint32_t GetSelectMinTmpSize(const TensorShape& /*src0Shape*/, const TensorShape& /*src1Shape*/,
                             uint32_t /*srcTypeSize*/, const TensorShape& maskShape, uint32_t maskTypeSize,
                             bool /*isReuseMask*/) {
  return SizesOfSelect(__func__, maskShape, maskTypeSize).min;
}

void GetSelectMaxMinTmpSize(const TensorShape& /*src0Shape*/, const TensorShape& /*src1Shape*/,
                            uint32_t /*srcTypeSize*/, const TensorShape& maskShape, uint32_t maskTypeSize,
                            bool /*isReuseMask*/, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfSelect(__func__, maskShape, maskTypeSize).Store(maxValue, minValue);
}

uint32_t GetSelectWithBytesMaskMaxTmpSize(const TensorShape& /*src0Shape*/, const TensorShape& /*src1Shape*/,
                                          uint32_t /*srcTypeSize*/, const TensorShape& maskShape, uint32_t maskTypeSize,
                                          bool /*isReuseMask*/) {
  return SizesOfSelect(__func__, maskShape, maskTypeSize).max;
}

uint32_t GetSelectWithBytesMaskMinTmpSize(const TensorShape& /*src0Shape*/, const TensorShape& /*src1Shape*/,
                                          uint32_t /*srcTypeSize*/, const TensorShape& maskShape, uint32_t maskTypeSize,
                                          bool /*isReuseMask*/) {
  return SizesOfSelect(__func__, maskShape, maskTypeSize).min;
}

void GetSelectWithBytesMaskMaxMinTmpSize(const TensorShape& /*src0Shape*/, const TensorShape& /*src1Shape*/,
                                         uint32_t /*srcTypeSize*/, const TensorShape& maskShape, uint32_t maskTypeSize,
                                         bool /*isReuseMask*/, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfSelect(__func__, maskShape, maskTypeSize).Store(maxValue, minValue);
}

uint32_t GetDropOutMaxTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/) {
  return SizesOfSelect(__func__, srcShape, 1).max;
}

uint32_t GetDropOutMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/) {
  return SizesOfSelect(__func__, srcShape, 1).min;
}

void GetDropOutMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                             uint32_t& maxValue, uint32_t& minValue) {
  SizesOfSelect(__func__, srcShape, 1).Store(maxValue, minValue);
}

}  // namespace AscendC
