#include "belay/isa/vector_rows.h"

#include <cstring>

#include "runtime/execute/lookahead.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/vector_rows.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/elements-inl.h"
#include "runtime/execute/extremes-inl.h"
#include "runtime/execute/sleef-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

using Tag = TagFor<float>;
using Floats = hn::Vec<Tag>;

constexpr size_t kRepeatLanes = kRepeatBytes / sizeof(float);

/// Calls `visit` with a compile-time copy of each flag.
template <bool... kFlags, class Visit, class... Rest>
void VisitFlags(Visit visit, bool first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    first ? visit.template operator()<kFlags..., true>() : visit.template operator()<kFlags..., false>();
  } else {
    if (first) {
      VisitFlags<kFlags..., true>(visit, rest...);
    } else {
      VisitFlags<kFlags..., false>(visit, rest...);
    }
  }
}

// Subtracting 0 and multiplying by 1 change nothing, so absent operands need no forms of their own.
template <bool kExponentiates, bool kDivides, bool kHasWeights>
void MapRow(const RowMap& insn, uint32_t row) {
  const Tag d;
  const Floats shift = hn::Set(d, insn.shift.is_present() ? *insn.shift.Row(row) : 0.0F);
  const Floats scale = hn::Set(d, insn.scale.is_present() ? *insn.scale.Row(row) : 1.0F);
  const float *src = insn.src.Row(row), *gamma = insn.gamma.As<float>(), *beta = insn.beta.As<float>();
  float* dst = insn.dst.Row(row);
  const auto compute = [&]<size_t kCount>(size_t first, float* to) HWY_ATTR __attribute__((always_inline)) {
    Floats x[kCount];
#pragma unroll
    for (size_t i = 0; i < kCount; ++i) x[i] = hn::Sub(hn::LoadU(d, src + first + i * hn::Lanes(d)), shift);
    if constexpr (kExponentiates) sleef::ExpOfEach(x);
#pragma unroll
    for (size_t i = 0; i < kCount; ++i) {
      const size_t at = first + i * hn::Lanes(d);
      x[i] = kDivides ? hn::Div(x[i], scale) : hn::Mul(x[i], scale);
      if constexpr (kHasWeights) x[i] = hn::Add(hn::Mul(x[i], hn::LoadU(d, gamma + at)), hn::LoadU(d, beta + at));
    }
#pragma unroll
    for (size_t i = 0; i < kCount; ++i) hn::StoreU(x[i], d, to + i * hn::Lanes(d));
  };
  constexpr size_t kAtOnce = 4;
  Lookahead& lookahead = Lookahead::OfThisThread();
  const size_t columns = insn.columns;
  size_t at = 0;
  for (; at + kAtOnce * hn::Lanes(d) <= columns; at += kAtOnce * hn::Lanes(d)) {
    if (at % kRepeatLanes == 0) lookahead.Advance();
    compute.template operator()<kAtOnce>(at, dst + at);
  }
  for (; at < columns; at += hn::Lanes(d)) {
    float last[kKernelLanes];
    compute.template operator()<1>(at, last);
    std::memcpy(dst + at, last, std::min(columns - at, hn::Lanes(d)) * sizeof(float));
  }
}

void MapRows(const RowMap& insn) {
  const auto map = [&]<bool... kFlags>() {
    for (uint32_t row = 0; row < insn.rows; ++row) MapRow<kFlags...>(insn, row);
  };
  VisitFlags(map, insn.exponentiates, insn.divides, insn.gamma.host != nullptr);
}

/// Four vectors at a time, which hides the latency of `combine`.
template <class Load, class Combine>
HWY_INLINE void FoldRow(float* dst, size_t columns, Load load, Combine combine) {
  const Tag d;
  const size_t lanes = hn::Lanes(d), whole = columns / kRepeatLanes * kRepeatLanes;
  Lookahead& lookahead = Lookahead::OfThisThread();
  for (size_t first = 0; first < kRepeatLanes; first += 4 * lanes) {
    Floats a = load(first), b = load(first + lanes), c = load(first + 2 * lanes), e = load(first + 3 * lanes);
    for (size_t at = kRepeatLanes + first; at < whole; at += kRepeatLanes) {
      if ((at & 3 * kRepeatLanes) == 0) lookahead.Advance();
      a = combine(load(at), a);
      b = combine(load(at + lanes), b);
      c = combine(load(at + 2 * lanes), c);
      e = combine(load(at + 3 * lanes), e);
    }
    const auto finish = [&](Floats total, size_t lane) {
      const size_t at = whole + lane;
      if (at < columns)
        total = hn::IfThenElse(hn::FirstN(d, std::min(columns - at, lanes)), combine(load(at), total), total);
      hn::StoreU(total, d, dst + lane);
    };
    finish(a, first);
    finish(b, first + lanes);
    finish(c, first + 2 * lanes);
    finish(e, first + 3 * lanes);
  }
}

/// The host's own maximum is a third of the work, and right unless it meets a NaN or ends at a zero.
template <class Load>
bool TryQuickMaximum(float* dst, size_t columns, Load load) {
  const Tag d;
  auto is_odd = hn::FirstN(d, 0);
  const auto load_and_note = [&](size_t at) {
    const Floats x = load(at);
    is_odd = hn::Or(is_odd, hn::IsNaN(x));
    return x;
  };
  FoldRow(dst, columns, load_and_note, [](Floats x, Floats y) { return hn::Max(x, y); });
  for (size_t at = 0; at < kRepeatLanes; at += hn::Lanes(d))
    is_odd = hn::Or(is_odd, hn::Eq(hn::LoadU(d, dst + at), hn::Zero(d)));
  return hn::AllFalse(d, is_odd);
}

void FoldRows(const RowFold& insn) {
  const Tag d;
  for (uint32_t row = 0; row < insn.rows; ++row) {
    const auto fold = [&](auto load, auto combine) { FoldRow(insn.dst.Row(row), insn.columns, load, combine); };
    const auto load = [d, src = insn.src.Row(row)](size_t at) { return hn::LoadU(d, src + at); };
    const auto add = [](Floats x, Floats y) { return hn::Add(x, y); };
    const auto load_square = [load, d, shift = insn.shift.is_present() ? *insn.shift.Row(row) : 0.0F](size_t at) {
      const Floats x = hn::Sub(load(at), hn::Set(d, shift));
      return hn::Mul(x, x);
    };
    if (insn.op == FoldOp::kSum) fold(load, add);
    if (insn.op == FoldOp::kSumOfSquares) fold(load_square, add);
    if (insn.op == FoldOp::kMax &&
        (insn.dst.Row(row) == insn.src.Row(row) || !TryQuickMaximum(insn.dst.Row(row), insn.columns, load)))
      fold(load, [](Floats x, Floats y) { return Maximum(x, y); });
    if (insn.op == FoldOp::kMin) fold(load, [](Floats x, Floats y) { return Minimum(x, y); });
  }
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(MapRows);
void Execute(const RowMap& insn) { HWY_DYNAMIC_DISPATCH(MapRows)(insn); }

HWY_EXPORT(FoldRows);
void Execute(const RowFold& insn) { HWY_DYNAMIC_DISPATCH(FoldRows)(insn); }

}  // namespace belay::detail
#endif
