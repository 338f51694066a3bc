// Pairs the tensors of an element-wise call with their strides.
#pragma once

#include "belay/basic_api/vector/detail/lanes.h"
#include "belay/basic_api/vector/repeat_params.h"
#include "belay/isa/target.h"

namespace belay::detail {

template <typename T>
inline constexpr DataType kElementTypeOf = kDataTypeOf<AscendC::PrimT<T>>;

/// Admits the overload that takes a scalar of type U beside tensors of T, which may be a TensorTrait.
template <typename T, typename U>
using IfElementOf = std::enable_if_t<std::is_same_v<AscendC::PrimT<T>, U>, bool>;

/// The repeat stride at which elements of T follow one another, in a call that also has operands of U.
template <typename T, typename U>
inline constexpr uint8_t kDenseStride = kBitsOf<AscendC::PrimT<T>> * LanesOfTypes<T, U>() / (8 * kBlockBytes);

template <typename Dst, typename Src>
inline constexpr AscendC::UnaryRepeatParams kDenseUnary = {1, 1, kDenseStride<Dst, Src>, kDenseStride<Src, Dst>};

template <typename Dst, typename Src>
inline constexpr AscendC::BinaryRepeatParams kDenseBinary = {
    1, 1, 1, kDenseStride<Dst, Src>, kDenseStride<Src, Dst>, kDenseStride<Src, Dst>};

/// The lanes of a repeat, for a call with a mask. Bytes and the wide types that dav-3510 adds take only a count.
template <typename T>
constexpr uint32_t MaskedLanesOf() {
  static_assert((kBitsOf<AscendC::PrimT<T>> == 16 || kBitsOf<AscendC::PrimT<T>> == 32) && !IsComplex(kElementTypeOf<T>),
                "only the form with a count takes this element type on " BELAY_ARCH_NAME);
  return LanesOfTypes<T>();
}

template <typename T, typename Params>
Operand DstOperand(const AscendC::LocalTensor<T>& dst, const Params& strides) {
  return {AddressOf(dst), strides.dstBlkStride, strides.dstRepStride};
}

template <typename T>
Operand SrcOperand(const AscendC::LocalTensor<T>& src, const AscendC::UnaryRepeatParams& strides) {
  return {AddressOf(src), strides.srcBlkStride, strides.srcRepStride};
}

template <typename T>
Operand Src0Operand(const AscendC::LocalTensor<T>& src0, const AscendC::BinaryRepeatParams& strides) {
  return {AddressOf(src0), strides.src0BlkStride, strides.src0RepStride};
}

template <typename T>
Operand Src1Operand(const AscendC::LocalTensor<T>& src1, const AscendC::BinaryRepeatParams& strides) {
  return {AddressOf(src1), strides.src1BlkStride, strides.src1RepStride};
}

}  // namespace belay::detail

#define BELAY_REQUIRE_TYPE(Name, T, support)                      \
  static_assert(belay::detail::Takes<AscendC::PrimT<T>>(support), \
                #Name " does not take this element type on " BELAY_ARCH_NAME)
