#include "belay/isa/vector_unary.h"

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
  switch (insn.op) {
    case UnaryOp::kAbs:
      return map([](auto x) { return hn::AndNot(Splat(x, -0.0F), x); });
    case UnaryOp::kRelu:
      return map([](auto x) { return Rectify(x); });
    case UnaryOp::kExp:
      return map([](auto x) { return sleef::Exp(x); });
    case UnaryOp::kLn:
      return map([](auto x) { return sleef::Log(x); });
    case UnaryOp::kSqrt:
      return map([](auto x) { return hn::Sqrt(x); });
    case UnaryOp::kRsqrt:
      return map([](auto x) { return hn::Div(Splat(x, 1), hn::Sqrt(x)); });
    case UnaryOp::kReciprocal:
      return map([](auto x) { return hn::Div(Splat(x, 1), x); });
    case UnaryOp::kNot:
      return;
  }
}

void Unary(const VectorUnary& insn) {
  if (insn.op == UnaryOp::kNot) {
    Map<uint16_t>(insn.lanes, {}, [](auto x) { return hn::Not(x); }, insn.dst, insn.src);
  } else if (insn.type == DataType::kInt32) {
    Map<int32_t>(insn.lanes, {}, [](auto x) { return Rectify(x); }, insn.dst, insn.src);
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
