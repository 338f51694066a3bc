#include "belay/isa/vector_binary.h"

#include <algorithm>
#include <functional>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/vector_binary.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/elements-inl.h"
#include "runtime/execute/extremes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

/// Lifts exact arithmetic on int64_t to vectors, clamping each result. The mode is rare, so this goes lane by lane.
template <class Exact>
struct Clamped {
  template <class V>
  V operator()(V a, V b) const {
    using T = hn::TFromV<V>;
    const hn::DFromV<V> d;
    T lhs[kKernelLanes], rhs[kKernelLanes];
    hn::StoreU(a, d, lhs);
    hn::StoreU(b, d, rhs);
    for (size_t i = 0; i < hn::Lanes(d); ++i) {
      const int64_t exact = Exact()(int64_t{lhs[i]}, int64_t{rhs[i]});
      lhs[i] = static_cast<T>(std::clamp<int64_t>(exact, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
    }
    return hn::LoadU(d, lhs);
  }
};

/// Calls `map` with the function of two vectors that `op` stands for.
template <typename T, class MapWith>
void VisitBinaryOp(BinaryOp op, Saturation saturation, MapWith map) {
  const auto map_arithmetic = [&](auto plain, [[maybe_unused]] auto clamped) {
    if constexpr (std::is_integral_v<T>) {
      if (saturation.integers) return map(clamped);
    }
    map(plain);
  };
  switch (op) {
    case BinaryOp::kAdd:
      return map_arithmetic([](auto a, auto b) { return hn::Add(a, b); }, Clamped<std::plus<>>());
    case BinaryOp::kSub:
      return map_arithmetic([](auto a, auto b) { return hn::Sub(a, b); }, Clamped<std::minus<>>());
    case BinaryOp::kMul:
      return map_arithmetic([](auto a, auto b) { return hn::Mul(a, b); }, Clamped<std::multiplies<>>());
    case BinaryOp::kMax:
      return map([](auto a, auto b) { return Maximum(a, b); });
    case BinaryOp::kMin:
      return map([](auto a, auto b) { return Minimum(a, b); });
    case BinaryOp::kAddRelu:
      return map_arithmetic([](auto a, auto b) { return Rectify(hn::Add(a, b)); },
                            [](auto a, auto b) { return Rectify(Clamped<std::plus<>>()(a, b)); });
    case BinaryOp::kSubRelu:
      return map_arithmetic([](auto a, auto b) { return Rectify(hn::Sub(a, b)); },
                            [](auto a, auto b) { return Rectify(Clamped<std::minus<>>()(a, b)); });
    case BinaryOp::kDiv:
      if constexpr (!std::is_integral_v<T>) map([](auto a, auto b) { return hn::Div(a, b); });
      return;
    case BinaryOp::kAnd:
      if constexpr (std::is_same_v<T, int16_t>) map([](auto a, auto b) { return hn::And(a, b); });
      return;
    case BinaryOp::kOr:
      if constexpr (std::is_same_v<T, int16_t>) map([](auto a, auto b) { return hn::Or(a, b); });
      return;
  }
}

void Binary(const VectorBinary& insn) {
  const DataType type = insn.type == DataType::kUint16 ? DataType::kInt16 : insn.type;
  VisitType<float, Half, int32_t, int16_t>(type, [&]<typename T>(T) {
    VisitBinaryOp<T>(insn.op, insn.saturation,
                     [&](auto op) { Map<T>(insn.lanes, insn.saturation, op, insn.dst, insn.lhs, insn.rhs); });
  });
}

template <typename T>
void ArithmeticWithScalar(const VectorScalar& insn) {
  const auto map = [&](auto op) {
    const auto bound = [scalar = static_cast<Computed<T>>(insn.scalar.As<T>())](auto x) {
      return decltype(op)()(x, Splat(x, scalar));
    };
    Map<T>(insn.lanes, insn.saturation, bound, insn.dst, insn.src);
  };
  if (insn.op != ScalarOp::kLeakyRelu) {
    constexpr BinaryOp kSameOp[] = {BinaryOp::kAdd, BinaryOp::kMul, BinaryOp::kMax, BinaryOp::kMin};
    VisitBinaryOp<T>(kSameOp[static_cast<int>(insn.op)], insn.saturation, map);
  } else if constexpr (!std::is_integral_v<T>) {
    // The sign bit decides, so -0 is multiplied too.
    map([](auto x, auto slope) {
      const hn::DFromV<decltype(x)> d;
      const auto bits = hn::BitCast(hn::RebindToSigned<decltype(d)>(), x);
      return hn::IfThenElse(hn::RebindMask(d, hn::Lt(bits, Splat(bits, 0))), hn::Mul(x, slope), x);
    });
  }
}

template <typename T>
void ShiftByScalar(const VectorScalar& insn) {
  const int count = static_cast<int>(insn.scalar.As<T>());
  const auto map = [&](auto op) { Map<T>(insn.lanes, {}, op, insn.dst, insn.src); };
  // Two steps, because a shift by the full width is undefined in C++.
  const int first = count / 2, second = count - first;
  if (insn.op == ScalarOp::kShiftLeft) {
    map([=](auto x) {
      const auto sign = Splat(x, std::numeric_limits<T>::min());
      return hn::Or(hn::And(sign, x), hn::AndNot(sign, hn::ShiftLeftSame(hn::ShiftLeftSame(x, first), second)));
    });
  } else if (insn.op == ScalarOp::kShiftRightRounding && std::is_signed_v<T> && count > 0) {
    map([=](auto x) {
      const auto all_but_one = hn::ShiftRightSame(x, count - 1);
      return hn::Add(hn::ShiftRight<1>(all_but_one), hn::And(all_but_one, Splat(x, 1)));
    });
  } else {
    map([=](auto x) { return hn::ShiftRightSame(hn::ShiftRightSame(x, first), second); });
  }
}

void WithScalar(const VectorScalar& insn) {
  if (IsShift(insn.op)) {
    VisitType<int32_t, uint32_t, int16_t, uint16_t>(insn.type, [&]<typename T>(T) { ShiftByScalar<T>(insn); });
  } else {
    VisitType<float, Half, int32_t, int16_t>(insn.type, [&]<typename T>(T) { ArithmeticWithScalar<T>(insn); });
  }
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(Binary);
void Execute(const VectorBinary& insn) { HWY_DYNAMIC_DISPATCH(Binary)(insn); }

HWY_EXPORT(WithScalar);
void Execute(const VectorScalar& insn) { HWY_DYNAMIC_DISPATCH(WithScalar)(insn); }

}  // namespace belay::detail
#endif
