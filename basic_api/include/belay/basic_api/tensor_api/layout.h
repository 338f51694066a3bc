// A layout maps coordinates to offsets in elements. A plain number as the coordinate of a nested mode counts through
// its first part first.
#pragma once

#include "belay/basic_api/tensor_api/numbers.h"

namespace belay::detail::te {

/// The same structure, with every number an int64_t.
template <typename T>
constexpr auto Widened(const T& numbers) {
  if constexpr (is_tuple_v<T>) {
    return EachMode<T>([&](auto mode) { return Widened(std::get<mode>(numbers)); });
  } else {
    return ValueOf(numbers);
  }
}

/// The offset of the last element.
template <typename Shape, typename Stride>
constexpr int64_t LastOffset(const Shape& shape, const Stride& stride) {
  if constexpr (is_tuple_v<Shape>) {
    const auto each =
        EachMode<Shape>([&](auto mode) { return LastOffset(std::get<mode>(shape), std::get<mode>(stride)); });
    return std::apply([](auto... offsets) { return (offsets + ... + 0); }, each);
  } else {
    return (ValueOf(shape) - 1) * ValueOf(stride);
  }
}

/// The size of a block of a matrix whose rows and columns nest, from its innermost `kLevels` levels.
template <size_t kLevels, typename Rows, typename Columns>
constexpr auto BlockSize(const Rows& rows, const Columns& columns) {
  if constexpr (kLevels == 0) {
    return Int<1>{};
  } else {
    return Times(Times(std::get<kLevels - 1>(rows), std::get<kLevels - 1>(columns)),
                 BlockSize<kLevels - 1>(rows, columns));
  }
}

/// Row-major for a flat shape. In a matrix of blocks, each level is column-major.
template <typename Shape>
constexpr auto CompactStride(const Shape& shape) {
  if constexpr (kDepthOf<Shape> == 1) {
    return EachMode<Shape>([&](auto mode) { return Volume<mode + 1>(shape); });
  } else {
    static_assert(std::tuple_size_v<Shape> == 2 && kDepthOf<Shape> == 2, "MakeLayout needs the strides of this shape");
    const auto& rows = std::get<0>(shape);
    const auto& columns = std::get<1>(shape);
    using Rows = std::tuple_element_t<0, Shape>;
    return std::make_tuple(
        EachMode<Rows>([&](auto level) { return BlockSize<level>(rows, columns); }),
        EachMode<Rows>([&](auto level) { return Times(std::get<level>(rows), BlockSize<level>(rows, columns)); }));
  }
}

}  // namespace belay::detail::te

namespace AscendC::Te {

/// Gives the offset of a coordinate, in elements.
template <typename CoordType, typename ShapeType, typename StrideType>
constexpr int64_t Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
  using namespace belay::detail;
  return OffsetOf(te::Widened(coord), te::Widened(shape), te::Widened(stride));
}

/// `Info` is a tuple of a pattern and a trait, if the layout has those.
template <typename T, typename U, typename Info = Std::ignore_t>
struct Layout {
  static constexpr size_t depth = belay::detail::te::kDepthOf<T>, rank = std::tuple_size_v<T>;

  constexpr Layout(const T& shape = {}, const U& stride = {}) : parts_(shape, stride) {}

  /// Gives the layout itself.
  constexpr const Layout& layout() const { return *this; }

  /// Gives a part of the layout. The first index chooses the shape (0) or the strides (1), and each further one goes
  /// down a level.
  template <size_t... I>
  constexpr decltype(auto) Get() {
    return belay::detail::te::Descend<I...>(parts_);
  }
  template <size_t... I>
  constexpr decltype(auto) Get() const {
    return belay::detail::te::Descend<I...>(parts_);
  }
  /// Gives the shape or a part of it. Each index goes down one level.
  template <size_t... I>
  constexpr decltype(auto) Shape() {
    return Get<0, I...>();
  }
  template <size_t... I>
  constexpr decltype(auto) Shape() const {
    return Get<0, I...>();
  }
  /// Gives the strides or a part of them. Each index goes down one level.
  template <size_t... I>
  constexpr decltype(auto) Stride() {
    return Get<1, I...>();
  }
  template <size_t... I>
  constexpr decltype(auto) Stride() const {
    return Get<1, I...>();
  }

  // The same, as asc::te spells them.
  static constexpr size_t rank_size = rank;
#define BELAY_SPELLING(name, Name)        \
  template <size_t... I>                  \
  constexpr decltype(auto) name() const { \
    return Name<I...>();                  \
  }
  /// These are Get, Shape, Stride, Size and Capacity, as asc::te spells them.
  ///@{
  BELAY_SPELLING(get, Get)
  BELAY_SPELLING(shape, Shape)
  BELAY_SPELLING(stride, Stride)
  BELAY_SPELLING(size, Size)
  BELAY_SPELLING(capacity, Capacity)
  ///@}
#undef BELAY_SPELLING

  /// Gives the offset of a coordinate, in elements.
  template <typename CoordType>
  constexpr int64_t operator()(const CoordType& coord) const {
    return Crd2Idx(coord, Shape(), Stride());
  }

  /// Gives the number of modes. Indices pick modes of the top level.
  template <size_t... I>
  constexpr auto Rank() const {
    return Std::Int<std::tuple_size_v<decltype(belay::detail::te::AsTuple(belay::detail::te::Pick<I...>(Shape())))>>{};
  }
  /// Gives the product of the extents. Indices pick modes of the top level.
  template <size_t... I>
  constexpr auto Size() const {
    return belay::detail::te::Volume(belay::detail::te::Pick<I...>(Shape()));
  }
  /// Gives the most that one mode's extent and stride span.
  template <size_t... I>
  constexpr auto Capacity() const {
    using namespace belay::detail;
    return SpanOf(te::Pick<I...>(Shape()), te::Pick<I...>(Stride()));
  }

 private:
  std::tuple<T, U> parts_;
};

template <typename T>
inline constexpr bool IsLayoutV = false;
template <typename T, typename U, typename Info>
inline constexpr bool IsLayoutV<Layout<T, U, Info>> = true;

template <typename CoordType, typename... Parts>
constexpr int64_t Crd2Idx(const CoordType& coord, const Layout<Parts...>& layout) {
  return layout(coord);
}

/// Makes a layout from a shape and its strides. Without strides, the layout has no gaps.
template <typename T, typename U>
constexpr Layout<T, U> MakeLayout(const T& shape, const U& stride) {
  return {shape, stride};
}

template <typename T>
constexpr auto MakeLayout(const T& shape) {
  return Te::MakeLayout(shape, belay::detail::te::CompactStride(shape));
}

/// Makes a layout that also carries a pattern, such as NZLayoutPtn, and a trait.
template <typename LayoutPattern, typename TraitType, typename ShapeType, typename StrideType>
constexpr auto MakePatternLayout(const ShapeType& shape, const StrideType& stride) {
  return Layout<ShapeType, StrideType, Std::tuple<LayoutPattern, TraitType>>(shape, stride);
}

/// Gives a part of a tuple or of a layout. Each index goes down one level.
template <size_t... Is, typename... Modes>
constexpr auto Get(const Std::tuple<Modes...>& modes) {
  return belay::detail::te::Descend<Is...>(modes);
}

template <size_t... Is, typename... Parts>
constexpr auto Get(const Layout<Parts...>& layout) {
  using belay::detail::te::AsTuple;
  return Te::MakeLayout(AsTuple(layout.template Shape<Is...>()), AsTuple(layout.template Stride<Is...>()));
}

/// Gives the shape, or those modes of its top level that the indices pick.
template <size_t... Is, typename... Parts>
constexpr auto GetShape(const Layout<Parts...>& layout) {
  return belay::detail::te::Pick<Is...>(layout.Shape());
}

/// Gives the strides, or those modes of their top level that the indices pick.
template <size_t... Is, typename... Parts>
constexpr auto GetStride(const Layout<Parts...>& layout) {
  return belay::detail::te::Pick<Is...>(layout.Stride());
}

/// Gives the layout of the modes that the indices pick.
template <size_t... Is, typename... Parts>
constexpr auto Select(const Layout<Parts...>& layout) {
  using belay::detail::te::AsTuple;
  return Te::MakeLayout(AsTuple(GetShape<Is...>(layout)), AsTuple(GetStride<Is...>(layout)));
}

/// Gives the number of modes.
template <size_t... Is, typename... Parts>
constexpr auto Rank(const Layout<Parts...>& layout) {
  return layout.template Rank<Is...>();
}

/// Gives the product of the extents, of all modes or of those that the indices pick.
template <size_t... Is, typename... Parts>
constexpr auto Size(const Layout<Parts...>& layout) {
  return layout.template Size<Is...>();
}

/// Gives the most elements that one mode's extent and stride span.
template <size_t... Is, typename... Parts>
constexpr auto Capacity(const Layout<Parts...>& layout) {
  return layout.template Capacity<Is...>();
}

/// Names for the indices of a matrix's layout, which GetElement takes.
struct AttrInfo {
  struct Shape : std::integral_constant<size_t, 0> {};
  struct Stride : std::integral_constant<size_t, 1> {};
  struct Row : std::integral_constant<size_t, 0> {};
  struct Column : std::integral_constant<size_t, 1> {};
};

/// The extent or the stride of a matrix's rows or columns. A level of 0 is within a fractal, and 1 is across them.
template <typename ShapeOrStride, typename RowOrColumn, size_t... Level, typename... Parts>
constexpr auto GetElement(const Layout<Parts...>& layout) {
  return layout.template Get<ShapeOrStride::value, RowOrColumn::value, Level...>();
}

/// The number of rows of a matrix, with those that fill its last fractals.
template <typename... Parts>
constexpr uint32_t GetTotalRowShape(const Layout<Parts...>& layout) {
  return belay::detail::te::ValueOf(layout.template Size<0>());
}

/// The number of columns of a matrix, with those that fill its last fractals.
template <typename... Parts>
constexpr uint32_t GetTotalColumnShape(const Layout<Parts...>& layout) {
  return belay::detail::te::ValueOf(layout.template Size<1>());
}

/// Gives one more than the highest offset.
template <size_t... Is, typename... Parts>
constexpr int64_t Coshape(const Layout<Parts...>& layout) {
  return belay::detail::te::LastOffset(GetShape<Is...>(layout), GetStride<Is...>(layout)) + 1;
}

/// Gives one more than the highest offset, as Coshape does.
template <size_t... Is, typename... Parts>
constexpr int64_t Cosize(const Layout<Parts...>& layout) {
  return Coshape<Is...>(layout);
}

}  // namespace AscendC::Te
