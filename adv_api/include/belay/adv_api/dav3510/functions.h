// The element-wise functions that only dav-3510 has. None uses scratch space, and `isReuseSource` is reserved.
#pragma once

#include "belay/adv_api/detail/direct_step.h"
#include "belay/adv_api/math/functions.h"

namespace belay::detail {

inline constexpr TypeSet kRealTypes = kIntegerTypes | kFloatTypes;

/// The value in a type that has every operator.
template <typename T>
auto Promoted(T value) {
  return static_cast<std::conditional_t<std::is_integral_v<T>, T, float>>(value);
}

template <typename T>
struct ElementOfSource {
  using Type = T;
};
template <typename T>
struct ElementOfSource<AscendC::LocalTensor<T>> {
  using Type = T;
};

/// dst = function(left, right) on truth values, where one source is a tensor and the other a scalar. If both are
/// tensors, the first element of the one at `scalar_index` is the scalar.
template <typename Left, typename Right, typename Function>
void MapWithTruthValue(const AscendC::LocalTensor<bool>& dst, const Left& left, const Right& right, int scalar_index,
                       uint32_t count, Function function) {
  using L = typename ElementOfSource<Left>::Type;
  using R = typename ElementOfSource<Right>::Type;
  constexpr bool kIsLeftScalar = std::is_same_v<L, Left>, kIsRightScalar = std::is_same_v<R, Right>;
  static_assert(!kIsLeftScalar || !kIsRightScalar, "one of the sources must be a tensor");
  const bool repeats_left = kIsLeftScalar || (!kIsRightScalar && scalar_index == 0);
  const ElementSource<L> x = left;
  const ElementSource<R> y = right;
  const Span result = {"dst", dst, count};
  RunDirectly({{result},
               {{"src0", x.tensor, repeats_left ? 1 : count}, {"src1", y.tensor, repeats_left ? count : 1}},
               kIsLeftScalar || kIsRightScalar},
              [&] {
                const bool scalar = repeats_left ? Promoted(x[0]) != 0 : Promoted(y[0]) != 0;
                for (uint32_t i = 0; i < count; ++i)
                  result.As<bool>()[i] = function(scalar, repeats_left ? Promoted(y[i]) != 0 : Promoted(x[i]) != 0);
              });
}

/// dst is 1 or true where `test` holds.
template <typename Dst, typename Src, typename Test>
void Classify(const AscendC::LocalTensor<Dst>& dst, const AscendC::LocalTensor<Src>& src, uint32_t count, Test test) {
  static_assert(std::is_same_v<Dst, bool> || std::is_same_v<Dst, Src>, "dst holds bool, or the type of src");
  MapElements(dst, count, [test](Src x) { return test(Promoted(x)) ? 1.0F : 0.0F; }, ElementSource<Src>(src));
}

}  // namespace belay::detail

#define BELAY_RESERVED_CONFIG(Name, NAME) \
  struct Name##Config {                   \
    bool isReuseSource;                   \
  };                                      \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG = {false};

#define BELAY_REQUIRE_ONE_OF(Name, T, types) \
  using namespace belay::detail;             \
  BELAY_REQUIRE_TYPE(Name, T, OnBothChips(types))

#define BELAY_REQUIRE_TRUTH_VALUES(Name, T, U)                 \
  static_assert(std::is_same_v<T, bool>, #Name " gives bool"); \
  BELAY_REQUIRE_ONE_OF(Name, U, (kRealTypes | TypeSet{DataType::kBool}))

namespace AscendC {

#define BELAY_BITWISE(Name, NAME, op)                                                                            \
  BELAY_RESERVED_CONFIG(Name, NAME)                                                                              \
  template <const Name##Config& config = DEFAULT_##NAME##_CONFIG, typename T>                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint32_t count) { \
    BELAY_REQUIRE_ONE_OF(Name, T, kIntegerTypes);                                                                \
    MapElements(dst, count, [](T x, T y) { return x op y; }, ElementSource<T>(src0), ElementSource<T>(src1));    \
  }
/// Computes dst = src0 & src1 on the first `count` elements.
BELAY_BITWISE(BitwiseAnd, BITWISE_AND, &)
/// Computes dst = src0 | src1 on the first `count` elements.
BELAY_BITWISE(BitwiseOr, BITWISE_OR, |)
/// Computes dst = src0 ^ src1 on the first `count` elements.
BELAY_BITWISE(BitwiseXor, BITWISE_XOR, ^)

BELAY_RESERVED_CONFIG(BitwiseNot, BITWISE_NOT)
/// Computes dst = ~src on the first `count` elements.
template <const BitwiseNotConfig& config = DEFAULT_BITWISE_NOT_CONFIG, typename T>
void BitwiseNot(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  BELAY_REQUIRE_ONE_OF(BitwiseNot, T, kIntegerTypes);
  MapElements(dst, count, [](T x) { return ~x; }, ElementSource<T>(src));
}

/// Anything but zero is true.
#define BELAY_LOGICAL(Name, NAME, op)                                                                            \
  BELAY_RESERVED_CONFIG(Name, NAME)                                                                              \
  template <const Name##Config& config = DEFAULT_##NAME##_CONFIG, typename T, typename U>                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, uint32_t count) { \
    BELAY_REQUIRE_TRUTH_VALUES(Name, T, U);                                                                      \
    const auto function = [](U x, U y) { return (Promoted(x) != 0) op(Promoted(y) != 0); };                      \
    MapElements(dst, count, function, ElementSource<U>(src0), ElementSource<U>(src1));                           \
  }
/// Stores whether both sources are true, for the first `count` elements. dst is bool, and any value but zero is true.
BELAY_LOGICAL(LogicalAnd, LOGICAL_AND, &&)
/// Stores whether either source is true, for the first `count` elements. dst is bool, and any value but zero is true.
BELAY_LOGICAL(LogicalOr, LOGICAL_OR, ||)
/// Stores whether exactly one source is true, for the first `count` elements. dst is bool, and any value but zero is
/// true.
BELAY_LOGICAL(LogicalXor, LOGICAL_XOR, !=)

BELAY_RESERVED_CONFIG(LogicalNot, LOGICAL_NOT)
/// Stores whether the source is zero, for the first `count` elements. dst is bool.
template <const LogicalNotConfig& config = DEFAULT_LOGICAL_NOT_CONFIG, typename T, typename U>
void LogicalNot(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {
  BELAY_REQUIRE_TRUTH_VALUES(LogicalNot, T, U);
  MapElements(dst, count, [](U x) { return Promoted(x) == 0; }, ElementSource<U>(src));
}

/// One source is a scalar. If both are tensors, `scalarTensorIndex` says which stands for its first element.
#define BELAY_LOGICAL_WITH_SCALAR(Name, NAME, op)                                                               \
  struct Name##Config {                                                                                         \
    bool isReuseSource;                                                                                         \
    int8_t scalarTensorIndex;                                                                                   \
  };                                                                                                            \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG = {false, 1};                                           \
  template <const Name##Config& config = DEFAULT_##NAME##_CONFIG, typename T, typename U, typename S>           \
  void Name(const LocalTensor<T>& dst, const U& src0, const S& src1, uint32_t count) {                          \
    using Element = typename belay::detail::ElementOfSource<U>::Type;                                           \
    BELAY_REQUIRE_TRUTH_VALUES(Name, T, Element);                                                               \
    MapWithTruthValue(dst, src0, src1, config.scalarTensorIndex, count, [](bool x, bool y) { return x op y; }); \
  }
/// These are LogicalAnd and LogicalOr with a scalar as one source. If both are tensors, `scalarTensorIndex` says which
/// of them stands for its first element.
///@{
BELAY_LOGICAL_WITH_SCALAR(LogicalAnds, LOGICAL_ANDS, &&)
BELAY_LOGICAL_WITH_SCALAR(LogicalOrs, LOGICAL_ORS, ||)
///@}

#define BELAY_CLASSIFY(Name, NAME, test)                                                                           \
  BELAY_RESERVED_CONFIG(Name, NAME)                                                                                \
  template <const Name##Config& config = DEFAULT_##NAME##_CONFIG, typename T, typename U>                          \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {                                \
    BELAY_REQUIRE_ONE_OF(Name, U, kHalfAndFloat);                                                                  \
    Classify(dst, src, count, [](float x) { return test(x); });                                                    \
  }                                                                                                                \
  template <const Name##Config& config = DEFAULT_##NAME##_CONFIG, typename T, typename U>                          \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, \
            uint32_t count) {                                                                                      \
    Name<config>(dst, src, count);                                                                                 \
  }
/// Stores 1 or true where the source is an infinity, and 0 elsewhere, for the first `count` elements.
BELAY_CLASSIFY(IsInf, IS_INF, __builtin_isinf)
/// Stores 1 or true where the source is NaN, and 0 elsewhere, for the first `count` elements.
BELAY_CLASSIFY(IsNan, IS_NAN, __builtin_isnan)

/// Stores 1 or true where the source is neither an infinity nor NaN, and 0 elsewhere, for the first `calCount`
/// elements.
template <typename T, typename U>
void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, uint32_t calCount) {
  BELAY_REQUIRE_ONE_OF(IsFinite, T, kFloatTypes);
  Classify(dst, src, calCount, [](float x) { return __builtin_isfinite(x); });
}

/// Takes each element from the first source where the condition holds, and from the second elsewhere. Each source is a
/// tensor or a scalar.
template <typename T, typename U, typename S, typename V>
void Where(const LocalTensor<T>& dst, const U& src0, const S& src1, const LocalTensor<V>& condition, uint32_t count) {
  static_assert(std::is_same_v<V, bool>, "the condition of Where holds bool");
  BELAY_REQUIRE_ONE_OF(Where, T, (kRealTypes | TypeSet{DataType::kBool}));
  MapElements(
      dst, count, [](T x, T y, uint8_t takes_x) { return takes_x != 0 ? x : y; }, ElementSource<T>(src0),
      ElementSource<T>(src1), ElementSource<uint8_t>(condition.template ReinterpretCast<uint8_t>()));
}

BELAY_RESERVED_CONFIG(Clamp, CLAMP)
/// Limits the first `count` elements to the range from `min` to `max`, each of which is a tensor or a scalar. NaN
/// stays, and `max` wins over a larger `min`.
template <const ClampConfig& config = DEFAULT_CLAMP_CONFIG, typename T, typename U, typename S>
void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& min, const S& max, uint32_t count) {
  BELAY_REQUIRE_ONE_OF(Clamp, T, kRealTypes);
  const auto clamp = [](T x, T low, T high) {
    const T raised = Promoted(x) < Promoted(low) ? low : x;
    return Promoted(raised) > Promoted(high) ? high : raised;
  };
  MapElements(dst, count, clamp, ElementSource<T>(src), ElementSource<T>(min), ElementSource<T>(max));
}

BELAY_RESERVED_CONFIG(Fma, FMA)
/// Computes dst = src0 * src1 + src2 on the first `count` elements, rounded once.
template <const FmaConfig& config = DEFAULT_FMA_CONFIG, typename T>
void Fma(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const LocalTensor<T>& src2,
         uint32_t count) {
  BELAY_REQUIRE_ONE_OF(Fma, T, kHalfAndFloat);
  const auto fused = [](T x, T y, T z) {
    return std::is_same_v<T, float> ? __builtin_fmaf(x, y, z) : __builtin_fma(x, y, z);
  };
  MapElements(dst, count, fused, ElementSource<T>(src0), ElementSource<T>(src1), ElementSource<T>(src2));
}

template <const FmaConfig& config = DEFAULT_FMA_CONFIG, typename T>
void Fma(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const LocalTensor<T>& src2,
         const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, uint32_t count) {
  Fma<config>(dst, src0, src1, src2, count);
}

/// Computes dst = sqrt(src0 * src0 + src1 * src1), without overflow on the way.
template <typename T, bool isReuseSource = false>
void Hypot(const LocalTensor<T>& dstTensor, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
           const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, uint32_t calCount) {
  BELAY_REQUIRE_ONE_OF(Hypot, T, kFloatTypes);
  MapElements(
      dstTensor, calCount, [](T x, T y) { return __builtin_hypotf(Promoted(x), Promoted(y)); }, ElementSource<T>(src0),
      ElementSource<T>(src1));
}
BELAY_SHORT_FORMS_OF_TWO(Hypot, LocalTensor<T>, LocalTensor<T>, src0)

BELAY_RESERVED_CONFIG(Rint, RINT)
/// Rounds to the nearest whole number, with ties to even. It takes the further arguments of Round.
template <const RintConfig& config = DEFAULT_RINT_CONFIG, typename T, typename... Arguments>
void Rint(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Arguments&... scratch_and_count) {
  BELAY_REQUIRE_ONE_OF(Rint, T, kHalfAndFloat);
  Round(dst, src, scratch_and_count...);
}

BELAY_RESERVED_CONFIG(SinCos, SINCOS)
/// Stores the sines in `dst0` and the cosines in `dst1`. It takes the further arguments of Sin.
template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, typename T, typename... Arguments>
void SinCos(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
            const Arguments&... scratch_and_count) {
  BELAY_REQUIRE_ONE_OF(SinCos, T, kHalfAndFloat);
  const bool replaces_source = AddressOf(dst0).host == AddressOf(src).host;
  if (!replaces_source) Sin(dst0, src, scratch_and_count...);
  Cos(dst1, src, scratch_and_count...);
  if (replaces_source) Sin(dst0, src, scratch_and_count...);
}

}  // namespace AscendC

#undef BELAY_CLASSIFY
#undef BELAY_LOGICAL_WITH_SCALAR
#undef BELAY_LOGICAL
#undef BELAY_BITWISE
#undef BELAY_REQUIRE_TRUTH_VALUES
#undef BELAY_REQUIRE_ONE_OF
#undef BELAY_RESERVED_CONFIG
