// Reductions. Sums are binary trees over neighbouring lanes, rounded to the element type at each step.
#pragma once

#include "belay/basic_api/vector/detail/lanes.h"
#include "belay/isa/target.h"
#include "belay/isa/vector_reduce.h"

namespace AscendC {

enum class ReduceType { NONE = -1, SUM, MAX, MIN };

/// What a repeat's maximum or minimum stores. An index holds integer bits: as wide as the value, or 32 on its own.
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

}  // namespace AscendC

namespace belay::detail {

struct ReduceStrides {
  int32_t dst_repeat, src_block, src_repeat;
};

struct ReduceOperands {
  ReduceOp op;
  DataType type;
  Address dst, src;
};

BELAY_API void ReduceGroups(const ReduceOperands& operands, ReduceScope scope, const Lanes& lanes, int32_t repeats,
                            ReduceStrides strides, ExtremeLayout layout) noexcept;
BELAY_API void ReduceAll(const ReduceOperands& operands, Address scratch, const Lanes& lanes, int32_t src_stride,
                         bool with_index) noexcept;
BELAY_API void SumInOrder(const ReduceOperands& operands, const Lanes& lanes) noexcept;

/// Waits for the vector unit first, as the compiler's auto-sync would.
BELAY_API const VectorResults& ReadVectorResults() noexcept;

/// kTotal stands for a reduction of the whole tensor.
template <AscendC::ReduceType kType, ReduceScope kScope = ReduceScope::kTotal, typename T, typename U>
ReduceOperands OperandsOfReduction(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src) {
  using Element = AscendC::PrimT<U>;
  static_assert(kType != AscendC::ReduceType::NONE, "a reduction is SUM, MAX or MIN");
  constexpr bool kWidens = kType == AscendC::ReduceType::SUM && std::is_integral_v<Element> && sizeof(Element) == 2;
  using Result = std::conditional_t<kWidens, std::conditional_t<std::is_signed_v<Element>, int32_t, uint32_t>, Element>;
  static_assert(Takes<Element>(kScope == ReduceScope::kTotal ? TypesOfReduceAll(static_cast<ReduceOp>(kType))
                                                             : TypesOf(kScope)) &&
                    std::is_same_v<AscendC::PrimT<T>, Result>,
                "this reduction does not take these element types on " BELAY_ARCH_NAME);
  MarkReaches<Unit::kVector>();
  return {static_cast<ReduceOp>(kType), kDataTypeOf<Element>, AddressOf(dst), AddressOf(src)};
}

template <ReduceScope kScope, AscendC::ReduceType kType, bool kSetsMask, typename T, typename U>
void IssueReduce(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src, MaskArgument mask,
                 int32_t repeats, ReduceStrides strides, AscendC::ReduceOrder order = {}) {
  ReduceGroups(OperandsOfReduction<kType, kScope>(dst, src), kScope,
               LowerMask<kSetsMask>(mask, repeats, LanesOfTypes<U>()), repeats, strides,
               static_cast<ExtremeLayout>(order));
}

}  // namespace belay::detail

namespace AscendC {

/// Stores one result for each repeat. `dstRepStride` counts results, and the source strides count blocks.
template <ReduceType reduceType, typename T, typename U, bool isSetMask = true, typename Mask,
          belay::detail::IfMask<Mask> = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, Mask mask, int32_t repeatTime,
                  int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  using namespace belay::detail;
  IssueReduce<ReduceScope::kRepeat, reduceType, isSetMask>(dst, src, mask, repeatTime,
                                                           {dstRepStride, srcBlkStride, srcRepStride}, order);
}

/// Stores one result for each block that has an active lane. `dstRepStride` is in units of eight elements.
template <ReduceType reduceType, typename T, typename U, bool isSetMask = true, typename Mask,
          belay::detail::IfMask<Mask> = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, Mask mask, int32_t repeatTime,
                     int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {
  using namespace belay::detail;
  IssueReduce<ReduceScope::kBlock, reduceType, isSetMask>(dst, src, mask, repeatTime,
                                                          {dstRepStride, srcBlkStride, srcRepStride});
}

/// Stores one sum for each pair of lanes that has an active one. `dstRepStride` is in units of 128 bytes.
template <ReduceType reduceType, typename T, typename U, bool isSetMask = true, typename Mask,
          belay::detail::IfMask<Mask> = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, Mask mask, int32_t repeatTime,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {
  using namespace belay::detail;
  static_assert(reduceType == ReduceType::SUM, "ReducePairElem only sums");
  IssueReduce<ReduceScope::kPair, reduceType, isSetMask>(dst, src, mask, repeatTime,
                                                         {dstRepStride, srcBlkStride, srcRepStride});
}

/// Stores the sum of the active lanes of each repeat. `dstRepStride` counts results, and the source's strides count
/// 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void WholeReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, int32_t repeatTime,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                    ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  ReduceRepeat<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,
                                                 order);
}

/// Stores the maximum of the active lanes of each repeat, with its index as `order` says. `dstRepStride` counts
/// results, and the source's strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void WholeReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, int32_t repeatTime,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                    ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  ReduceRepeat<ReduceType::MAX, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,
                                                 order);
}

/// Stores the minimum of the active lanes of each repeat, with its index as `order` says. `dstRepStride` counts
/// results, and the source's strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void WholeReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, int32_t repeatTime,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                    ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  ReduceRepeat<ReduceType::MIN, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,
                                                 order);
}

/// Stores the sum of each 32-byte block. `dstRepStride` is in units of eight elements. Unlike ReduceDataBlock, it takes
/// `repeatTime` before `mask`.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void BlockReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, Mask mask,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {
  ReduceDataBlock<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                    srcRepStride);
}

/// Stores the maximum of each 32-byte block. `dstRepStride` is in units of eight elements. Unlike ReduceDataBlock, it
/// takes `repeatTime` before `mask`.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void BlockReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, Mask mask,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {
  ReduceDataBlock<ReduceType::MAX, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                    srcRepStride);
}

/// Stores the minimum of each 32-byte block. `dstRepStride` is in units of eight elements. Unlike ReduceDataBlock, it
/// takes `repeatTime` before `mask`.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void BlockReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, Mask mask,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {
  ReduceDataBlock<ReduceType::MIN, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                    srcRepStride);
}

/// Stores the sum of each pair of lanes. `dstRepStride` is in units of 128 bytes. Unlike ReducePairElem, it takes
/// `repeatTime` before `mask`.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void PairReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, Mask mask,
                   int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {
  ReducePairElem<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                   srcRepStride);
}

/// Stores the sum of each repeat. A repeat has one result, so the block stride of dst has no effect.
template <typename T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, int32_t mask,
                     int32_t /*dstBlkStride*/, int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride) {
  WholeReduceSum<T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride);
}

/// Stores the maximum of the first `count` elements in dst[0], and with `calIndex` the bits of its first index in
/// dst[1]. The scratch buffer needs two elements for each repeat of 256 bytes, and may be `src`.
template <typename T>
void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               int32_t count, bool calIndex = false) {
  using namespace belay::detail;
  ReduceAll(OperandsOfReduction<ReduceType::MAX>(dst, src), AddressOf(sharedTmpBuffer),
            LowerCount(count, LanesOfTypes<T>()), kBlocksPerRepeat, calIndex);
}

/// Is the call above, for the active lanes of repeats that start `srcRepStride` blocks apart.
template <typename T, typename Mask, belay::detail::IfMask<Mask> = true>
void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer, Mask mask,
               int32_t repeatTime, int32_t srcRepStride, bool calIndex = false) {
  using namespace belay::detail;
  ReduceAll(OperandsOfReduction<ReduceType::MAX>(dst, src), AddressOf(sharedTmpBuffer),
            LowerMask<true>(mask, repeatTime, LanesOfTypes<T>()), srcRepStride, calIndex);
}

/// Stores the minimum of the first `count` elements in dst[0], and with `calIndex` the bits of its first index in
/// dst[1]. The scratch buffer needs two elements for each repeat of 256 bytes, and may be `src`.
template <typename T>
void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               int32_t count, bool calIndex = false) {
  using namespace belay::detail;
  ReduceAll(OperandsOfReduction<ReduceType::MIN>(dst, src), AddressOf(sharedTmpBuffer),
            LowerCount(count, LanesOfTypes<T>()), kBlocksPerRepeat, calIndex);
}

/// Is the call above, for the active lanes of repeats that start `srcRepStride` blocks apart.
template <typename T, typename Mask, belay::detail::IfMask<Mask> = true>
void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer, Mask mask,
               int32_t repeatTime, int32_t srcRepStride, bool calIndex = false) {
  using namespace belay::detail;
  ReduceAll(OperandsOfReduction<ReduceType::MIN>(dst, src), AddressOf(sharedTmpBuffer),
            LowerMask<true>(mask, repeatTime, LanesOfTypes<T>()), srcRepStride, calIndex);
}

/// Adds the sums of the repeats in order, and needs no scratch. GetReduceRepeatSumSpr gives the result too.
template <typename T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& /*sharedTmpBuffer*/,
               int32_t count) {
  using namespace belay::detail;
  if (count != 0)
    SumInOrder(OperandsOfReduction<ReduceType::SUM>(dst, src),
               LowerCount<(isSetMask || kTargetChip.count_overrides_mask)>(count, LanesOfTypes<T>()));
}

/// Adds the sums of the repeats as a tree. The scratch buffer needs an element for each repeat, and may be `src`.
template <typename T, typename Mask, belay::detail::IfMask<Mask> = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer, Mask mask,
               int32_t repeatTime, int32_t srcRepStride) {
  using namespace belay::detail;
  ReduceAll(OperandsOfReduction<ReduceType::SUM>(dst, src), AddressOf(sharedTmpBuffer),
            LowerMask<true>(mask, repeatTime, LanesOfTypes<T>()), srcRepStride, false);
}

/// Gives the result of the last ReduceSum that took a count, once the vector unit has finished.
template <typename T>
T GetReduceRepeatSumSpr() {
  using namespace belay::detail;
  static_assert(Takes<T>(TypesOfReduceAll(ReduceOp::kSum)), "no sum has this type on " BELAY_ARCH_NAME);
  return Scalar{ReadVectorResults().sum}.As<T>();
}

/// Gives the extreme over all repeats of the last ReduceRepeat, and the bits of its index.
template <typename T>
void GetReduceRepeatMaxMinSpr(T& maxMinValue, T& maxMinIndex) {
  using namespace belay::detail;
  static_assert(kHalfAndFloat.Contains(kDataTypeOf<T>) && kTargetChip.has_extreme_register,
                "GetReduceRepeatMaxMinSpr does not take this type on " BELAY_ARCH_NAME);
  const VectorResults& results = ReadVectorResults();
  maxMinValue = Scalar{results.extreme}.As<T>();
  maxMinIndex = Scalar{results.extreme_index}.As<T>();
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& /*maxMinValue*/) {
  static_assert(belay::detail::kRefused<T>,
                "GetReduceRepeatMaxMinSpr needs both a value and an index on " BELAY_ARCH_NAME);
}

/// Is the older name of GetReduceRepeatSumSpr.
template <typename T>
T GetAccVal() {
  return GetReduceRepeatSumSpr<T>();
}

/// The bits of the sum.
inline int64_t GetAccVal() { return static_cast<int64_t>(belay::detail::ReadVectorResults().sum); }

/// Is the older name of GetReduceRepeatMaxMinSpr.
template <typename T, typename... Index>
void GetReduceMaxMinCount(T& maxMinValue, Index&... maxMinIndex) {
  GetReduceRepeatMaxMinSpr<T>(maxMinValue, maxMinIndex...);
}

}  // namespace AscendC
