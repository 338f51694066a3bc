// The standard layouts of matrices and feature maps.
#pragma once

#include "belay/basic_api/tensor_api/layout.h"
#include "belay/numeric/data_type.h"

namespace belay::detail::te {

enum class Pattern : uint8_t {
  kNone,
  kNd,
  kDn,
  kNdExt,
  kDnExt,
  kNz,
  kZn,
  kZz,
  kNn,
  kScaleAnd,
  kScaleAdn,
  kScaleBnd,
  kScaleBdn,
  kNchw,
  kNhwc,
  kNc1hwc0
};

template <Pattern kValue>
struct PatternTag {
  static constexpr Pattern kPattern = kValue;
};

constexpr bool IsImage(Pattern pattern) { return IsAmong(pattern, Pattern::kNchw, Pattern::kNhwc, Pattern::kNc1hwc0); }
constexpr bool HoldsScales(Pattern pattern) {
  return IsAmong(pattern, Pattern::kNn, Pattern::kScaleAnd, Pattern::kScaleAdn, Pattern::kScaleBnd, Pattern::kScaleBdn);
}

/// The elements in a row of a fractal. Scales come in pairs.
template <typename T>
inline constexpr size_t kFractalColumnsOf = kDataTypeOf<T> == DataType::kFloat8E8M0 ? 2 : 8 * kBlockBytes / kBitsOf<T>;

/// Of a constant, a trait or an element type.
template <typename Trait, typename = void>
struct FractalColumns : Int<kFractalColumnsOf<Trait>> {};
template <typename Trait>
struct FractalColumns<Trait, std::enable_if_t<kIsConstant<Trait>>> : Int<Trait::value> {};
template <typename Trait>
struct FractalColumns<Trait, decltype(void(Trait::C0_ELEMENT))> : Int<ValueOf(Trait::C0_ELEMENT)> {};

/// The shape and the stride of one matrix.
template <Pattern kPattern, size_t kC0, typename Rows, typename Columns>
constexpr auto FrameOf(const Rows& rows, const Columns& columns) {
  using std::make_tuple;
  constexpr Int<0> kZero;
  constexpr Int<1> kOne;
  constexpr Int<16> kEdge;
  constexpr Int<kC0> kWidth;
  constexpr Int<16 * kC0> kFractal;
  const auto blocked = [&](auto block_rows, auto block_columns, auto row_steps, auto column_steps) {
    return make_tuple(make_tuple(make_tuple(block_rows, PiecesOf(rows, block_rows)),
                                 make_tuple(block_columns, PiecesOf(columns, block_columns))),
                      make_tuple(row_steps, column_steps));
  };
  if constexpr (kPattern == Pattern::kNd) {
    return make_tuple(make_tuple(rows, columns), make_tuple(columns, kOne));
  } else if constexpr (kPattern == Pattern::kDn) {
    return make_tuple(make_tuple(rows, columns), make_tuple(kOne, rows));
  } else if constexpr (kPattern == Pattern::kNdExt || kPattern == Pattern::kScaleAnd) {
    return blocked(kOne, kOne, make_tuple(kZero, columns), make_tuple(kZero, kOne));
  } else if constexpr (kPattern == Pattern::kDnExt || kPattern == Pattern::kScaleBdn) {
    return blocked(kOne, kOne, make_tuple(kZero, kOne), make_tuple(kZero, rows));
  } else if constexpr (kPattern == Pattern::kNz) {
    return blocked(kEdge, kWidth, make_tuple(kWidth, kFractal),
                   make_tuple(kOne, Times(kWidth, RoundedUp(rows, kEdge))));
  } else if constexpr (kPattern == Pattern::kZn) {
    return blocked(kWidth, kEdge, make_tuple(kOne, Times(kWidth, RoundedUp(columns, kEdge))),
                   make_tuple(kWidth, kFractal));
  } else if constexpr (kPattern == Pattern::kZz) {
    return blocked(kEdge, kWidth, make_tuple(kWidth, Times(kEdge, RoundedUp(columns, kWidth))),
                   make_tuple(kOne, kFractal));
  } else if constexpr (kPattern == Pattern::kNn) {
    return blocked(kWidth, kEdge, make_tuple(kOne, kFractal),
                   make_tuple(kWidth, Times(kEdge, RoundedUp(rows, kWidth))));
  } else if constexpr (kPattern == Pattern::kScaleAdn) {
    return blocked(kOne, kWidth, make_tuple(kZero, kWidth), make_tuple(kOne, Times(kWidth, rows)));
  } else {
    static_assert(kPattern == Pattern::kScaleBnd, "MakeFrameLayout needs four or five extents for a feature map");
    return blocked(kWidth, kOne, make_tuple(kOne, Times(kWidth, columns)), make_tuple(kZero, kWidth));
  }
}

/// Matrices that follow one another.
template <Pattern kPattern, size_t kC0, typename Count, typename Rows, typename Columns>
constexpr auto FrameOf(const Count& count, const Rows& rows, const Columns& columns) {
  const auto one = FrameOf<kPattern, kC0>(rows, columns);
  return std::make_tuple(std::make_tuple(count, std::get<0>(one)),
                         std::make_tuple(Volume(std::get<0>(one)), std::get<1>(one)));
}

}  // namespace belay::detail::te

namespace AscendC::Te {

#define BELAY_PATTERN(name, value) \
  struct name##LayoutPtn : belay::detail::te::PatternTag<belay::detail::te::Pattern::value> {}
BELAY_PATTERN(ND, kNd);
BELAY_PATTERN(DN, kDn);
BELAY_PATTERN(NDExt, kNdExt);
BELAY_PATTERN(DNExt, kDnExt);
BELAY_PATTERN(NZ, kNz);
BELAY_PATTERN(ZN, kZn);
BELAY_PATTERN(ZZ, kZz);
BELAY_PATTERN(NN, kNn);
BELAY_PATTERN(ScaleAND, kScaleAnd);
BELAY_PATTERN(ScaleADN, kScaleAdn);
BELAY_PATTERN(ScaleBND, kScaleBnd);
BELAY_PATTERN(ScaleBDN, kScaleBdn);
BELAY_PATTERN(NCHW, kNchw);
BELAY_PATTERN(NHWC, kNhwc);
BELAY_PATTERN(NC1HWC0, kNc1hwc0);
#undef BELAY_PATTERN

/// The bytes of a fractal's row. For a 4-bit float it counts the elements, which are twice as many.
template <typename T = void>
inline constexpr size_t C0_SIZE =
    belay::detail::kBlockBytes * (std::is_same_v<T, fp4x2_e2m1_t> || std::is_same_v<T, fp4x2_e1m2_t> ? 2 : 1);
template <typename T>
inline constexpr size_t C0_ELEMENT = 8 * belay::detail::kBlockBytes / belay::detail::kBitsOf<T>;
inline constexpr size_t FRACTAL_FIXED = 16, MX_SCALE_K0 = 2;

/// Only C0, the elements in a row of a fractal, counts.
template <typename T, typename C0>
struct LayoutTrait {
  static constexpr C0 C0_ELEMENT = {};
};

template <typename T = uint16_t, size_t C0 = belay::detail::te::kFractalColumnsOf<T>>
struct LayoutTraitDefault : LayoutTrait<T, Std::Int<C0>> {};

/// Makes the layout of a pattern. It takes rows and columns, after a count of matrices if there are several, or the
/// extents of a feature map. `TraitType` gives C0: as a constant, as its C0_ELEMENT, or as an element type.
template <typename LayoutPattern,
          typename TraitType = Std::Int<belay::detail::te::HoldsScales(LayoutPattern::kPattern) ? 2 : 16>,
          typename... Args>
constexpr auto MakeFrameLayout(const Args&... args) {
  using namespace belay::detail::te;
  constexpr size_t kC0 = FractalColumns<TraitType>::value;
  using Trait = LayoutTrait<Std::ignore_t, Int<kC0>>;
  if constexpr (IsImage(LayoutPattern::kPattern)) {
    static_assert(sizeof...(Args) == (LayoutPattern::kPattern == belay::detail::te::Pattern::kNc1hwc0 ? 5 : 4),
                  "MakeFrameLayout needs an extent for each letter of the pattern");
    return MakePatternLayout<LayoutPattern, Trait>(std::make_tuple(args...), CompactStride(std::make_tuple(args...)));
  } else {
    const auto frame = FrameOf<LayoutPattern::kPattern, kC0>(args...);
    return MakePatternLayout<LayoutPattern, Trait>(std::get<0>(frame), std::get<1>(frame));
  }
}

template <typename LayoutPattern, size_t C0Element, typename... Args>
constexpr auto MakeFrameLayout(const Args&... args) {
  return MakeFrameLayout<LayoutPattern, Std::Int<C0Element>>(args...);
}

}  // namespace AscendC::Te

namespace belay::detail::te {

/// The pattern that the constants among a matrix's strides give away.
template <typename Stride>
struct InferredPattern {
  using type = AscendC::Std::ignore_t;
};
template <typename Row, typename Column>
struct InferredPattern<std::tuple<Row, Column>> {
  using Plain = std::conditional_t<
      std::is_same_v<Column, Int<1>>, AscendC::Te::NDLayoutPtn,
      std::conditional_t<std::is_same_v<Row, Int<1>>, AscendC::Te::DNLayoutPtn, AscendC::Std::ignore_t>>;
  // If the second mode nests and the first does not, the first is a batch.
  using type = std::conditional_t<is_tuple_v<Column>, typename InferredPattern<Column>::type, Plain>;
};
template <typename Row0, typename Row1, typename Column0, typename Column1>
struct InferredPattern<std::tuple<std::tuple<Row0, Row1>, std::tuple<Column0, Column1>>> {
  template <typename T, size_t kValue>
  static constexpr bool kIs = std::is_same_v<T, Int<kValue>>;
  using type = std::conditional_t<
      kIs<Row0, 0> && kIs<Column0, 0>,
      std::conditional_t<kIs<Column1, 1>, AscendC::Te::NDExtLayoutPtn,
                         std::conditional_t<kIs<Row1, 1>, AscendC::Te::DNExtLayoutPtn, AscendC::Std::ignore_t>>,
      std::conditional_t<
          kIs<Column0, 1> && kIsConstant<Row1>, AscendC::Te::NZLayoutPtn,
          std::conditional_t<kIs<Row0, 1> && kIsConstant<Column1>, AscendC::Te::ZNLayoutPtn, AscendC::Std::ignore_t>>>;
};

template <typename Layout>
struct PatternOf;
template <typename Shape, typename Stride, typename Info>
struct PatternOf<AscendC::Te::Layout<Shape, Stride, Info>> : InferredPattern<Stride> {};
template <typename Shape, typename Stride, typename Given, typename Trait>
struct PatternOf<AscendC::Te::Layout<Shape, Stride, std::tuple<Given, Trait>>> {
  using type = Given;
};

template <typename Layout, typename = void>
inline constexpr Pattern kPatternOf = Pattern::kNone;
template <typename Layout>
inline constexpr Pattern kPatternOf<Layout, decltype(void(PatternOf<Layout>::type::kPattern))> =
    PatternOf<Layout>::type::kPattern;

}  // namespace belay::detail::te

namespace AscendC::Te {

template <typename T>
using GetLayoutPattern = typename belay::detail::te::PatternOf<Std::remove_cvref_t<T>>::type;

/// Whether a tensor's layout has this pattern.
template <typename TensorType, typename Pattern>
inline constexpr bool IsSatisfiedPtnFormatV =
    std::is_same_v<GetLayoutPattern<typename Std::remove_cvref_t<TensorType>::layoutType>, Pattern>;

/// MakeFrameLayout as a type.
template <typename LayoutPattern, typename TraitType = LayoutTraitDefault<>>
struct FrameLayoutFormat {
  /// Makes the layout of this pattern for these extents.
  template <typename... Extents>
  constexpr auto operator()(const Extents&... extents) const {
    return MakeFrameLayout<LayoutPattern, TraitType>(extents...);
  }
};

}  // namespace AscendC::Te
