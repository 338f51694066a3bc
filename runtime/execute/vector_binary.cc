#include "belay/isa/vector_binary.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/vector_binary.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

template <typename T>
void BinaryOf(const VectorBinary& insn) {
  const auto map = [&](auto op) { Map<T>(insn.lanes, op, insn.dst, insn.lhs, insn.rhs); };
  switch (insn.op) {
    case BinaryOp::kAdd:
      return map([](auto a, auto b) { return hn::Add(a, b); });
    case BinaryOp::kSub:
      return map([](auto a, auto b) { return hn::Sub(a, b); });
    case BinaryOp::kMul:
      return map([](auto a, auto b) { return hn::Mul(a, b); });
  }
}

void Binary(const VectorBinary& insn) {
  VisitType<int16_t, int32_t, Half, float>(insn.type, [&]<typename T>(T) { BinaryOf<T>(insn); });
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(Binary);
void Execute(const VectorBinary& insn) { HWY_DYNAMIC_DISPATCH(Binary)(insn); }

}  // namespace belay::detail
#endif
