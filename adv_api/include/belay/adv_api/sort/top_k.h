// The k largest or smallest elements of each row, in order, with their indices. NaN comes first either way, and equal
// elements keep their order.
#pragma once

#include "belay/adv_api/detail/routine.h"
#include "belay/tiling_data/top_k.h"

namespace AscendC {

/// `outter` rows of `n` elements, each padded to `inner`, a multiple of 32.
struct TopKInfo {
  int32_t outter = 1, inner, n;
};

}  // namespace AscendC

namespace belay::detail {

struct TopKCall {
  AnyTensor values, indices, src, src_indices, finished, scratch;
  int32_t k;
  AscendC::TopKInfo shape;
  bool is_small, takes_largest;
};

BELAY_API void Run(const TopKCall& call) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Stores the `k` largest or smallest values of each row, and their indices. In the normal mode each row of each result
/// is padded to whole blocks, and all rows share one row of `srcIndex`. With `isHasfinish`, a row whose `finish` is
/// true gets n for every index.
template <typename T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, const LocalTensor<uint8_t>& tmp,
          int32_t k, const TopkTiling& /*tiling*/, const TopKInfo& topKInfo, bool isLargest = true) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(TopK, T);
  RunRoutine(TopKCall{dstValue, dstIndex, src, isInitIndex ? srcIndex : AnyTensor(), isHasfinish ? finish : AnyTensor(),
                      tmp, k, topKInfo, topkMode == TopKMode::TOPK_NSMALL, isLargest});
}

template <typename T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, int32_t k, const TopkTiling& tiling,
          const TopKInfo& topKInfo, bool isLargest = true) {
  TopK<T, isInitIndex, isHasfinish, isReuseSrc, topkMode>(
      dstValue, dstIndex, src, srcIndex, finish, belay::detail::StackScratch(), k, tiling, topKInfo, isLargest);
}

}  // namespace AscendC
