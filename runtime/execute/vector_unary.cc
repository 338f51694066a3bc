#include "belay/isa/vector_unary.h"

#include "runtime/execute/plain_lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/vector_unary.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/elements-inl.h"
#include "runtime/execute/sleef-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

template <typename T>
void UnaryOfFloats(const VectorUnary& insn) {
  const auto map = [&](auto op) { Map<T>(insn.lanes, insn.saturation, op, insn.dst, insn.src); };
  const auto map_flushed = [&](auto op) { insn.flushes ? map(Flushing<T>(op)) : map(op); };
  switch (insn.op) {
    case UnaryOp::kNeg:
      return map([](auto x) { return hn::Xor(Splat(x, -0.0F), x); });
    case UnaryOp::kAbs:
      return map([](auto x) { return hn::AndNot(Splat(x, -0.0F), x); });
    case UnaryOp::kRelu:
      return map([](auto x) { return Rectify(x); });
    case UnaryOp::kExp:
      return map_flushed([](auto x) { return sleef::Exp(x); });
    case UnaryOp::kLn:
      return map_flushed([](auto x) { return sleef::Log(x); });
    case UnaryOp::kSqrt:
      return map_flushed([](auto x) { return hn::Sqrt(x); });
    case UnaryOp::kRsqrt:
      return map_flushed([](auto x) { return hn::Div(Splat(x, 1), hn::Sqrt(x)); });
    case UnaryOp::kReciprocal:
      return map_flushed([](auto x) { return hn::Div(Splat(x, 1), x); });
    case UnaryOp::kNot:
      return;
  }
}

void Unary(const VectorUnary& insn) {
  if (insn.op == UnaryOp::kNot && IsFloat(insn.type)) {
    ExecutePlainly(VectorUnary{insn.op, insn.type == DataType::kHalf ? DataType::kUint16 : DataType::kUint32, insn.dst,
                               insn.src, insn.lanes});
  } else if (!IsFloat(insn.type)) {
    ExecutePlainly(insn);
  } else {
    VisitType<float, Half>(insn.type, [&]<typename T>(T) { UnaryOfFloats<T>(insn); });
  }
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(Unary);
void Execute(const VectorUnary& insn) { HWY_DYNAMIC_DISPATCH(Unary)(insn); }

}  // namespace belay::detail
#endif
