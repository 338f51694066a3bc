// Register calls that combine lanes. Their results lead dstReg, and zeros follow them.
#pragma once

#include "belay/basic_api/dav3510/reg/detail/lower.h"

namespace belay::detail::reg {

/// `first` is the sum of its family, which the maximum and the minimum follow.
template <AscendC::ReduceType kType, MaskMergeMode kMode, typename Dst, typename Src>
void Reduce(belay_reg_op first, Dst& dst, const Src& src, const belay_mask& mask) {
  static_assert(kType != AscendC::ReduceType::NONE && kMode != MaskMergeMode::MERGING,
                "a register reduction is SUM, MAX or MIN, and does not merge");
  Compute<Src>(first + static_cast<int>(kType), 0, &dst, &src, nullptr, &mask);
}

}  // namespace belay::detail::reg

namespace AscendC::Reg {

/// Reduces the active lanes to their sum, their maximum or their minimum. A sum adds neighbours level by level, and is
/// 32 bits wide for 16-bit integers. An extreme comes with the index of its first lane, as integer bits in lane 1.
template <ReduceType type = ReduceType::SUM, typename T = DefaultType, typename U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V>
void Reduce(S& dstReg, const V& srcReg, const MaskReg& mask) {
  using belay::detail::reg::Element;
  BELAY_REG_REQUIRE(Reduce, U, V, belay::detail::reg::kWideIntegers | belay::detail::reg::kFloats);
  constexpr bool kWidens = type == ReduceType::SUM && std::is_integral_v<Element<V>> && sizeof(Element<V>) == 2;
  static_assert(kWidens ? belay::detail::reg::kWords.Contains(belay::detail::reg::kTypeOf<S>)
                        : std::is_same_v<Element<S>, Element<V>> && sizeof(S) == sizeof(V),
                "Reduce keeps the type of its source, but sums 16-bit integers into 32-bit ones");
  belay::detail::reg::Reduce<type, mode>(BELAY_REG_REDUCE_SUM, dstReg, srcReg, mask);
}

/// Stores one result for each 32-byte block, and no indices.
template <ReduceType type = ReduceType::SUM, typename T = DefaultType, typename U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V>
void ReduceDataBlock(S& dstReg, const V& srcReg, const MaskReg& mask) {
  BELAY_REG_REQUIRE(ReduceDataBlock, U, V, belay::detail::reg::kShortsAndWords | belay::detail::reg::kFloats);
  belay::detail::reg::Reduce<type, mode>(BELAY_REG_BLOCK_SUM, dstReg, srcReg, mask);
}

template <ReduceType type, typename T, MaskMergeMode mode, typename U>
void ReduceDataBlock(U& dstReg, const U& srcReg, const MaskReg& mask) {
  ReduceDataBlock<type, T, T, mode>(dstReg, srcReg, mask);
}

/// Adds each pair of neighbouring lanes. The sums fill the first half of dstReg.
template <PairReduce type = PairReduce::SUM, typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          typename U>
void PairReduceElem(U& dstReg, const U& srcReg, const MaskReg& mask) {
  BELAY_REG_REQUIRE(PairReduceElem, T, U, belay::detail::reg::kFloats);
  belay::detail::reg::Reduce<ReduceType::SUM, mode>(BELAY_REG_PAIR_SUM, dstReg, srcReg, mask);
}

/// Adds the counts of the bytes from 0 to 127 (BIN0) or from 128 to 255 (BIN1) to dstReg. ACCUMULATE counts every
/// smaller byte too.
template <typename T = DefaultType, typename U = DefaultType, HistogramsBinType mode, HistogramsType type, typename S,
          typename V>
void Histograms(V& dstReg, S& srcReg, MaskReg& mask) {
  BELAY_REG_REQUIRE(Histograms, T, S, {belay::detail::DataType::kUint8});
  BELAY_REG_REQUIRE(Histograms, U, V, {belay::detail::DataType::kUint16});
  static_assert(mode == HistogramsBinType::BIN0 || mode == HistogramsBinType::BIN1,
                "Histograms takes BIN0 or BIN1 on dav-3510");
  belay::detail::reg::Compute<S>(BELAY_REG_HISTOGRAM + static_cast<int>(type), 0, &dstReg, &srcReg, nullptr, &mask,
                                 mode);
}

}  // namespace AscendC::Reg
