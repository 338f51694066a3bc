#include "belay/tiling/routines/elementwise.h"

#include "tiling/routines/query.h"

namespace AscendC {
namespace {

using namespace belay::detail;

bool IsScalar(const TensorShape& shape) { return shape.GetDimNum() == 0 || shape.GetShapeSize() == 1; }

ScratchSizes SizesOfSelect(const char* function, const TensorShape& src0, const TensorShape& src1,
                           const TensorShape& mask, uint32_t mask_type_size, bool reuses_mask) {
  Query query(function);
  const auto [rows, columns] = query.Rows(IsScalar(src0) ? src1 : src0);
  const uint32_t mask_columns = query.Rows(mask).columns, mask_bytes = query.TypeSize(mask_type_size, 1);
  const bool packs_mask = mask_columns != columns && mask_columns > 1 && !reuses_mask;
  const uint64_t count = uint64_t{rows} * columns;
  return query.Sizes(device_scratch::Select(count, packs_mask ? count * mask_bytes : 0));
}

ScratchSizes SizesOfDropOut(const char* function, const TensorShape& shape) {
  Query query(function);
  return query.Sizes(device_scratch::DropOut(query.Count(shape)));
}

ScratchSizes SizesOfAntiQuant(const char* function, const TensorShape& shape, const TensorShape& scale_shape,
                              bool is_transposed, TensorDataType from, TensorDataType to) {
  Query query(function);
  const auto [rows, columns] = query.Rows(shape);
  const uint32_t scales = IsScalar(scale_shape) ? 1 : query.Count(scale_shape);
  if (from == ge::DT_FLOAT4_E2M1 || from == ge::DT_FLOAT4_E1M2)
    return query.Sizes({is_transposed ? 2 * row_scratch::WholeBlocks(scales) : 0});
  if (to == ge::DT_FLOAT16) return query.Sizes({});
  return query.Sizes(device_scratch::AntiQuant(uint64_t{rows} * columns, rows, scales, is_transposed));
}

}  // namespace

void GetAscendQuantMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, uint32_t& maxValue,
                                 uint32_t& minValue) {
  Query query(__func__);
  query.Sizes(device_scratch::Quant(query.Count(srcShape))).Store(maxValue, minValue);
}

void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  maxLiveNodeCount = 2;
  extraBuf = 0;
}

void GetAscendDequantMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, uint32_t& maxValue,
                                   uint32_t& minValue) {
  Query query(__func__);
  const auto [rows, columns] = query.Rows(srcShape);
  query.Sizes(device_scratch::Dequant(columns), rows).Store(maxValue, minValue);
}

// The vendor counts this constant in floats, not in bytes.
void GetAscendDequantTmpBufferFactorSize(const TensorShape& srcShape, uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  const bool is_one_row = srcShape.GetDimNum() == 1;
  maxLiveNodeCount = is_one_row ? 2 : 1;
  extraBuf = device_scratch::Dequant(is_one_row ? 0 : Query(__func__).Rows(srcShape).columns).fixed / sizeof(float);
}

uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& srcShape, const TensorShape& scaleShape, bool isTranspose,
                                      TensorDataType inputDataType, TensorDataType outputDataType) {
  return SizesOfAntiQuant(__func__, srcShape, scaleShape, isTranspose, inputDataType, outputDataType).max;
}

uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& srcShape, const TensorShape& scaleShape, bool isTranspose,
                                      TensorDataType inputDataType, TensorDataType outputDataType) {
  return SizesOfAntiQuant(__func__, srcShape, scaleShape, isTranspose, inputDataType, outputDataType).min;
}

void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& scaleShape, bool isTranspose,
                                     TensorDataType inputDataType, TensorDataType outputDataType, uint32_t& maxValue,
                                     uint32_t& minValue) {
  SizesOfAntiQuant(__func__, srcShape, scaleShape, isTranspose, inputDataType, outputDataType)
      .Store(maxValue, minValue);
}

void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& srcShape, const TensorShape& scaleShape, bool isTranspose,
                                           TensorDataType inputDataType, TensorDataType outputDataType,
                                           uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  const uint32_t least =
      SizesOfAntiQuant(__func__, srcShape, scaleShape, isTranspose, inputDataType, outputDataType).min;
  // Only with one scale does the need grow with the source.
  maxLiveNodeCount = least != 0 && IsScalar(scaleShape) ? 1 : 0;
  extraBuf = maxLiveNodeCount != 0 ? 0 : least;
}

uint32_t GetSelectMaxTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t /*srcTypeSize*/,
                             const TensorShape& maskShape, uint32_t maskTypeSize, bool isReuseMask) {
  return SizesOfSelect(__func__, src0Shape, src1Shape, maskShape, maskTypeSize, isReuseMask).max;
}

uint32_t GetSelectMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t /*srcTypeSize*/,
                             const TensorShape& maskShape, uint32_t maskTypeSize, bool isReuseMask) {
  return SizesOfSelect(__func__, src0Shape, src1Shape, maskShape, maskTypeSize, isReuseMask).min;
}

void GetSelectMaxMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t /*srcTypeSize*/,
                            const TensorShape& maskShape, uint32_t maskTypeSize, bool isReuseMask, uint32_t& maxValue,
                            uint32_t& minValue) {
  SizesOfSelect(__func__, src0Shape, src1Shape, maskShape, maskTypeSize, isReuseMask).Store(maxValue, minValue);
}

uint32_t GetSelectWithBytesMaskMaxTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                                          uint32_t /*srcTypeSize*/, const TensorShape& maskShape, uint32_t maskTypeSize,
                                          bool isReuseMask) {
  return SizesOfSelect(__func__, src0Shape, src1Shape, maskShape, maskTypeSize, isReuseMask).max;
}

uint32_t GetSelectWithBytesMaskMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                                          uint32_t /*srcTypeSize*/, const TensorShape& maskShape, uint32_t maskTypeSize,
                                          bool isReuseMask) {
  return SizesOfSelect(__func__, src0Shape, src1Shape, maskShape, maskTypeSize, isReuseMask).min;
}

void GetSelectWithBytesMaskMaxMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                                         uint32_t /*srcTypeSize*/, const TensorShape& maskShape, uint32_t maskTypeSize,
                                         bool isReuseMask, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfSelect(__func__, src0Shape, src1Shape, maskShape, maskTypeSize, isReuseMask).Store(maxValue, minValue);
}

uint32_t GetDropOutMaxTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/) {
  return SizesOfDropOut(__func__, srcShape).max;
}

uint32_t GetDropOutMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/) {
  return SizesOfDropOut(__func__, srcShape).min;
}

void GetDropOutMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                             uint32_t& maxValue, uint32_t& minValue) {
  SizesOfDropOut(__func__, srcShape).Store(maxValue, minValue);
}

}  // namespace AscendC
