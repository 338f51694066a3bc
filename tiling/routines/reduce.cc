#include "belay/tiling/routines/reduce.h"

#include "tiling/routines/query.h"

namespace AscendC {
namespace {

using namespace belay::detail;

ScratchSizes SizesOfReduction(const char* function, const TensorShape& shape, TensorDataType type,
                              ReducePattern pattern, bool reuses_source, bool multiplies = false) {
  Query query(function);
  const uint32_t rows = query.Axis(shape, 2, 0);
  const uint64_t columns = query.Axis(shape, 2, 1);
  query.Require(pattern == ReducePattern::AR || pattern == ReducePattern::RA, "the pattern must be AR or RA");
  query.Require(type == ge::DT_FLOAT || type == ge::DT_FLOAT16 || type == ge::DT_UINT8,
                "it does not take this data type");
  if (type == ge::DT_UINT8) return query.Sizes(row_scratch::ReduceBytes(columns), rows);
  if (pattern == ReducePattern::RA) return query.Sizes(RowScratch{}, rows);
  if (multiplies) return query.Sizes(row_scratch::kProductOfRows, rows);
  return query.Sizes(row_scratch::ReduceRows(columns * (type == ge::DT_FLOAT ? 4 : 2), reuses_source), rows);
}

ScratchSizes SizesOfSum(const char* function, uint32_t columns, uint32_t type_size, uint32_t sum_size) {
  Query query(function);
  query.Require(columns != 0, "n is 0");
  return query.Sizes(
      row_scratch::Sum(columns, query.TypeSize(sum_size, query.TypeSize(type_size)), sum_size != type_size), 1);
}

}  // namespace

void GetReduceSumMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                               bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfReduction(__func__, srcShape, dataType, pattern, isReuseSource).Store(maxValue, minValue);
}

void GetReduceMeanMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                                bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfReduction(__func__, srcShape, dataType, pattern, isReuseSource).Store(maxValue, minValue);
}

void GetReduceProdMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                                bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfReduction(__func__, srcShape, dataType, pattern, isReuseSource, true).Store(maxValue, minValue);
}

void GetReduceMaxMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                               bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfReduction(__func__, srcShape, dataType, pattern, isReuseSource).Store(maxValue, minValue);
}

void GetReduceMinMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                               bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfReduction(__func__, srcShape, dataType, pattern, isReuseSource).Store(maxValue, minValue);
}

void GetReduceAnyMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                               bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfReduction(__func__, srcShape, dataType, pattern, isReuseSource).Store(maxValue, minValue);
}

void GetReduceAllMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                               bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  SizesOfReduction(__func__, srcShape, dataType, pattern, isReuseSource).Store(maxValue, minValue);
}

void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxValue,
                         uint32_t& minValue) {
  SizesOfSum(__func__, n, typeSize, typeSize).Store(maxValue, minValue);
}

void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize, bool /*isReuseSource*/,
                          uint32_t& maxValue, uint32_t& minValue) {
  SizesOfSum(__func__, n, srcTypeSize, accTypeSize).Store(maxValue, minValue);
}

void GetMeanTmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  // Enough for a row widened to float, and for the sums of its repeats.
  maxLiveNodeCount = typeSize == sizeof(float) ? 1 : 3;
  extraBuf = 2 * kBlockBytes;
}

void GetReduceXorSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                  uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  query.Sizes(row_scratch::kReduceXorSum, row_scratch::PiecesOf(1, query.Count(srcShape))).Store(maxValue, minValue);
}

void GetCumSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isLastAxis, bool /*isReuseSource*/,
                            uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const auto [rows, columns] = query.Rows(srcShape);
  const uint32_t bytes = query.TypeSize(typeSize);
  query
      .Sizes(row_scratch::CumSum(isLastAxis ? columns : rows, bytes, isLastAxis),
             CeilDivide(isLastAxis ? rows : columns, kBlockBytes / bytes))
      .Store(maxValue, minValue);
}

}  // namespace AscendC
