// Calls that pick elements and put them elsewhere.
#pragma once

#include "belay/basic_api/vector/detail/indexed.h"
#include "belay/basic_api/vector/detail/lanes.h"
#include "belay/core/capture.h"
#include "belay/isa/target.h"
#include "belay/isa/vector_permute.h"

namespace belay::detail {

/// Fields that old sources set and no chip reads.
struct RetiredStrides {
  uint32_t blockNumber = kBlocksPerRepeat;
  uint8_t src0BlkStride = 1, src1BlkStride = 1, src0RepStride = kBlocksPerRepeat, src1RepStride = kBlocksPerRepeat;
  bool repeatStrideMode = false, strideSizeMode = false;
};

template <typename T>
constexpr uint32_t PermutedBits() {
  static_assert(Takes<AscendC::PrimT<T>>(kPermuteTypes),
                "this call does not take this element type on " BELAY_ARCH_NAME);
  return kBitsOf<AscendC::PrimT<T>>;
}

}  // namespace belay::detail

namespace AscendC {

struct BrcbRepeatParams : belay::detail::RetiredStrides {
  constexpr BrcbRepeatParams() {}
  constexpr BrcbRepeatParams(uint16_t block, uint16_t repeat) : dstBlkStride(block), dstRepStride(repeat) {}

  uint16_t dstBlkStride = 1, dstRepStride = 8;
};

struct GatherRepeatParams : belay::detail::RetiredStrides {
  constexpr GatherRepeatParams() {}
  constexpr GatherRepeatParams(uint8_t block, uint8_t repeat) : dstBlkStride(block), dstRepStride(repeat) {}

  uint8_t dstBlkStride = 1;
  uint16_t dstRepStride = 8;
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
inline constexpr GatherMaskMode defaultGatherMaskMode = belay::detail::kTargetChip.gather_mask_version == 1
                                                            ? GatherMaskMode::VERSION_V1
                                                            : GatherMaskMode::VERSION_V2,
                                defaultGahterMaskMode = defaultGatherMaskMode;

/// Strides are in blocks.
struct GatherMaskParams {
  constexpr GatherMaskParams() {}
  constexpr GatherMaskParams(uint8_t src_block, uint16_t repeats, uint16_t src_repeat, uint8_t pattern_repeat)
      : src0BlockStride(src_block),
        repeatTimes(repeats),
        src0RepeatStride(src_repeat),
        src1RepeatStride(pattern_repeat) {}

  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0, src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

}  // namespace AscendC

namespace belay::detail {

/// A block stride of 0 counts as 1. These calls take no mask, and leave it full.
inline Operand UnmaskedBlocks(Address dst, uint16_t block_stride, uint16_t repeat_stride) {
  CurrentCore().vector.mask = ~LaneMask{0};
  return {dst, block_stride == 0 ? uint16_t{1} : block_stride, repeat_stride};
}

/// Returns the number of elements kept.
BELAY_API uint64_t Compress(Address dst, Address src, Address pattern, uint8_t fixed_pattern, bool counts,
                            uint32_t mask, const AscendC::GatherMaskParams& params, uint32_t element_bits) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Each repeat takes the next eight elements of `src`, and fills a block with each.
template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeatTime,
          const BrcbRepeatParams& repeatParams) {
  using namespace belay::detail;
  Issue(BlockBroadcast{PermutedBits<T>(),
                       UnmaskedBlocks(AddressOf(dst), repeatParams.dstBlkStride, repeatParams.dstRepStride),
                       AddressOf(src), repeatTime});
}

/// Offsets are in bytes.
template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            uint32_t srcBaseOffset, uint32_t count) {
  using namespace belay::detail;
  IssueIndexed(VectorGather{PermutedBits<T>(), DenseOperand(dst), AddressOf(src) + static_cast<int32_t>(srcBaseOffset),
                            AddressOf(srcOffset), LowerCount(count, LanesOfTypes<T>()), WholeUb()});
}

template <typename T, typename Mask, belay::detail::IfMask<Mask> = true>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            uint32_t srcBaseOffset, Mask mask, uint8_t repeatTime, uint16_t dstRepStride) {
  using namespace belay::detail;
  IssueIndexed(VectorGather{PermutedBits<T>(),
                            {AddressOf(dst), 1, dstRepStride},
                            AddressOf(src) + static_cast<int32_t>(srcBaseOffset),
                            AddressOf(srcOffset),
                            LowerMask<true>(mask, repeatTime, LanesOfTypes<T>()),
                            WholeUb()});
}

/// Each repeat gathers eight whole blocks. Offsets are in bytes.
template <typename T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offset,
             uint8_t repeatTime, const GatherRepeatParams& repeatParams) {
  using namespace belay::detail;
  static_assert(Takes<PrimT<T>>(kPermuteTypes), "Gatherb does not take this element type on " BELAY_ARCH_NAME);
  IssueIndexed(
      VectorGather::OfBlocks(UnmaskedBlocks(AddressOf(dst), repeatParams.dstBlkStride, repeatParams.dstRepStride),
                             AddressOf(src), AddressOf(offset), repeatTime, WholeUb()));
}

/// Packs the elements whose bit in `src1Pattern` is set. With `reduceMode` each repeat has `mask` elements; otherwise
/// it has 256 bytes. Leaves the mask register in normal mode, and its value unspecified.
template <typename T, typename U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1Pattern,
                bool reduceMode, uint32_t mask, const GatherMaskParams& gatherMaskParams, uint64_t& rsvdCnt) {
  using namespace belay::detail;
  static_assert(PermutedBits<T>() == kBitsOf<PrimT<U>>, "the pattern of GatherMask must be as wide as its elements");
  MarkReaches<Unit::kVector>();
  rsvdCnt = Compress(AddressOf(dst), AddressOf(src0), AddressOf(src1Pattern), 0, reduceMode, mask, gatherMaskParams,
                     PermutedBits<T>());
}

/// Patterns 1 and 2 keep the first and the second of every two elements, 3 to 6 one of every four, and 7 all.
template <typename T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t src1Pattern, bool reduceMode,
                uint32_t mask, const GatherMaskParams& gatherMaskParams, uint64_t& rsvdCnt) {
  using namespace belay::detail;
  MarkReaches<Unit::kVector>();
  if (RunsHere(Unit::kVector)) CheckRange("src1Pattern", src1Pattern, 1, 7);
  rsvdCnt =
      Compress(AddressOf(dst), AddressOf(src0), {}, src1Pattern, reduceMode, mask, gatherMaskParams, PermutedBits<T>());
}

template <typename T, bool isSetMask = true, typename... Rest>
void VectorPadding(const LocalTensor<T>&, const LocalTensor<T>&, const Rest&...) {
  static_assert(belay::detail::kRefused<T>, "VectorPadding does not exist on " BELAY_ARCH_NAME);
}

}  // namespace AscendC
