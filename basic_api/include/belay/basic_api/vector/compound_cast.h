// Conversions that come with arithmetic. All round ties to even, and saturate an integer result.
#pragma once

#include "belay/basic_api/vector/cast.h"
#include "belay/basic_api/vector/detail/staging.h"

namespace belay::detail {

template <NarrowingOp kOp, typename T, typename U>
void IssueNarrowing(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src0,
                    const AscendC::LocalTensor<U>& src1, const Lanes& lanes,
                    const AscendC::BinaryRepeatParams& strides = kDenseBinary<T, U>) {
  if constexpr (kOp == NarrowingOp::kAddDequantRelu) {
    BELAY_REQUIRE_STAGING_AREA(AddDeqRelu, T);
    OverwriteStagingArea(lanes.repeats * kRepeatBytes);
  }
  const VectorRegisters& registers = CurrentCore().vector;
  Issue(VectorBinaryConvert{kOp, kElementTypeOf<T>, kElementTypeOf<U>, DstOperand(dst, strides),
                            Src0Operand(src0, strides), Src1Operand(src1, strides), lanes, registers.saturation,
                            ScaleOfConversion<T, U>()});
}

template <bool kPerLane, bool kToUpperHalf, typename T, typename U>
void IssueDequantize(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src, const Lanes& lanes,
                     const AscendC::UnaryRepeatParams& strides) {
  constexpr DataType kDst = kElementTypeOf<T>, kSrc = kElementTypeOf<U>;
  if constexpr (kSrc == DataType::kInt32 && kDst == DataType::kHalf) {
    IssueCast(dst, src, AscendC::RoundMode::CAST_RINT, lanes, strides);
  } else {
    static_assert(kSrc == DataType::kInt16 && (kDst == DataType::kInt8 || kDst == DataType::kUint8),
                  "CastDequant does not take these element types on " BELAY_ARCH_NAME);
    constexpr uint64_t kBlockNumberBits = 0x3FFF;
    const uint64_t word = CurrentCore().vector.deq_scale;
    if (!kPerLane && DequantParameters::Unpack(word).is_signed != (kDst == DataType::kInt8) &&
        RunsHere(Unit::kVector)) {
      Remark(Severity::kWarning, FindingKind::kBadParameter, "dst holds %s, so the signMode of SetDeqScale must be %s",
             NameOf(kDst), kDst == DataType::kInt8 ? "true" : "false");
    }
    Address table = OnChipAddress(Memory::kUb, (word & kBlockNumberBits) * kBlockBytes);
    table.from_tensor = true;
    Issue(VectorDequantize{DstOperand(dst, strides), SrcOperand(src, strides), lanes, kToUpperHalf, kPerLane, word,
                           table});
  }
}

}  // namespace belay::detail

#define BELAY_NARROWING_CALL(Name, op)                                                                           \
  template <typename T, typename U>                                                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, uint32_t count) { \
    using namespace belay::detail;                                                                               \
    BELAY_REQUIRE_TYPE(Name, T, ResultTypesOf(NarrowingOp::op, kElementTypeOf<U>));                              \
    IssueNarrowing<NarrowingOp::op>(dst, src0, src1, LowerCount(count, LanesOfTypes<U>()));                      \
  }                                                                                                              \
  template <typename T, typename U, bool isSetMask = true>                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,                   \
            belay::detail::MaskArgument mask, uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {      \
    using namespace belay::detail;                                                                               \
    BELAY_REQUIRE_TYPE(Name, T, ResultTypesOf(NarrowingOp::op, kElementTypeOf<U>));                              \
    IssueNarrowing<NarrowingOp::op>(dst, src0, src1, LowerMask<isSetMask>(mask, repeatTime, LanesOfTypes<U>()),  \
                                    repeatParams);                                                               \
  }

/// From int16_t, each block of src fills half a block of dst: the upper 16 bytes with `halfBlock`, or else the lower.
/// `isVecDeq` says which overload of SetDeqScale came before. From int32_t this is Cast.
#define BELAY_DEQUANTIZING_CALL(Name)                                                                         \
  template <typename T, typename U, bool isVecDeq = true, bool halfBlock = true>                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {                           \
    using namespace belay::detail;                                                                            \
    IssueDequantize<isVecDeq, halfBlock>(                                                                     \
        dst, src, LowerCount(count, LanesOfTypes<U>()),                                                       \
        kElementTypeOf<U> == DataType::kInt32 ? kDenseUnary<T, U> : UnaryRepeatParams());                     \
  }                                                                                                           \
  template <typename T, typename U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, belay::detail::MaskArgument mask,           \
            uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {                                      \
    using namespace belay::detail;                                                                            \
    IssueDequantize<isVecDeq, halfBlock>(dst, src, LowerMask<isSetMask>(mask, repeatTime, LanesOfTypes<U>()), \
                                         repeatParams);                                                       \
  }

namespace AscendC {

/// Computes max(src0 + src1, 0), and converts it to the narrower type of dst.
BELAY_NARROWING_CALL(AddReluCast, kAddRelu)
/// Computes max(src0 - src1, 0), and converts it to the narrower type of dst.
BELAY_NARROWING_CALL(SubReluCast, kSubRelu)
/// Computes src0 * src1, and converts it to the narrower type of dst.
BELAY_NARROWING_CALL(MulCast, kMul)

/// Computes dst = max((src0 + src1) * scale, 0), with the scale given to SetDeqScale.
BELAY_NARROWING_CALL(AddDeqRelu, kAddDequantRelu)

template <bool isSetMask, typename Mask, belay::detail::IfMask<Mask> = true>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0, const LocalTensor<int32_t>& src1,
                Mask mask, uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, repeatParams);
}

/// Scales and converts the source as SetDeqScale has said. From int16_t, each block of src fills the upper 16 bytes of
/// a block of dst with `halfBlock`, or else the lower. The checker warns of a `signMode` that contradicts the type of
/// dst.
BELAY_DEQUANTIZING_CALL(CastDequant)
/// Is the older name of CastDequant.
BELAY_DEQUANTIZING_CALL(CastDeq)

inline constexpr uint8_t VDEQ_TENSOR_SIZE = belay::detail::VectorDequantize::kBlockLanes;

/// The parameters of CastDequant for each lane of a block.
struct VdeqInfo {
  VdeqInfo() = default;
  VdeqInfo(const float* scales, const int16_t* offsets, const bool* sign_modes) {
    __builtin_memcpy(vdeqScale, scales, sizeof(vdeqScale));
    __builtin_memcpy(vdeqOffset, offsets, sizeof(vdeqOffset));
    __builtin_memcpy(vdeqSignMode, sign_modes, sizeof(vdeqSignMode));
  }

  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

/// Sets the scale for conversions from int32_t to half.
inline void SetDeqScale(half scale) { belay::detail::SetHalfScale(scale); }

/// For CastDequant without `isVecDeq`. Only 10 bits of the scale's fraction and 9 bits of the offset count.
inline void SetDeqScale(float scale, int16_t offset, bool signMode) {
  using namespace belay::detail;
  SetDequantWord(DequantParameters{scale, offset, signMode}.Pack());
}

/// For CastDequant with `isVecDeq`. The scalar pipe writes 128 bytes to `vdeq`, which must stay there.
template <typename T>
void SetDeqScale(const LocalTensor<T>& vdeq, const VdeqInfo& vdeqInfo) {
  using namespace belay::detail;
  static_assert(kElementTypeOf<T> == DataType::kUint64, "SetDeqScale takes a tensor of uint64_t");
  if (!RunsHere(Unit::kVector)) return;
  for (uint32_t i = 0; i < VDEQ_TENSOR_SIZE; ++i) {
    ScalarElement<uint64_t>(ScalarAccess::Kind::kStore, AddressOf(vdeq[i])) =
        DequantParameters{vdeqInfo.vdeqScale[i], vdeqInfo.vdeqOffset[i], vdeqInfo.vdeqSignMode[i]}.Pack();
  }
  SetDequantWord(vdeq.address_.bufferAddr / kBlockBytes);
}

}  // namespace AscendC

#undef BELAY_NARROWING_CALL
#undef BELAY_DEQUANTIZING_CALL
