#include "belay/tiling/routines/sort.h"

#include <bit>

#include "tiling/routines/query.h"

namespace AscendC {
namespace {

using namespace belay::detail;
using platform_ascendc::PlatformAscendC;

ScratchSizes SizesOfTopK(Query& query, int32_t inner, int32_t outter, uint32_t type_size) {
  query.Require(std::has_single_bit(type_size) && type_size <= 8, "the type must have 1, 2, 4 or 8 bytes");
  const uint32_t columns = query.Rows(TensorShape({outter, inner})).columns;
  query.Require(columns % 32 == 0, "inner must be a multiple of 32");
  return query.Sizes(row_scratch::TopK(columns), 1);
}

}  // namespace

// Concat has nothing to do on a chip that sorts records.
uint32_t GetConcatTmpSize(const PlatformAscendC& /*platform*/, uint32_t /*elemCount*/, uint32_t /*dataTypeSize*/) {
  return 0;
}

uint32_t GetSortTmpSize(const PlatformAscendC& /*platform*/, uint32_t elemCount, uint32_t dataTypeSize) {
  Query query(__func__);
  query.TypeSize(dataTypeSize);
  return query.Sizes(row_scratch::Sort(query.Count(TensorShape({elemCount}))), 1).min;
}

void GetSortMaxMinTmpSize(const TensorShape& srcShape, TensorDataType valueType, TensorDataType /*indexType*/,
                          bool /*isReuseSource*/, const SortConfig& config, uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  query.Require(config.type == SortType::RADIX_SORT || valueType == ge::DT_FLOAT || valueType == ge::DT_FLOAT16,
                "the values must be half or float");
  query.Sizes(row_scratch::Sort(query.Count(srcShape)), 1).Store(maxValue, minValue);
}

bool GetTopKMaxMinTmpSize(const PlatformAscendC& /*platform*/, int32_t inner, int32_t outter, bool /*isReuseSource*/,
                          bool /*isInitIndex*/, TopKMode /*mode*/, bool /*isLargest*/, uint32_t dataTypeSize,
                          uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  return SizesOfTopK(query, inner, outter, dataTypeSize).Store(maxValue, minValue);
}

bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outter, int32_t k, bool /*isReuseSource*/, bool /*isInitIndex*/,
                          TopKMode /*mode*/, bool /*isLargest*/, TensorDataType /*dataType*/,
                          const TopKConfig& /*config*/, uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  query.Require(k >= 1 && k <= inner, "k must be from 1 to inner");
  return SizesOfTopK(query, inner, outter, sizeof(float)).Store(maxValue, minValue);
}

bool TopKTilingFunc(const PlatformAscendC& /*platform*/, int32_t inner, int32_t outter, int32_t k,
                    uint32_t dataTypeSize, bool /*isInitIndex*/, TopKMode /*mode*/, bool /*isLargest*/,
                    BELAY_TILING_OUTPUT(TopkTiling) tiling) {
  Query query(__func__);
  const uint32_t bytes = SizesOfTopK(query, inner, outter, dataTypeSize).min;
  query.Require(k >= 1 && k <= inner, "k must be from 1 to inner");
  if (!query.is_valid()) return query.Store(tiling, TopkTiling{});
  return query.Store(tiling, TopkTiling{.tmpLocalSize = static_cast<int32_t>(bytes / dataTypeSize),
                                        .allDataSize = inner * outter,
                                        .kAlignFourBytes = RoundUpTo(k, 8),
                                        .kAlignTwoBytes = RoundUpTo(k, 16)});
}

}  // namespace AscendC
