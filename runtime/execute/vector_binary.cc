#include "belay/isa/vector_binary.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <limits>

#include "runtime/execute/plain_lanes.h"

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

/// Whether VisitBinaryOp has the operation, which then has a SIMD loop for integers as well as floats.
constexpr bool IsCommon(BinaryOp op) {
  return IsAmong(op, BinaryOp::kAdd, BinaryOp::kSub, BinaryOp::kMul, BinaryOp::kMax, BinaryOp::kMin, BinaryOp::kAddRelu,
                 BinaryOp::kSubRelu);
}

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
    case BinaryOp::kAnd:
    case BinaryOp::kOr:
    case BinaryOp::kXor:
    case BinaryOp::kAbsSub:
    case BinaryOp::kPrelu:
    case BinaryOp::kShiftLeft:
    case BinaryOp::kShiftRight:
      return;  // IsCommon keeps these away.
  }
}

template <typename T>
void BinaryOfFloats(const VectorBinary& insn) {
  const auto map = [&](auto op) { Map<T>(insn.lanes, insn.saturation, op, insn.dst, insn.lhs, insn.rhs); };
  const auto divide = [](auto a, auto b) { return hn::Div(a, b); };
  if (insn.op == BinaryOp::kDiv) return insn.flushes ? map(Flushing<T>(divide)) : map(divide);
  if (insn.op == BinaryOp::kAbsSub)
    return map([](auto a, auto b) { return hn::AndNot(Splat(a, -0.0F), hn::Sub(a, b)); });
  map([](auto a, auto b) { return hn::IfThenElse(hn::Ge(a, Splat(a, 0)), a, hn::Mul(a, b)); });
}

void Binary(const VectorBinary& insn) {
  if (IsCommon(insn.op) && (kArithmeticTypes | kFloatTypes).Contains(insn.type)) {
    VisitType<float, Half, int32_t, int16_t, BFloat16>(insn.type, [&]<typename T>(T) {
      VisitBinaryOp<T>(insn.op, insn.saturation,
                       [&](auto op) { Map<T>(insn.lanes, insn.saturation, op, insn.dst, insn.lhs, insn.rhs); });
    });
  } else if (IsFloat(insn.type)) {
    VisitType<float, Half>(insn.type, [&]<typename T>(T) { BinaryOfFloats<T>(insn); });
  } else {
    ExecutePlainly(insn);
  }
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
    VisitBinaryOp<T>(BinaryOpOf(insn.op), insn.saturation, map);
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
  const int count = static_cast<int>(std::min<uint32_t>(insn.scalar.As<T>(), kBitsOf<T>));
  const auto map = [&](auto op) { Map<T>(insn.lanes, {}, op, insn.dst, insn.src); };
  // Two steps, because a shift by the full width is undefined in C++.
  const int first = count / 2, second = count - first;
  if (insn.op == ScalarOp::kShiftLeft) {
    map([=](auto x) { return hn::ShiftLeftSame(hn::ShiftLeftSame(x, first), second); });
  } else if (insn.op == ScalarOp::kShiftRightRounding && std::is_signed_v<T> && count > 0) {
    map([=](auto x) {
      const auto all_but_one = hn::ShiftRightSame(x, count - 1);
      return hn::Add(hn::ShiftRight<1>(all_but_one), hn::And(all_but_one, Splat(x, 1)));
    });
  } else {
    map([=](auto x) { return hn::ShiftRightSame(hn::ShiftRightSame(x, first), second); });
  }
}

/// For the rarer types and operations: the other operand is one block of the scalar.
void WithBlockOfScalar(const VectorScalar& insn) {
  const size_t bytes = BitsOf(insn.type) / 8;
  RepeatBuffer block;
  for (size_t at = 0; at < kBlockBytes; at += bytes) std::memcpy(block.bytes + at, &insn.scalar.bits, bytes);
  const Operand scalar = {{block.bytes}, 0, 0};
  Binary({BinaryOpOf(insn.op), insn.type, insn.dst, insn.scalar_is_first ? scalar : insn.src,
          insn.scalar_is_first ? insn.src : scalar, insn.lanes, insn.saturation, true});
}

/// The common operations and types have a loop that keeps the scalar in a register.
bool HasLoopOfItsOwn(ScalarOp op, DataType type) {
  switch (op) {
    case ScalarOp::kAdd:
    case ScalarOp::kMul:
    case ScalarOp::kMax:
    case ScalarOp::kMin:
      return kArithmeticTypes.Contains(type);
    case ScalarOp::kLeakyRelu:
      return kHalfAndFloat.Contains(type);
    case ScalarOp::kShiftLeft:
    case ScalarOp::kShiftRight:
    case ScalarOp::kShiftRightRounding:
      return kWordTypes.Contains(type);
    case ScalarOp::kSub:
    case ScalarOp::kDiv:
    case ScalarOp::kAnd:
    case ScalarOp::kOr:
      return false;
  }
  __builtin_unreachable();
}

void WithScalar(const VectorScalar& insn) {
  const bool empties = insn.op == ScalarOp::kShiftLeft && insn.scalar.bits > BitsOf(insn.type);
  if (empties || !HasLoopOfItsOwn(insn.op, insn.type)) return WithBlockOfScalar(insn);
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

void Execute(const VectorScalarLoad& insn) { std::memcpy(&insn.result->bits, insn.src.host, insn.bytes); }

HWY_EXPORT(WithScalar);
void Execute(const VectorScalar& insn) { HWY_DYNAMIC_DISPATCH(WithScalar)(insn); }

}  // namespace belay::detail
#endif
