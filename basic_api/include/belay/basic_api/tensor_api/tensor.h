// A pointer and a layout, and the parts of one.
#pragma once

#include "belay/basic_api/tensor_api/patterns.h"
#include "belay/basic_api/tensor_api/pointer.h"

namespace belay::detail::te {

template <typename Shape, typename Stride, typename OldShape, typename OldStride, typename Info>
constexpr auto WithModes(const AscendC::Te::Layout<OldShape, OldStride, Info>& /*old*/, const Shape& shape,
                         const Stride& stride) {
  return AscendC::Te::Layout<Shape, Stride, Info>(shape, stride);
}

/// The part of `shape` from `coord` on, and at most `wanted`. A mode of blocks keeps whole blocks.
template <typename Shape, typename Coord, typename Wanted>
constexpr auto SlicedShape(const Shape& shape, const Coord& coord, const Wanted& wanted) {
  if constexpr (is_tuple_v<Coord>) {
    return EachMode<Shape>(
        [&](auto mode) { return SlicedShape(std::get<mode>(shape), std::get<mode>(coord), std::get<mode>(wanted)); });
  } else {
    const int64_t length = LeastOf(ValueOf(Volume(wanted)), ValueOf(Volume(shape)) - ValueOf(coord));
    if constexpr (is_tuple_v<Shape>) {
      return std::make_tuple(std::get<0>(shape), PiecesOf(length, std::get<0>(shape)));
    } else {
      return length;
    }
  }
}

/// Drops the modes that `Marks` has a 1 for, unless they are constants other than 1. `modes` is the shape or the
/// stride.
template <typename Shape, typename Marks, typename Modes>
constexpr auto Squeezed(const Modes& modes) {
  const auto parts = EachMode<Shape>([&](auto mode) {
    using Extent = std::tuple_element_t<mode, Shape>;
    using Mark = std::tuple_element_t<mode, Marks>;
    if constexpr (is_tuple_v<Mark>) {
      return std::make_tuple(Squeezed<Extent, Mark>(std::get<mode>(modes)));
    } else if constexpr (kIsConstant<Mark> && !is_tuple_v<Extent> &&
                         (!kIsConstant<Extent> || std::is_same_v<Extent, Int<1>>)) {
      return std::tuple<>();
    } else {
      return std::tuple<std::tuple_element_t<mode, Modes>>(std::get<mode>(modes));
    }
  });
  const auto kept = std::apply([](const auto&... each) { return std::tuple_cat(each...); }, parts);
  if constexpr (std::tuple_size_v<decltype(kept)> == 1) {
    return AsTuple(std::get<0>(kept));
  } else {
    return kept;
  }
}

}  // namespace belay::detail::te

namespace asc::te {

enum class cache_mode : uint8_t { normal = 0, disable = 4, last, persistent };

}  // namespace asc::te

namespace AscendC::Te {

enum class CacheMode : uint8_t {
  CACHE_MODE_NORMAL = 0,
  CACHE_MODE_DISABLE = 4,
  CACHE_MODE_LAST,
  CACHE_MODE_PERSISTENT
};

template <typename EngineType, typename LayoutType>
struct TensorAttribute {};

template <typename Attribute>
struct BaseTensor {};
template <typename Attribute>
struct GlobalTensor;
template <typename Attribute>
struct LocalTensor;

/// Makes a tensor from a pointer and a layout, or a shape and perhaps its strides.
template <typename Iterator, typename... Args>
constexpr auto MakeTensor(const Iterator& iter, const Args&... args) {
  if constexpr ((IsLayoutV<Args> && ...)) {
    using Attribute = TensorAttribute<ViewEngine<Iterator>, Args...>;
    using Place = typename Iterator::ptrPattern;
    constexpr bool kMayBeGlobal =
        std::is_same_v<Place, Location::GM> || std::is_same_v<Place, belay::detail::te::AnyLocation>;
    return std::conditional_t<kMayBeGlobal, GlobalTensor<Attribute>, LocalTensor<Attribute>>(iter, args...);
  } else {
    return Te::MakeTensor(iter, Te::MakeLayout(args...));
  }
}

template <typename EngineType, typename LayoutType>
struct BaseTensor<TensorAttribute<EngineType, LayoutType>> {
  using engineType = EngineType;
  using layoutType = LayoutType;
  using iterator = typename EngineType::iterator;
  using reference = typename EngineType::reference;
  using elementType = typename EngineType::elementType;
  using valueType = typename EngineType::valueType;
  static constexpr int rank = LayoutType::rank;

  constexpr BaseTensor() {}
  constexpr BaseTensor(const EngineType& engine, const LayoutType& layout) : engine_(engine), layout_(layout) {}

  /// These give the tensor itself, its engine, the pointer to its data, its layout, and what the layout's calls of the
  /// same names give.
  ///@{
  constexpr const BaseTensor& Tensor() const { return *this; }
  constexpr const EngineType& Engine() const { return engine_; }
  constexpr EngineType& Engine() { return engine_; }
  constexpr const iterator& Data() const { return engine_.Begin(); }
  constexpr iterator& Data() { return engine_.Begin(); }
  constexpr const LayoutType& Layout() const { return layout_; }
  constexpr decltype(auto) Shape() const { return layout_.Shape(); }
  constexpr decltype(auto) Stride() const { return layout_.Stride(); }
  constexpr auto Size() const { return layout_.Size(); }
  constexpr auto Capacity() const { return layout_.Capacity(); }
  ///@}

  // The same, as asc::te spells them.
  using engine_type = EngineType;
  using layout_type = LayoutType;
  using element_type = elementType;
  using value_type = valueType;
  using data_type = valueType;
  /// These are the members of the same names in capitals, as asc::te spells them.
  ///@{
  constexpr const BaseTensor& tensor() const { return *this; }
  constexpr const EngineType& engine() const { return engine_; }
  constexpr const iterator& data() const { return Data(); }
  constexpr const LayoutType& layout() const { return layout_; }
  constexpr decltype(auto) shape() const { return Shape(); }
  constexpr decltype(auto) stride() const { return Stride(); }
  constexpr auto size() const { return Size(); }
  constexpr auto capacity() const { return Capacity(); }
  template <typename CoordType, typename Info>
  constexpr auto slice(const CoordType& coord, const Info& info) const {
    return Slice(coord, info);
  }
  ///@}

  /// Gives an element, in global memory or UB.
  template <typename CoordType>
  constexpr reference operator[](const CoordType& coord) const {
    return Data()[layout_(coord)];
  }

  /// Gives the rest of the tensor, from a coordinate on.
  template <typename CoordType>
  constexpr auto operator()(const CoordType& coord) const {
    return Slice(coord, Shape());
  }
  template <typename First, typename Second, typename... More>
  constexpr auto operator()(const First& first, const Second& second, const More&... more) const {
    return (*this)(MakeCoord(first, second, more...));
  }

  /// Gives the part of the tensor that starts at `coord`. `info` is a shape or a layout. The slice ends where the
  /// tensor does, if that is sooner.
  template <typename CoordType, typename Info>
  constexpr auto Slice(const CoordType& coord, const Info& info) const {
    using namespace belay::detail::te;
    if constexpr (IsLayoutV<Info>) {
      return Slice(coord, info.Shape());
    } else {
      return View(Data() + layout_(coord), WithModes(layout_, SlicedShape(Shape(), coord, info), Stride()));
    }
  }

  /// Makes another tensor with this one's cache hint.
  template <typename OtherLayout>
  constexpr auto View(const iterator& start, const OtherLayout& layout) const {
    auto other = Te::MakeTensor(start, layout);
    other.Engine().SetCacheMode(engine_.GetCacheMode());
    return other;
  }

 private:
  EngineType engine_;
  LayoutType layout_;
};

template <typename Attribute>
struct GlobalTensor : BaseTensor<Attribute> {
  using BaseTensor<Attribute>::BaseTensor;
  /// These set and read a hint for the L2 cache, which changes no result.
  ///@{
  constexpr void SetL2CacheHint(CacheMode mode) { this->Engine().SetCacheMode(static_cast<uint8_t>(mode)); }
  constexpr void set_l2_cache_hint(asc::te::cache_mode mode) { SetL2CacheHint(static_cast<CacheMode>(mode)); }
  constexpr asc::te::cache_mode get_cache_mode() const {
    return static_cast<asc::te::cache_mode>(this->Engine().GetCacheMode());
  }
  ///@}
};

template <typename Attribute>
struct LocalTensor : BaseTensor<Attribute> {
  using BaseTensor<Attribute>::BaseTensor;
};

template <typename T, typename = void>
inline constexpr bool IsAttrTensorV = false;
template <typename T>
inline constexpr bool IsAttrTensorV<T, std::void_t<typename Std::remove_cvref_t<T>::engineType>> = true;

/// Gives the part of a tensor that starts at `coord`, and has the shape or the layout `info`. It ends where the tensor
/// does, if that is sooner.
template <typename Attribute, typename CoordType, typename Info>
constexpr auto Slice(const BaseTensor<Attribute>& tensor, const CoordType& coord, const Info& info) {
  return tensor.Slice(coord, info);
}

/// Drops modes of extent 1 from a layout or a tensor. `pattern` has `_1` for those, and `_` for the others.
template <typename T, typename Pattern>
constexpr auto Squeeze(const T& x, const Pattern& pattern) {
  using namespace belay::detail::te;
  if constexpr (IsLayoutV<T>) {
    using Extents = Std::remove_cvref_t<decltype(x.Shape())>;
    return WithModes(x, Squeezed<Extents, Pattern>(x.Shape()), Squeezed<Extents, Pattern>(x.Stride()));
  } else {
    return x.View(x.Data(), Squeeze(x.Layout(), pattern));
  }
}

template <size_t... SqueezeDims, typename T>
constexpr auto Squeeze(const T& x) {
  static_assert(sizeof...(SqueezeDims) != 0, "Squeeze needs the modes to drop");
  const auto mark = [](auto mode) {
    return std::conditional_t<((decltype(mode)::value == SqueezeDims) || ...), _1, Underscore>{};
  };
  return Squeeze(x, belay::detail::te::EachMode<Std::remove_cvref_t<decltype(x.Shape())>>(mark));
}

}  // namespace AscendC::Te
