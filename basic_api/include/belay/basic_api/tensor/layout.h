// A layout maps coordinates to offsets. Shapes, strides and coordinates are tuples, and may nest.
#pragma once

#include "belay/basic_api/std/tuple.h"

namespace AscendC {

template <typename... Extents>
using Shape = Std::tuple<Extents...>;
template <typename... Steps>
using Stride = Std::tuple<Steps...>;
template <typename... Indices>
using Coord = Std::tuple<Indices...>;

/// Makes a shape from its extents.
template <typename... Extents>
constexpr Shape<Extents...> MakeShape(const Extents&... extents) {
  return {extents...};
}

/// Makes the strides of a layout, which count elements.
template <typename... Steps>
constexpr Stride<Steps...> MakeStride(const Steps&... steps) {
  return {steps...};
}

/// Makes a coordinate from its indices.
template <typename... Indices>
constexpr Coord<Indices...> MakeCoord(const Indices&... indices) {
  return {indices...};
}

}  // namespace AscendC

namespace belay::detail {

/// The product of all the extents in a shape.
template <typename Shape>
constexpr auto VolumeOf(const Shape& shape) {
  if constexpr (AscendC::Std::is_tuple_v<Shape>) {
    return std::apply([](const auto&... modes) { return (VolumeOf(modes) * ... * 1); }, shape);
  } else {
    return shape * 1;
  }
}

/// The elements that a layout takes: the most that any mode's extent and stride span.
template <size_t kMode = 0, typename Shape, typename Stride>
constexpr size_t SpanOf(const Shape& shape, const Stride& stride) {
  if constexpr (!AscendC::Std::is_tuple_v<Shape>) {
    return static_cast<size_t>(shape) * static_cast<size_t>(stride);
  } else if constexpr (kMode == std::tuple_size_v<Shape> || kMode == std::tuple_size_v<Stride>) {
    return 0;
  } else {
    const size_t own = SpanOf(std::get<kMode>(shape), std::get<kMode>(stride));
    const size_t later = SpanOf<kMode + 1>(shape, stride);
    return own > later ? own : later;
  }
}

template <size_t kMode = 0, typename Coord, typename Shape, typename Stride>
constexpr auto OffsetOf(const Coord& coord, const Shape& shape, const Stride& stride) {
  if constexpr (!AscendC::Std::is_tuple_v<Shape>) {
    return coord * stride;
  } else {
    const auto& extent = std::get<kMode>(shape);
    const auto& step = std::get<kMode>(stride);
    constexpr bool kIsLast = kMode + 1 == std::tuple_size_v<Shape>;
    if constexpr (AscendC::Std::is_tuple_v<Coord>) {
      const auto own = OffsetOf(std::get<kMode>(coord), extent, step);
      if constexpr (kIsLast) {
        return own;
      } else {
        return own + OffsetOf<kMode + 1>(coord, shape, stride);
      }
    } else if constexpr (kIsLast) {
      return OffsetOf(coord, extent, step);
    } else {
      // One number for several modes runs through the first of them fastest.
      return OffsetOf(coord % VolumeOf(extent), extent, step) +
             OffsetOf<kMode + 1>(coord / VolumeOf(extent), shape, stride);
    }
  }
}

/// The chosen modes of a tuple as a tuple, or with none chosen the tuple itself.
template <size_t... kModes, typename Tuple>
constexpr decltype(auto) SelectModes(const Tuple& tuple) {
  if constexpr (sizeof...(kModes) == 0) {
    return tuple;
  } else {
    return std::make_tuple(std::get<kModes>(tuple)...);
  }
}

}  // namespace belay::detail

namespace AscendC {

template <typename ShapeType, typename StrideType>
struct Layout {
  static_assert(Std::is_tuple_v<ShapeType> && Std::is_tuple_v<StrideType>, "a Layout's shape and stride are tuples");

  /// What GetSize returns, if every extent and stride is a Std::Int.
  static constexpr size_t size = belay::detail::SpanOf(ShapeType{}, StrideType{});

  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {}

  /// Gives the layout itself.
  constexpr Layout& layout() { return *this; }
  constexpr const Layout& layout() const { return *this; }
  /// Gives the number of elements that the layout spans, gaps included.
  constexpr uint32_t GetSize() const { return belay::detail::SpanOf(shape_, stride_); }

  /// Gives the shape or, with template arguments, those modes of it.
  template <size_t... modes>
  constexpr decltype(auto) GetShape() const {
    return belay::detail::SelectModes<modes...>(shape_);
  }

  /// Gives the strides or, with template arguments, those modes of them.
  template <size_t... modes>
  constexpr decltype(auto) GetStride() const {
    return belay::detail::SelectModes<modes...>(stride_);
  }

  /// Gives the offset of a coordinate, in elements.
  template <typename CoordType>
  constexpr auto operator()(const CoordType& coord) const {
    return belay::detail::OffsetOf(coord, shape_, stride_);
  }

 private:
  ShapeType shape_;
  StrideType stride_;
};

/// Makes a layout from a shape and its strides.
template <typename ShapeType, typename StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape, const StrideType& stride) {
  return {shape, stride};
}

template <typename T>
struct is_layout : Std::false_type {};
template <typename ShapeType, typename StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : Std::true_type {};
template <typename T>
inline constexpr bool is_layout_v = is_layout<T>::value;

/// Gives the offset of a coordinate, in elements.
template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
  return belay::detail::OffsetOf(coord, shape, stride);
}

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
  return layout(coord);
}

}  // namespace AscendC
