// The ways to move elements that dav-3510 adds.
#pragma once

#include "belay/basic_api/vector/detail/indexed.h"
#include "belay/basic_api/vector/detail/operands.h"
#include "belay/basic_api/vector/gather.h"

namespace belay::detail {

template <typename T>
void IssueInterleave(bool splits, const AscendC::LocalTensor<T>& apart0, const AscendC::LocalTensor<T>& apart1,
                     const AscendC::LocalTensor<T>& merged0, const AscendC::LocalTensor<T>& merged1, int32_t count) {
  if (RunsHere(Unit::kVector)) CheckRange("count", count, 0, INT32_MAX);
  Issue(VectorInterleave{PermutedBits<T>(),
                         splits,
                         {AddressOf(apart0), AddressOf(apart1)},
                         {AddressOf(merged0), AddressOf(merged1)},
                         static_cast<uint32_t>(count)});
}

}  // namespace belay::detail

namespace AscendC {

/// Offsets are in bytes.
template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
             uint32_t dstBaseAddr, uint32_t count) {
  using namespace belay::detail;
  IssueIndexed(VectorScatter{PermutedBits<T>(), AddressOf(dst) + dstBaseAddr, DenseOperand(src), AddressOf(dstOffset),
                             LowerCount(count, LanesOfTypes<T>()), WholeUb()});
}

template <typename T, typename Mask, belay::detail::IfMask<Mask> = true>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
             uint32_t dstBaseAddr, Mask mask, uint8_t repeatTime, uint8_t srcRepStride) {
  using namespace belay::detail;
  IssueIndexed(VectorScatter{PermutedBits<T>(),
                             AddressOf(dst) + dstBaseAddr,
                             {AddressOf(src), 1, srcRepStride},
                             AddressOf(dstOffset),
                             LowerMask<true>(mask, repeatTime, LanesOfTypes<T>()),
                             WholeUb()});
}

/// Takes elements from the two sources in turn, filling `dst0` and then `dst1`. `count` is the length of each tensor.
template <typename T>
void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                const LocalTensor<T>& src1, int32_t count) {
  belay::detail::IssueInterleave(false, src0, src1, dst0, dst1, count);
}

/// Undoes Interleave.
template <typename T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                  const LocalTensor<T>& src1, int32_t count) {
  belay::detail::IssueInterleave(true, dst0, dst1, src0, src1, count);
}

template <typename T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src, int32_t srcCount) {
  using namespace belay::detail;
  if (srcCount % 2 != 0) Fail(FindingKind::kBadParameter, "srcCount is %d, and must be even", srcCount);
  IssueInterleave(true, dst0, dst1, src, src[srcCount / 2], srcCount / 2);
}

}  // namespace AscendC
