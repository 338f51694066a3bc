// Sums of rows. dst is packed, with one element for each row.
#pragma once

#include "belay/adv_api/detail/routine.h"

namespace AscendC {

/// `outter` rows of `n` elements, each padded to `inner`, which fills whole blocks.
struct SumParams {
  uint32_t outter = 1, inner, n;
};

struct MeanParams {
  uint32_t outter = 1, inner, n;
};

}  // namespace AscendC

namespace belay::detail {

struct SumCall {
  AnyTensor dst, src, scratch;
  AscendC::SumParams shape;
  DataType sum_type;
  bool divides;
};

struct XorSumCall {
  AnyTensor dst, src0, src1, scratch;
  uint32_t count;
  bool reuses_source;
};

BELAY_API void Run(const SumCall& call) noexcept;
BELAY_API void Run(const XorSumCall& call) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Stores the sum of each row. It adds as a binary tree, in T.
template <typename T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
         const SumParams& sumParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(Sum, T);
  static_assert(reduceDim == -1, "Sum reduces only the last axis");
  RunRoutine(SumCall{dst, src, sharedTmpBuffer, sumParams, kDataTypeOf<T>, false});
}

template <typename T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& sumParams) {
  Sum<T, reduceDim, isReuseSource, isBasicBlock>(dst, src, belay::detail::StackScratch(), sumParams);
}

/// Stores the mean of each row. It adds in `accType`, so choose float for long rows of half.
template <typename T, typename accType = T, bool isReuseSource = false, bool isBasicBlock = false,
          int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
          const MeanParams& meanParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(Mean, T);
  static_assert(reduceDim == -1, "Mean reduces only the last axis");
  static_assert(std::is_same_v<accType, T> || std::is_same_v<accType, float>, "accType must be T or float");
  RunRoutine(SumCall{
      dst, src, sharedTmpBuffer, {meanParams.outter, meanParams.inner, meanParams.n}, kDataTypeOf<accType>, true});
}

template <typename T, typename accType = T, bool isReuseSource = false, bool isBasicBlock = false,
          int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const MeanParams& meanParams) {
  Mean<T, accType, isReuseSource, isBasicBlock, reduceDim>(dst, src, belay::detail::StackScratch(), meanParams);
}

/// Computes dst[0] = the sum of src0 ^ src1, saturated.
template <typename T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                  const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(ReduceXorSum, T, OnBothChips({DataType::kInt16}));
  RunRoutine(XorSumCall{dst, src0, src1, sharedTmpBuffer, calCount, isReuseSource});
}

template <typename T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                  uint32_t calCount) {
  ReduceXorSum<T, isReuseSource>(dst, src0, src1, belay::detail::StackScratch(), calCount);
}

}  // namespace AscendC
