#include "belay/isa/vector_fill.h"

#include "runtime/execute/transpose_tile.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/vector_fill.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

template <typename Bits>
void FillConstant(const VectorFill& insn) {
  Map<Bits>(insn.lanes, {}, [value = insn.value.As<Bits>()] { return hn::Set(TagFor<Bits>(), value); }, insn.dst);
}

template <typename T>
void FillAscending(const VectorFill& insn) {
  using Lane = Computed<T>;
  const TagFor<T> d;
  const auto first = hn::Set(d, static_cast<Lane>(insn.value.As<T>()));
  const auto steps = hn::Iota(d, 0);
  RepeatBuffer values;
  for (uint32_t repeat = 0; repeat < insn.lanes.repeats; ++repeat) {
    for (size_t i = 0; i < insn.lanes.per_repeat; i += hn::Lanes(d)) {
      const auto position = hn::Add(steps, hn::Set(d, static_cast<Lane>(repeat * insn.lanes.per_repeat + i)));
      StoreElements<T>(d, hn::Add(first, position), values.bytes, i);
    }
    StoreRepeat({insn.dst, kBitsOf<T>}, repeat, insn.lanes.MaskOf(repeat), values.bytes);
  }
}

void Fill(const VectorFill& insn) {
  if (insn.pattern == FillPattern::kAscending) {
    VisitType<float, Half, int32_t, int16_t, int8_t, int64_t>(insn.type,
                                                              [&]<typename T>(T) { FillAscending<T>(insn); });
  } else {
    VisitWidth(BitsOf(insn.type), [&]<typename Bits>(Bits) { FillConstant<Bits>(insn); });
  }
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(Fill);
void Execute(const VectorFill& insn) { HWY_DYNAMIC_DISPATCH(Fill)(insn); }

}  // namespace belay::detail
#endif
