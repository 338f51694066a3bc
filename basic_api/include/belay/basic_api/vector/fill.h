// Calls that write a tensor and read none.
#pragma once

#include "belay/basic_api/vector/detail/operands.h"
#include "belay/isa/vector_fill.h"

namespace belay::detail {

/// A scalar of a 4-bit type is a pair of elements, and the count is then of pairs.
template <FillPattern kPattern, typename T>
void FillDensely(const AscendC::LocalTensor<T>& dst, Scalar value, int64_t count) {
  using Filled = std::conditional_t<kBitsOf<T> == 4, uint8_t, T>;
  const Lanes lanes = LowerCount(count, LanesOfTypes<Filled>());
  Issue(VectorFill{kPattern, kDataTypeOf<Filled>, Operand::Dense(AddressOf(dst), kBitsOf<Filled>, lanes.per_repeat),
                   value, lanes});
}

}  // namespace belay::detail

namespace AscendC {

/// Stores `scalarValue` in the first `count` elements, or in the lanes that `mask` selects. Strides count 32-byte
/// blocks.
template <typename T>
void Duplicate(const LocalTensor<T>& dst, const T& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Duplicate, T, TypesOf(FillPattern::kConstant));
  FillDensely<FillPattern::kConstant>(dst, Scalar::Of(scalarValue), count);
}

template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Duplicate(const LocalTensor<T>& dst, const T& scalarValue, Mask mask, uint8_t repeatTime, uint16_t dstBlockStride,
               uint8_t dstRepeatStride) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Duplicate, T, TypesOf(FillPattern::kConstant));
  Issue(VectorFill{FillPattern::kConstant,
                   kDataTypeOf<T>,
                   {AddressOf(dst), dstBlockStride, dstRepeatStride},
                   Scalar::Of(scalarValue),
                   LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>())});
}

/// Stores dst[i] = firstValue + i, rounded once.
template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& firstValue, uint32_t count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(CreateVecIndex, T, TypesOf(FillPattern::kAscending));
  FillDensely<FillPattern::kAscending>(dst, Scalar::Of(firstValue), count);
}

/// Lanes that the mask leaves out still count, so each repeat starts a whole repeat's lanes above the one before.
template <typename T, typename Mask, belay::detail::IfMask<Mask> = true>
void CreateVecIndex(const LocalTensor<T>& dst, const T& firstValue, Mask mask, uint8_t repeatTime,
                    uint16_t dstBlkStride, uint8_t dstRepStride) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(CreateVecIndex, T, TypesOf(FillPattern::kAscending));
  Issue(VectorFill{FillPattern::kAscending,
                   kDataTypeOf<T>,
                   {AddressOf(dst), dstBlkStride, dstRepStride},
                   Scalar::Of(firstValue),
                   LowerMask<true>(mask, repeatTime, MaskedLanesOf<T>())});
}

}  // namespace AscendC
