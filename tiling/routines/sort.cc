#include "belay/tiling/routines/sort.h"

#include <bit>

#include "belay/tiling/types.h"
#include "tiling/platform/figures.h"
#include "tiling/routines/query.h"

namespace AscendC {
namespace {

using namespace belay::detail;
using platform_ascendc::PlatformAscendC;

device_scratch::TopKShape ShapeOfTopK(Query& query, int32_t inner, int32_t outter, bool is_given_indices, TopKMode mode,
                                      bool takes_largest) {
  const auto [rows, columns] = query.Rows(TensorShape({outter, inner}));
  query.Require(columns % 32 == 0, "inner must be a multiple of 32");
  return {rows, columns, mode == TopKMode::TOPK_NSMALL, is_given_indices, takes_largest};
}

ScratchSizes SizesOfTopK(Query& query, const PlatformAscendC& platform, const device_scratch::TopKShape& shape,
                         uint32_t type_size) {
  query.Require(std::has_single_bit(type_size) && type_size <= 8, "the type must have 1, 2, 4 or 8 bytes");
  return query.Sizes({device_scratch::TopK(shape, ArchitectureOf(platform.GetSocVersion()).has_vector_registers)});
}

uint32_t BytesOf(Query& query, TensorDataType type) {
  const int bytes = ge::GetSizeByDataType(type);
  query.Require(bytes >= 1 && bytes <= 8, "it does not take this data type");
  return query.is_valid() ? bytes : 1;
}

}  // namespace

// Concat has nothing to do on a chip that sorts records.
uint32_t GetConcatTmpSize(const PlatformAscendC& /*platform*/, uint32_t /*elemCount*/, uint32_t /*dataTypeSize*/) {
  return 0;
}

uint32_t GetSortTmpSize(const PlatformAscendC& /*platform*/, uint32_t elemCount, uint32_t dataTypeSize) {
  Query query(__func__);
  query.TypeSize(dataTypeSize);
  return query.Sizes({device_scratch::MergeSort(query.Count(TensorShape({elemCount})))}).min;
}

void GetSortMaxMinTmpSize(const TensorShape& srcShape, TensorDataType valueType, TensorDataType indexType,
                          bool isReuseSource, const SortConfig& config, uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  query.Require(config.type == SortType::RADIX_SORT || valueType == ge::DT_FLOAT || valueType == ge::DT_FLOAT16,
                "the values must be half or float");
  const device_scratch::RadixSortShape shape = {.count = query.Count(srcShape),
                                                .value_bytes = BytesOf(query, valueType),
                                                .given_index_bytes = config.hasSrcIndex ? BytesOf(query, indexType) : 0,
                                                .stores_indices = config.hasDstIndex,
                                                .reuses_source = isReuseSource};
  const bool merges = config.type == SortType::MERGE_SORT;
  query.Sizes({merges ? device_scratch::MergeSort(shape.count) : device_scratch::RadixSort(shape)})
      .Store(maxValue, minValue);
}

bool GetTopKMaxMinTmpSize(const PlatformAscendC& platform, int32_t inner, int32_t outter, bool /*isReuseSource*/,
                          bool isInitIndex, TopKMode mode, bool isLargest, uint32_t dataTypeSize, uint32_t& maxValue,
                          uint32_t& minValue) {
  Query query(__func__);
  return SizesOfTopK(query, platform, ShapeOfTopK(query, inner, outter, isInitIndex, mode, isLargest), dataTypeSize)
      .Store(maxValue, minValue);
}

bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outter, int32_t k, bool isReuseSource, bool isInitIndex, TopKMode mode,
                          bool isLargest, TensorDataType dataType, const TopKConfig& config, uint32_t& maxValue,
                          uint32_t& minValue) {
  Query query(__func__);
  query.Require(k >= 1 && k <= inner, "k must be from 1 to inner");
  const device_scratch::TopKShape shape = ShapeOfTopK(query, inner, outter, isInitIndex, mode, isLargest);
  const bool is_unsigned =
      dataType == ge::DT_UINT8 || dataType == ge::DT_UINT16 || dataType == ge::DT_UINT32 || dataType == ge::DT_UINT64;
  const bool copies_source = !isReuseSource && !(is_unsigned && isLargest);
  return query.Sizes({device_scratch::RadixTopK(shape, BytesOf(query, dataType), copies_source, config.sorted ? k : 0)})
      .Store(maxValue, minValue);
}

bool TopKTilingFunc(const PlatformAscendC& platform, int32_t inner, int32_t outter, int32_t k, uint32_t dataTypeSize,
                    bool isInitIndex, TopKMode mode, bool isLargest, BELAY_TILING_OUTPUT(TopkTiling) tiling) {
  Query query(__func__);
  const uint32_t bytes =
      SizesOfTopK(query, platform, ShapeOfTopK(query, inner, outter, isInitIndex, mode, isLargest), dataTypeSize).min;
  query.Require(k >= 1 && k <= inner, "k must be from 1 to inner");
  if (!query.is_valid()) return query.Store(tiling, TopkTiling{});
  return query.Store(tiling, TopkTiling{.tmpLocalSize = static_cast<int32_t>(bytes / dataTypeSize),
                                        .allDataSize = inner * outter,
                                        .kAlignFourBytes = RoundUpTo(k, 8),
                                        .kAlignTwoBytes = RoundUpTo(k, 16)});
}

}  // namespace AscendC
