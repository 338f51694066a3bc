// Extents that may be known at compile time, and tuples of them. Arithmetic on two constants gives a constant.
#pragma once

#include "belay/basic_api/tensor/layout.h"
#include "belay/isa/instruction.h"
#include "belay/language/builtins.h"

namespace AscendC::Std {

/// Stands for a template argument that is left out.
struct ignore_t {};

}  // namespace AscendC::Std

namespace AscendC::Te {

using AscendC::Coord, AscendC::MakeCoord, AscendC::MakeShape, AscendC::MakeStride, AscendC::Shape, AscendC::Stride;

template <typename... Extents>
using Tile = Std::tuple<Extents...>;

/// Makes a tile from its extents.
template <typename... Extents>
constexpr Tile<Extents...> MakeTile(const Extents&... extents) {
  return {extents...};
}

// NOLINTBEGIN(bugprone-reserved-identifier)
#define BELAY_CONSTANT(value) using _##value = Std::Int<value>
BELAY_CONSTANT(0);
BELAY_CONSTANT(1);
BELAY_CONSTANT(2);
BELAY_CONSTANT(3);
BELAY_CONSTANT(4);
BELAY_CONSTANT(5);
BELAY_CONSTANT(6);
BELAY_CONSTANT(7);
BELAY_CONSTANT(8);
BELAY_CONSTANT(9);
BELAY_CONSTANT(10);
BELAY_CONSTANT(16);
BELAY_CONSTANT(24);
BELAY_CONSTANT(32);
BELAY_CONSTANT(64);
BELAY_CONSTANT(128);
BELAY_CONSTANT(256);
BELAY_CONSTANT(512);
BELAY_CONSTANT(1024);
BELAY_CONSTANT(2048);
BELAY_CONSTANT(4096);
#undef BELAY_CONSTANT

/// In a pattern for Squeeze, keeps a mode.
inline constexpr struct Underscore {
} _;
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace AscendC::Te

namespace belay::detail::te {

using AscendC::Std::Int, AscendC::Std::is_tuple_v;

template <typename T, typename = void>
inline constexpr bool kIsConstant = false;
template <typename T>
inline constexpr bool kIsConstant<T, std::enable_if_t<std::is_empty_v<T> && std::is_integral_v<decltype(T::value)>>> =
    true;

template <typename T>
constexpr auto ValueOf(const T& number) {
  if constexpr (kIsConstant<T>) {
    return static_cast<int64_t>(T::value);
  } else {
    return static_cast<int64_t>(number);
  }
}

/// Applies a function of two int64_t. Other results are int64_t, since offsets in global memory pass 32 bits.
template <int64_t (*kFunction)(int64_t, int64_t), typename A, typename B>
constexpr auto Lifted(const A& a, const B& b) {
  if constexpr (kIsConstant<A> && kIsConstant<B>) {
    return Int<kFunction(A::value, B::value)>{};
  } else {
    return kFunction(ValueOf(a), ValueOf(b));
  }
}

constexpr int64_t ProductOf(int64_t a, int64_t b) { return a * b; }
constexpr int64_t LeastOf(int64_t a, int64_t b) { return a < b ? a : b; }

template <typename A, typename B>
constexpr auto Times(const A& a, const B& b) {
  return Lifted<ProductOf>(a, b);
}

template <typename A, typename B>
constexpr auto PiecesOf(const A& length, const B& piece) {
  return Lifted<CeilDivide<int64_t>>(length, piece);
}

template <typename A, typename B>
constexpr auto RoundedUp(const A& length, const B& piece) {
  return Lifted<RoundUpTo<int64_t>>(length, piece);
}

template <size_t kFirst = 0, typename T>
constexpr auto Volume(const T& shape) {
  if constexpr (!is_tuple_v<T>) {
    return shape;
  } else if constexpr (kFirst == std::tuple_size_v<T>) {
    return Int<1>{};
  } else {
    return Times(Volume(std::get<kFirst>(shape)), Volume<kFirst + 1>(shape));
  }
}

/// A tuple of `function(index)` for each mode of `Tuple`, where the index is a constant.
template <typename Tuple, typename Function, size_t... kModes>
constexpr auto EachMode(Function function, std::index_sequence<kModes...>) {
  return std::make_tuple(function(Int<kModes>{})...);
}

template <typename Tuple, typename Function>
constexpr auto EachMode(Function function) {
  return EachMode<Tuple>(function, std::make_index_sequence<std::tuple_size_v<Tuple>>());
}

/// Goes down one level for each index.
template <size_t... kPath, typename T>
constexpr decltype(auto) Descend(T& nested);

template <size_t kFirst, size_t... kRest, typename T>
constexpr decltype(auto) DescendFrom(T& nested) {
  return Descend<kRest...>(std::get<kFirst>(nested));
}

template <size_t... kPath, typename T>
constexpr decltype(auto) Descend(T& nested) {
  if constexpr (sizeof...(kPath) == 0) {
    return (nested);
  } else {
    return DescendFrom<kPath...>(nested);
  }
}

/// Picks modes of the top level: all for no index, the mode itself for one, and a tuple for several.
template <size_t... kModes, typename T>
constexpr auto Pick(const T& modes) {
  if constexpr (sizeof...(kModes) <= 1) {
    return Descend<kModes...>(modes);
  } else {
    return std::make_tuple(std::get<kModes>(modes)...);
  }
}

template <typename T>
constexpr auto AsTuple(const T& mode) {
  if constexpr (is_tuple_v<T>) {
    return mode;
  } else {
    return std::make_tuple(mode);
  }
}

template <typename T>
inline constexpr size_t kDepthOf = 0;
template <typename... Modes>
inline constexpr size_t kDepthOf<std::tuple<Modes...>> = [] {
  size_t deepest = 0;
  for (const size_t depth : {size_t{0}, kDepthOf<Modes>...}) deepest = depth > deepest ? depth : deepest;
  return 1 + deepest;
}();

}  // namespace belay::detail::te
