// Calls whose scalar may be either source, and may be the first element of a tensor. Of two tensors, the configuration
// says which is the scalar.
#pragma once

#include "belay/basic_api/vector/binary_scalar.h"
#include "belay/basic_api/vector/compare.h"
#include "belay/basic_api/vector/fill.h"
#include "belay/basic_api/vector/select.h"
#include "belay/isa/vector_convert.h"

namespace AscendC {

struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG = {};
struct BinaryDefaultType {};

}  // namespace AscendC

namespace belay::detail {

template <typename T>
inline constexpr bool kIsLocalTensor = false;
template <typename T>
inline constexpr bool kIsLocalTensor<AscendC::LocalTensor<T>> = true;

/// Two sources, sorted into the vector and the scalar.
template <const AscendC::BinaryConfig& kConfig, typename First, typename Second>
struct VectorAndScalar {
  static_assert(kIsLocalTensor<First> || kIsLocalTensor<Second>, "one of the two sources must be a tensor");
  static constexpr bool kScalarIsFirst =
      !kIsLocalTensor<First> || (kIsLocalTensor<Second> && kConfig.scalarTensorIndex == 0);
  using Vector = std::conditional_t<kScalarIsFirst, Second, First>;
  using Element = typename Vector::PrimType;

  VectorAndScalar(const First& first, const Second& second) {
    if constexpr (kScalarIsFirst) {
      Take(second, first);
    } else {
      Take(first, second);
    }
  }

  template <typename Value>
  void Take(const Vector& tensor, const Value& value) {
    vector = tensor;
    if constexpr (kIsLocalTensor<Value>) {
      static_assert(std::is_same_v<typename Value::PrimType, Element>,
                    "the two sources must have the same element type");
      Issue(VectorScalarLoad{AddressOf(value), sizeof(Element), &scalar});
    } else {
      scalar = Scalar::Of(static_cast<Element>(value));
    }
  }

  Vector vector;
  Scalar scalar;
};

template <const AscendC::BinaryConfig& kConfig, typename Dst, typename First, typename Second>
void IssueWithEitherScalar(ScalarOp op, const Dst& dst, const First& first, const Second& second, const Lanes& lanes,
                           const AscendC::UnaryRepeatParams& strides) {
  const VectorAndScalar<kConfig, First, Second> sources(first, second);
  static_assert(std::is_same_v<Dst, decltype(sources.vector)>, "dst and the source must have the same element type");
  Issue(VectorScalar{op, kDataTypeOf<typename Dst::PrimType>, DstOperand(dst, strides),
                     SrcOperand(sources.vector, strides), sources.scalar, lanes, CurrentCore().vector.saturation,
                     sources.kScalarIsFirst});
}

/// The mode that gives the same answer when the sources change places.
constexpr AscendC::CMPMODE Mirrored(AscendC::CMPMODE mode) {
  using AscendC::CMPMODE;
  return mode == CMPMODE::LT   ? CMPMODE::GT
         : mode == CMPMODE::GT ? CMPMODE::LT
         : mode == CMPMODE::LE ? CMPMODE::GE
         : mode == CMPMODE::GE ? CMPMODE::LE
                               : mode;
}

template <const AscendC::BinaryConfig& kConfig, typename Dst, typename Mask, typename First, typename Second>
void SelectWithEitherScalar(const Dst& dst, const Mask& bits, const First& first, const Second& second,
                            AscendC::SELMODE mode, const Lanes& lanes, AscendC::BinaryRepeatParams strides) {
  const VectorAndScalar<kConfig, First, Second> sources(first, second);
  if constexpr (decltype(sources)::kScalarIsFirst) {
    strides.src0BlkStride = strides.src1BlkStride;
    strides.src0RepStride = strides.src1RepStride;
  }
  IssueSelect(dst, LowerSelector(AddressOf(bits), mode, true), sources.vector, sources.scalar, lanes, strides,
              sources.kScalarIsFirst);
}

}  // namespace belay::detail

#define BELAY_SIDE_CONFIG const BinaryConfig& config = DEFAULT_BINARY_CONFIG

#define BELAY_EITHER_SIDE_CALL(Name, op)                                                                           \
  template <typename T = BinaryDefaultType, bool isSetMask = true, BELAY_SIDE_CONFIG, typename U, typename S,      \
            typename V>                                                                                            \
  void Name(const U& dst, const S& src0, const V& src1, const int32_t& count) {                                    \
    using namespace belay::detail;                                                                                 \
    using Element = typename U::PrimType;                                                                          \
    BELAY_REQUIRE_TYPE(Name, Element, TypesOf(ScalarOp::op));                                                      \
    IssueWithEitherScalar<config>(ScalarOp::op, dst, src0, src1, LowerCount(count, LanesOfTypes<Element>()),       \
                                  kDenseUnary<Element, Element>);                                                  \
  }                                                                                                                \
  template <typename T = BinaryDefaultType, bool isSetMask = true, BELAY_SIDE_CONFIG, typename U, typename S,      \
            typename V>                                                                                            \
  void Name(const U& dst, const S& src0, const V& src1, belay::detail::MaskArgument mask, uint8_t repeatTime,      \
            const UnaryRepeatParams& repeatParams) {                                                               \
    using namespace belay::detail;                                                                                 \
    using Element = typename U::PrimType;                                                                          \
    BELAY_REQUIRE_TYPE(Name, Element, TypesOf(ScalarOp::op));                                                      \
    IssueWithEitherScalar<config>(ScalarOp::op, dst, src0, src1,                                                   \
                                  LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<Element>()), repeatParams); \
  }

#define BELAY_EITHER_SIDE_COMPARISON(Name)                                                                      \
  template <typename T0 = BinaryDefaultType, typename T1 = BinaryDefaultType, bool isSetMask = true,            \
            BELAY_SIDE_CONFIG, typename T2, typename T3, typename T4>                                           \
  void Name(const T2& dst, const T3& src0, const T4& src1, CMPMODE cmpMode, uint32_t count) {                   \
    using namespace belay::detail;                                                                              \
    const VectorAndScalar<config, T3, T4> sources(src0, src1);                                                  \
    using Element = typename decltype(sources)::Element;                                                        \
    IssueCompare<Element>(dst, DenseOperand(sources.vector), sources.scalar,                                    \
                          sources.kScalarIsFirst ? Mirrored(cmpMode) : cmpMode, ComparedLanes<Element>(count)); \
  }                                                                                                             \
  template <typename T0 = BinaryDefaultType, typename T1 = BinaryDefaultType, bool isSetMask = true,            \
            BELAY_SIDE_CONFIG, typename T2, typename T3, typename T4>                                           \
  void Name(const T2& dst, const T3& src0, const T4& src1, CMPMODE cmpMode, belay::detail::MaskArgument mask,   \
            uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {                                        \
    using namespace belay::detail;                                                                              \
    const VectorAndScalar<config, T3, T4> sources(src0, src1);                                                  \
    using Element = typename decltype(sources)::Element;                                                        \
    IssueCompare<Element>(dst, SrcOperand(sources.vector, repeatParams), sources.scalar,                        \
                          sources.kScalarIsFirst ? Mirrored(cmpMode) : cmpMode,                                 \
                          ComparedLanes<Element, isSetMask>(mask, repeatTime));                                 \
  }

/// From float to half, with ties away from zero.
#define BELAY_SCALING_CAST(Name)                                                                                   \
  template <typename T0 = BinaryDefaultType, typename T1 = BinaryDefaultType, BELAY_SIDE_CONFIG, typename T2,      \
            typename T3, typename T4>                                                                              \
  void Name(const T2& dst, const T3& src0, const T4& src1, uint32_t count) {                                       \
    using namespace belay::detail;                                                                                 \
    const VectorAndScalar<config, T3, T4> sources(src0, src1);                                                     \
    constexpr DataType kSource = kDataTypeOf<typename decltype(sources)::Element>;                                 \
    BELAY_REQUIRE_TYPE(Name, typename T2::PrimType, ResultTypesOf(NarrowingOp::kMulScalar, kSource));              \
    const Lanes lanes = LowerCount(count, LanesOfTypes<float>());                                                  \
    const Operand source = DenseOperand(sources.vector);                                                           \
    Issue(VectorBinaryConvert{NarrowingOp::kMulScalar, DataType::kHalf, kSource, DenseOperand(dst, lanes), source, \
                              source, lanes, CurrentCore().vector.saturation, sources.scalar.bits});               \
  }

namespace AscendC {

/// These compute src0 + src1, src0 - src1, src0 * src1 and src0 / src1, where one source is a scalar.
///@{
BELAY_EITHER_SIDE_CALL(Adds, kAdd)
BELAY_EITHER_SIDE_CALL(Subs, kSub)
BELAY_EITHER_SIDE_CALL(Muls, kMul)
BELAY_EITHER_SIDE_CALL(Divs, kDiv)
///@}
/// These take the larger and the smaller of two sources, of which one is a scalar.
///@{
BELAY_EITHER_SIDE_CALL(Maxs, kMax)
BELAY_EITHER_SIDE_CALL(Mins, kMin)
///@}
/// These compute src0 & src1 and src0 | src1, where one source is a scalar.
///@{
BELAY_EITHER_SIDE_CALL(Ands, kAnd)
BELAY_EITHER_SIDE_CALL(Ors, kOr)
///@}
/// Compares two sources, of which one is a scalar, and stores a bit for each element.
BELAY_EITHER_SIDE_COMPARISON(Compares)
/// Is the older name of Compares.
BELAY_EITHER_SIDE_COMPARISON(CompareScalar)
/// Multiplies floats by a scalar, and converts them to half with ties away from zero.
BELAY_SCALING_CAST(MulsCast)
/// Is the older name of MulsCast.
BELAY_SCALING_CAST(FusedMulsCast)

/// Takes each element from src0 where its bit of `selMask` is set, and from src1 elsewhere. One source is a scalar.
template <typename T0 = BinaryDefaultType, typename T1 = BinaryDefaultType, BELAY_SIDE_CONFIG, typename T2, typename T3,
          typename T4>
void Select(const T2& dst, const LocalTensor<T1>& selMask, const T3& src0, const T4& src1, SELMODE selMode,
            uint32_t count) {
  using namespace belay::detail;
  using Element = typename T2::PrimType;
  SelectWithEitherScalar<config>(dst, selMask, src0, src1, selMode, LowerCount(count, LanesOfTypes<Element>()),
                                 kDenseBinary<Element, Element>);
}

template <typename T0 = BinaryDefaultType, typename T1 = BinaryDefaultType, bool isSetMask = true, BELAY_SIDE_CONFIG,
          typename T2, typename T3, typename T4, typename Mask, belay::detail::IfMask<Mask> = true>
void Select(const T2& dst, const LocalTensor<T1>& selMask, const T3& src0, const T4& src1, SELMODE selMode, Mask mask,
            uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  SelectWithEitherScalar<config>(dst, selMask, src0, src1, selMode,
                                 LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<typename T2::PrimType>()),
                                 repeatParams);
}

/// Fills dst with the first element of `src`.
template <typename T>
void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Duplicate, T, TypesOf(FillPattern::kConstant));
  Scalar value;
  Issue(VectorScalarLoad{AddressOf(src), sizeof(T), &value});
  FillDensely<FillPattern::kConstant>(dst, value, count);
}

}  // namespace AscendC

#undef BELAY_SIDE_CONFIG
#undef BELAY_EITHER_SIDE_CALL
#undef BELAY_EITHER_SIDE_COMPARISON
#undef BELAY_SCALING_CAST
