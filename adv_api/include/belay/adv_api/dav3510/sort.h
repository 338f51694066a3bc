// Sorting of plain values of any real type. Equal values keep their order, and a NaN counts as beyond the infinity of
// its sign. None of these uses scratch space.
#pragma once

#include "belay/adv_api/sort/top_k.h"
#include "belay/basic_api/vector/sort.h"
#include "belay/tiling_data/algorithms.h"
#include "belay/tiling_data/device_scratch.h"

namespace belay::detail {

/// The first `k` of `count` values in order. Without `src_indices`, the indices are positions.
struct OrderCall {
  AnyTensor values, indices, src, src_indices;
  uint32_t count, k;
  bool descends;
};

struct RadixTopKCall {
  TopKCall call;
};

BELAY_API void Run(const OrderCall& call) noexcept;
BELAY_API void Run(const RadixTopKCall& call) noexcept;

template <typename T, const AscendC::SortConfig& kConfig>
void SortValues(const AnyTensor& values, const AnyTensor& indices, const AnyTensor& src, const AnyTensor& src_indices,
                uint32_t count) {
  constexpr bool kMerges = kConfig.type == AscendC::SortType::MERGE_SORT;
  BELAY_REQUIRE_TYPE(Sort, T, OnBothChips(kMerges ? kHalfAndFloat : kFloatTypes | kIntegerTypes));
  if (kMerges && count % kSortGroup != 0)
    Fail(FindingKind::kBadParameter, "calCount is %u, and MERGE_SORT takes a multiple of %u", count, kSortGroup);
  RunRoutine(OrderCall{values, indices, src, src_indices, count, count, kConfig.isDescend});
}

template <typename T, bool kReusesSource, const AscendC::SortConfig& kConfig>
void UseSortScratch(const AnyTensor& scratch, uint32_t count, bool stores_indices, uint32_t given_index_bytes) {
  const device_scratch::RadixSortShape shape = {count, sizeof(T), given_index_bytes, stores_indices, kReusesSource};
  const bool merges = kConfig.type == AscendC::SortType::MERGE_SORT;
  RunRoutine(ScratchUse{scratch, merges ? device_scratch::MergeSort(count) : device_scratch::RadixSort(shape)});
}

}  // namespace belay::detail

namespace AscendC {

inline constexpr SortConfig DEFAULT_SORT_CONFIG = {};
inline constexpr TopKConfig defaultTopKConfig = {};

/// Sorts the first `calCount` values, in the direction that `config` gives. The longer forms also store where each
/// value came from, or carry the caller's indices along.
template <typename T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, uint32_t calCount) {
  belay::detail::SortValues<T, config>(dstTensor, {}, srcTensor, {}, calCount);
}

template <typename T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const LocalTensor<uint8_t>& sharedTmpBuffer,
          uint32_t calCount) {
  belay::detail::UseSortScratch<T, isReuseSource, config>(sharedTmpBuffer, calCount, /*stores_indices=*/false, 0);
  Sort<T, isReuseSource, config>(dstTensor, srcTensor, calCount);
}

template <typename T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dstTensor, const LocalTensor<uint32_t>& dstIndexTensor, const LocalTensor<T>& srcTensor,
          uint32_t calCount) {
  belay::detail::SortValues<T, config>(dstTensor, dstIndexTensor, srcTensor, {}, calCount);
}

template <typename T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dstTensor, const LocalTensor<uint32_t>& dstIndexTensor, const LocalTensor<T>& srcTensor,
          const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {
  belay::detail::UseSortScratch<T, isReuseSource, config>(sharedTmpBuffer, calCount, /*stores_indices=*/true, 0);
  Sort<T, isReuseSource, config>(dstTensor, dstIndexTensor, srcTensor, calCount);
}

template <typename T, typename U, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dstTensor, const LocalTensor<U>& dstIndexTensor, const LocalTensor<T>& srcTensor,
          const LocalTensor<U>& srcIndexTensor, uint32_t calCount) {
  static_assert(std::is_integral_v<U> && sizeof(U) >= 4, "the indices of Sort are integers of 32 or 64 bits");
  belay::detail::SortValues<T, config>(dstTensor, dstIndexTensor, srcTensor, srcIndexTensor, calCount);
}

template <typename T, typename U, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dstTensor, const LocalTensor<U>& dstIndexTensor, const LocalTensor<T>& srcTensor,
          const LocalTensor<U>& srcIndexTensor, const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {
  belay::detail::UseSortScratch<T, isReuseSource, config>(sharedTmpBuffer, calCount, /*stores_indices=*/true,
                                                          sizeof(U));
  Sort<T, U, isReuseSource, config>(dstTensor, dstIndexTensor, srcTensor, srcIndexTensor, calCount);
}

/// Is TopK with a configuration, which may choose RADIX_SELECT. The results are always in order, whatever
/// `config.sorted` allows.
template <typename T, bool isInitIndex, bool isHasfinish, bool isReuseSrc, TopKMode topkMode, const TopKConfig& config>
void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, const LocalTensor<uint8_t>& tmp,
          int32_t k, const TopkTiling& tiling, const TopKInfo& topKInfo, bool isLargest = true) {
  using namespace belay::detail;
  if (config.order != TopKOrder::UNSET) isLargest = config.order == TopKOrder::LARGEST;
  if constexpr (config.algo == TopKAlgo::MERGE_SORT) {
    TopK<T, isInitIndex, isHasfinish, isReuseSrc, topkMode>(dstValue, dstIndex, src, srcIndex, finish, tmp, k, tiling,
                                                            topKInfo, isLargest);
  } else {
    BELAY_REQUIRE_TYPE(TopK, T, OnBothChips(kFloatTypes | kIntegerTypes));
    static_assert(!isHasfinish, "RADIX_SELECT does not take isHasfinish");
    const device_scratch::TopKShape shape = {static_cast<uint32_t>(topKInfo.outter),
                                             static_cast<uint32_t>(topKInfo.inner), topkMode == TopKMode::TOPK_NSMALL,
                                             isInitIndex, isLargest};
    const bool copies_source = !isReuseSrc && !(std::is_unsigned_v<T> && isLargest);
    RunRoutine(ScratchUse{tmp, device_scratch::RadixTopK(shape, sizeof(T), copies_source, config.sorted ? k : 0)});
    RunRoutine(RadixTopKCall{{dstValue,
                              dstIndex,
                              src,
                              isInitIndex ? srcIndex : AnyTensor(),
                              {},
                              tmp,
                              k,
                              topKInfo,
                              topkMode == TopKMode::TOPK_NSMALL,
                              isLargest}});
  }
}

template <typename T, bool isInitIndex, bool isHasfinish, bool isReuseSrc, TopKMode topkMode, const TopKConfig& config>
void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, int32_t k, const TopkTiling& tiling,
          const TopKInfo& topKInfo, bool isLargest = true) {
  TopK<T, isInitIndex, isHasfinish, isReuseSrc, topkMode, config>(
      dstValue, dstIndex, src, srcIndex, finish, belay::detail::StackScratch(), k, tiling, topKInfo, isLargest);
}

}  // namespace AscendC
