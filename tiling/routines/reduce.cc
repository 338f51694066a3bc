#include "belay/tiling/routines/reduce.h"

#include <algorithm>

#include "belay/tiling/types.h"
#include "belay/tiling_data/device_scratch.h"
#include "tiling/routines/query.h"

namespace AscendC {
namespace {

using namespace belay::detail;

using device_scratch::ReductionKind;

ScratchSizes SizesOfReduction(const char* function, ReductionKind kind, const TensorShape& shape, TensorDataType type,
                              ReducePattern pattern, bool reuses_source) {
  Query query(function);
  const uint32_t rows = query.Axis(shape, 2, 0);
  const uint32_t columns = query.Axis(shape, 2, 1);
  query.Require(pattern == ReducePattern::AR || pattern == ReducePattern::RA, "the pattern must be AR or RA");
  const int bytes = ge::GetSizeByDataType(type);
  const bool is_basic_type = type == ge::DT_FLOAT || type == ge::DT_FLOAT16 || type == ge::DT_UINT8;
  query.Require(is_basic_type || (TilesForRegisters() && bytes >= 1 && bytes <= 8), "it does not take this data type");
  if (!query.is_valid()) return {};
  const device_scratch::ReductionShape matrix = {rows, columns, static_cast<uint32_t>(bytes),
                                                 pattern == ReducePattern::AR, reuses_source};
  return query.Sizes({device_scratch::OfReduction(kind, matrix)});
}

ReductionKind KindOfTruth(TensorDataType type) {
  return type == ge::DT_UINT8 ? ReductionKind::kTruthOfBytes : ReductionKind::kExtreme;
}

}  // namespace

void GetReduceSumMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                               bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfReduction(__func__, ReductionKind::kSum, srcShape, dataType, pattern, isReuseSource).Store(maxValue, minValue);
}

void GetReduceMeanMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                                bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfReduction(__func__, ReductionKind::kSum, srcShape, dataType, pattern, isReuseSource).Store(maxValue, minValue);
}

void GetReduceProdMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                                bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfReduction(__func__, ReductionKind::kProduct, srcShape, dataType, pattern, isReuseSource)
      .Store(maxValue, minValue);
}

void GetReduceMaxMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                               bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfReduction(__func__, ReductionKind::kExtreme, srcShape, dataType, pattern, isReuseSource)
      .Store(maxValue, minValue);
}

void GetReduceMinMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                               bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfReduction(__func__, ReductionKind::kExtreme, srcShape, dataType, pattern, isReuseSource)
      .Store(maxValue, minValue);
}

void GetReduceAnyMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                               bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfReduction(__func__, KindOfTruth(dataType), srcShape, dataType, pattern, isReuseSource)
      .Store(maxValue, minValue);
}

void GetReduceAllMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                               bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfReduction(__func__, KindOfTruth(dataType), srcShape, dataType, pattern, isReuseSource)
      .Store(maxValue, minValue);
}

void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxValue,
                         uint32_t& minValue) {
  Query query(__func__);
  query.Require(n != 0, "n is 0");
  query.Sizes({device_scratch::Sum(n, query.TypeSize(typeSize))}).Store(maxValue, minValue);
}

void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize, bool /*isReuseSource*/,
                          uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  query.Require(n != 0, "n is 0");
  const uint32_t element_bytes = query.TypeSize(srcTypeSize);
  query.Sizes({device_scratch::Mean(n, element_bytes, query.TypeSize(accTypeSize, element_bytes))})
      .Store(maxValue, minValue);
}

void GetMeanTmpBufferFactorSize(uint32_t /*typeSize*/, uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  maxLiveNodeCount = 1;
  extraBuf = 0;
}

void GetReduceXorSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                  uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const uint64_t source_bytes = uint64_t{query.Count(srcShape)} * query.TypeSize(typeSize);
  query.Sizes({device_scratch::ReduceXorSum(source_bytes, isReuseSource)}).Store(maxValue, minValue);
}

void GetCumSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isLastAxis, bool /*isReuseSource*/,
                            uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const auto [rows, columns] = query.Rows(srcShape);
  query.Sizes(device_scratch::CumSum(rows, columns, query.TypeSize(typeSize), isLastAxis)).Store(maxValue, minValue);
}

}  // namespace AscendC
