#include "belay/isa/vector_multiply_add.h"

#include "belay/numeric/rounding.h"

#include "runtime/execute/plain_lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/vector_multiply_add.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

/// The product as the adder receives it.
template <typename Dst, class D>
HWY_INLINE hn::Vec<D> RoundedProduct(D d, hn::Vec<D> a, hn::Vec<D> b, [[maybe_unused]] bool saturates) {
  if constexpr (!std::is_same_v<Dst, float>) {
    uint16_t narrow[kKernelLanes];
    StoreElements<Dst>(d, hn::Mul(a, b), reinterpret_cast<std::byte*>(narrow), 0);
    if (saturates) [[unlikely]] {
      for (size_t i = 0; i < hn::Lanes(d); ++i) narrow[i] = SaturateBits(narrow[i], kDataTypeOf<Dst>);
    }
    return LoadElements<Dst>(d, reinterpret_cast<const std::byte*>(narrow), 0);
  } else {
    return hn::Mul(a, b);
  }
}

/// The sources are the old dst, lhs and, unless the op takes a scalar, rhs.
template <typename Dst, typename Src, MultiplyAddOp kOp>
void MultiplyAddLanes(std::byte* dst, const Sources& sources, size_t count, const void* context) {
  const auto& insn = *static_cast<const VectorMultiplyAdd*>(context);
  const TagFor<float> d;
  const Sources from = sources;
  const bool saturates = insn.saturation.floats;
  auto rhs = hn::Set(d, static_cast<float>(insn.scalar.As<Src>()));
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto old = LoadElements<Dst>(d, from[0], i);
    const auto lhs = LoadElements<Src>(d, from[1], i);
    if constexpr (kOp != MultiplyAddOp::kAddScaled) rhs = LoadElements<Src>(d, from[2], i);
    constexpr bool kScalesDst = kOp == MultiplyAddOp::kScaleDst || kOp == MultiplyAddOp::kScaleDstRelu;
    const auto sum = hn::Add(RoundedProduct<Dst>(d, lhs, kScalesDst ? old : rhs, saturates), kScalesDst ? rhs : old);
    StoreElements<Dst>(d, kOp == MultiplyAddOp::kScaleDstRelu ? Rectify(sum) : sum, dst, i);
  }
}

template <typename Dst, typename Src>
void MultiplyAddOf(const VectorMultiplyAdd& insn) {
  using enum MultiplyAddOp;
  constexpr DenseKernel kKernels[] = {&MultiplyAddLanes<Dst, Src, kAddProduct>, &MultiplyAddLanes<Dst, Src, kAddScaled>,
                                      &MultiplyAddLanes<Dst, Src, kScaleDst>,
                                      &MultiplyAddLanes<Dst, Src, kScaleDstRelu>};
  const Operand& rhs = insn.op == kAddScaled ? insn.lhs : insn.rhs;
  MapLanes(insn.lanes, insn.dst, insn.dst_type, insn.saturation.floats,
           {{insn.dst, kBitsOf<Dst>}, {insn.lhs, kBitsOf<Src>}, {rhs, kBitsOf<Src>}},
           kKernels[static_cast<int>(insn.op)], &insn);
}

void MultiplyAdd(const VectorMultiplyAdd& insn) {
  if (IsInteger(insn.dst_type)) return ExecutePlainly(insn);
  if (insn.dst_type == DataType::kBFloat16) return MultiplyAddOf<BFloat16, BFloat16>(insn);
  if (insn.dst_type == DataType::kHalf) return MultiplyAddOf<Half, Half>(insn);
  VisitType<float, Half>(insn.src_type, [&]<typename Src>(Src) { MultiplyAddOf<float, Src>(insn); });
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(MultiplyAdd);
void Execute(const VectorMultiplyAdd& insn) { HWY_DYNAMIC_DISPATCH(MultiplyAdd)(insn); }

}  // namespace belay::detail
#endif
