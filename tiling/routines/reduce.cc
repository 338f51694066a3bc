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
  const uint64_t needed = device_scratch::OfReduction(kind, matrix);
  // Only for bytes can Belay's own reduction need more than the device's.
  return query.Sizes(needed, needed,
                     kind == ReductionKind::kTruthOfBytes ? row_scratch::ReduceBytes(columns) : RowScratch{});
}

ReductionKind KindOfTruth(TensorDataType type) {
  return type == ge::DT_UINT8 ? ReductionKind::kTruthOfBytes : ReductionKind::kExtreme;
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

void GetReduceXorSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                  uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const uint64_t source_bytes =
      std::max<uint64_t>(uint64_t{query.Count(srcShape)} * query.TypeSize(typeSize), kRepeatBytes);
  const uint64_t needed = (isReuseSource ? 2 : 3) * source_bytes;
  query.Sizes(needed, needed, row_scratch::kReduceXorSum).Store(maxValue, minValue);
}

void GetCumSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isLastAxis, bool /*isReuseSource*/,
                            uint32_t& maxValue, uint32_t& minValue) {
  // The vendor's library sums along rows by transposing this many at a time, and back again.
  constexpr uint32_t kBandRows = 16;
  Query query(__func__);
  const auto [rows, columns] = query.Rows(srcShape);
  const uint32_t bytes = query.TypeSize(typeSize);
  const bool widens = bytes != sizeof(float);
  const uint64_t least = isLastAxis ? uint64_t{kBandRows} * columns * bytes * (widens ? 3 : 2)
                                    : uint64_t{rows} * columns * (widens ? sizeof(float) : 0);
  query
      .Sizes(least * (isLastAxis ? CeilDivide(rows, kBandRows) : 1), least,
             row_scratch::CumSum(isLastAxis ? columns : rows, bytes, isLastAxis))
      .Store(maxValue, minValue);
}

}  // namespace AscendC
