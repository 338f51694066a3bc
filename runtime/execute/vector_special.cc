#include "belay/isa/vector_special.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/vector_special.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/elements-inl.h"
#include "runtime/execute/extremes-inl.h"
#include "runtime/execute/rounding-inl.h"
#include "runtime/execute/sleef-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

using sleef::Floats;

/// x / (1 + e^-t)
HWY_INLINE Floats Gate(Floats x, Floats t) { return hn::Div(x, hn::Add(Splat(x, 1), sleef::Exp(hn::Neg(t)))); }

/// The tanh approximation, written as a sigmoid.
HWY_INLINE Floats Gelu(Floats x) {
  const Floats cubic = hn::Add(x, hn::Mul(Splat(x, 0.044715), hn::Mul(x, hn::Mul(x, x))));
  return Gate(x, hn::Mul(cubic, Splat(x, 1.5957691216057308)));
}

/// The normal distribution is approximated by two pieces of a parabola.
HWY_INLINE Floats ParabolicGelu(Floats x) {
  const Floats limit = Splat(x, 1.769), half = Splat(x, 0.5);
  const Floats gap = hn::Sub(Minimum(hn::Abs(hn::Mul(x, Splat(x, 0.7071))), limit), limit);
  const Floats from_middle = hn::Add(hn::Mul(Splat(x, -0.1444), hn::Mul(gap, gap)), half);
  return hn::Mul(x, hn::Add(hn::CopySign(from_middle, x), half));
}

HWY_INLINE Floats TaylorExp(Floats x, int terms) {
  const Floats whole = RoundLanes(x, Rounding::kFloor);
  const Floats fraction = hn::IfThenElseZero(hn::IsFinite(x), hn::Sub(x, whole));
  Floats sum = Splat(x, 1);
  for (int n = terms; n > 0; --n) sum = hn::Add(Splat(x, 1), hn::Mul(sum, hn::Div(fraction, Splat(x, n))));
  return hn::Mul(sleef::Exp(whole), sum);
}

/// SLEEF squares the argument of asinh and acosh, which overflows. Far enough out, both are log(2|x|).
template <class Function>
HWY_INLINE Floats InverseHyperbolic(Floats x, Floats size, Function near) {
  const auto is_far = hn::Gt(size, Splat(x, 0x1p32F));
  if (hn::AllFalse(TagFor<float>(), is_far)) return near(x);
  const Floats far = hn::Add(sleef::Log(size), Splat(x, std::numbers::ln2));
  return hn::IfThenElse(is_far, hn::CopySign(far, x), near(x));
}

/// SLEEF has none. Reflection and the recurrence lead to where the asymptotic series is exact to a float.
double Digamma(double x) {
  if (x == 0) return -1 / x;
  if (x < 0) {
    const double fraction = x - std::round(x);
    return fraction == 0 ? NAN : Digamma(1 - x) - std::numbers::pi / std::tan(std::numbers::pi * fraction);
  }
  double sum = 0;
  while (x < 12) sum -= 1 / x++;
  const double t = 1 / (x * x);
  return sum + std::log(x) - 0.5 / x - t * (1.0 / 12 - t * (1.0 / 120 - t * (1.0 / 252 - t * (1.0 / 240 - t / 132))));
}

/// x = op(x, y) over `count` floats.
void Evaluate(SpecialOp op, float parameter, float* xs, const float* ys, size_t count) {
  const TagFor<float> d;
  const Floats p = hn::Set(d, parameter), one = hn::Set(d, 1);
  const auto unary = [&](auto function) {
    for (size_t i = 0; i < count; i += hn::Lanes(d)) hn::StoreU(function(hn::LoadU(d, xs + i)), d, xs + i);
  };
  const auto binary = [&](auto function) {
    for (size_t i = 0; i < count; i += hn::Lanes(d))
      hn::StoreU(function(hn::LoadU(d, xs + i), hn::LoadU(d, ys + i)), d, xs + i);
  };
  // clang-format off
  switch (op) {
    using enum SpecialOp;
    case kAcos: return unary(sleef::Acos<Floats>);
    case kAcosh: return unary([](Floats x) { return InverseHyperbolic(x, x, sleef::Acosh<Floats>); });
    case kAsin: return unary(sleef::Asin<Floats>);
    case kAsinh: return unary([](Floats x) { return InverseHyperbolic(x, hn::Abs(x), sleef::Asinh<Floats>); });
    case kAtan: return unary(sleef::Atan<Floats>);
    case kAtanh: return unary(sleef::Atanh<Floats>);
    case kCos: return unary(sleef::Cos<Floats>);
    case kCosh: return unary(sleef::Cosh<Floats>);
    case kSin: return unary(sleef::Sin<Floats>);
    case kSinh: return unary(sleef::Sinh<Floats>);
    case kTan: return unary(sleef::Tan<Floats>);
    case kTanh: return unary(sleef::Tanh<Floats>);
    case kErf: return unary(sleef::Erf<Floats>);
    case kErfc: return unary(sleef::Erfc<Floats>);
    case kLgamma: return unary(sleef::Lgamma<Floats>);
    case kDigamma: std::transform(xs, xs + count, xs, Digamma); return;
    case kLog: return unary(sleef::Log<Floats>);
    case kLog2: return unary(sleef::Log2<Floats>);
    case kLog10: return unary(sleef::Log10<Floats>);
    case kCeil: return unary([](Floats x) { return RoundLanes(x, Rounding::kCeil); });
    case kFloor: return unary([](Floats x) { return RoundLanes(x, Rounding::kFloor); });
    case kRound: return unary([](Floats x) { return RoundLanes(x, Rounding::kNearestEven); });
    case kTrunc: return unary([](Floats x) { return RoundLanes(x, Rounding::kTruncate); });
    case kFrac: return unary([](Floats x) { return hn::Sub(x, RoundLanes(x, Rounding::kTruncate)); });
    case kSign:
      return unary([=](Floats x) { return hn::IfThenElseZero(hn::Gt(hn::Abs(x), Splat(x, 0)), hn::CopySign(one, x)); });
    case kSigmoid: return unary([=](Floats x) { return Gate(one, x); });
    case kSilu: return unary([](Floats x) { return Gate(x, x); });
    case kGelu: return unary([](Floats x) { return Gelu(x); });
    case kFasterGelu: return unary([](Floats x) { return Gate(x, hn::Mul(x, Splat(x, 1.702))); });
    case kFasterGeluV2: return unary([](Floats x) { return ParabolicGelu(x); });
    case kExp: return unary([=](Floats x) { return parameter == 0 ? sleef::Exp(x) : TaylorExp(x, parameter); });
    case kSwish: return unary([=](Floats x) { return Gate(x, hn::Mul(x, p)); });
    case kClampMax: return unary([=](Floats x) { return Minimum(x, p); });
    case kClampMin: return unary([=](Floats x) { return Maximum(x, p); });
    case kFmod: return binary(sleef::Fmod<Floats, Floats>);
    case kPower: return binary(sleef::Pow<Floats, Floats>);
    case kReGlu: return binary([](Floats x, Floats y) { return hn::Mul(x, Rectify(y)); });
    case kGeGLU: return binary([](Floats x, Floats y) { return hn::Mul(x, Gelu(y)); });
    case kSwiGLU: return binary([=](Floats x, Floats y) { return hn::Mul(x, Gate(y, hn::Mul(y, p))); });
    case kAxpy: return binary([=](Floats x, Floats y) { return hn::Add(hn::Mul(x, p), y); });
    case kXor: return;
  }
  // clang-format on
}

template <typename T>
void SpecialLanes(std::byte* dst, const Sources& sources, size_t count, const void* context) {
  constexpr size_t kChunkLanes = 512;
  const auto& insn = *static_cast<const VectorSpecial*>(context);
  const TagFor<T> d;
  Computed<T> xs[kChunkLanes], ys[kChunkLanes];
  for (size_t done = 0; done < count; done += kChunkLanes) {
    const size_t chunk = std::min(count - done, kChunkLanes);
    const auto load = [&](Computed<T>* to, const OperandOrScalar& source, const std::byte* from) {
      if (source.is_scalar) {
        std::fill_n(to, chunk, source.scalar.As<T>());
        return;
      }
      for (size_t i = 0; i < chunk; i += hn::Lanes(d)) hn::StoreU(LoadElements<T>(d, from, done + i), d, to + i);
    };
    load(xs, insn.x, sources[0]);
    if (TakesY(insn.op)) load(ys, insn.y, sources[1]);
    if constexpr (std::is_integral_v<T>) {
      std::transform(xs, xs + chunk, ys, xs, IntegerPower);
    } else {
      Evaluate(insn.op, insn.parameter, xs, ys, chunk);
    }
    for (size_t i = 0; i < chunk; i += hn::Lanes(d)) StoreElements<T>(d, hn::LoadU(d, xs + i), dst, done + i);
  }
}

void Special(const VectorSpecial& insn) {
  if (insn.op == SpecialOp::kXor) {
    return Map<uint16_t>(
        insn.lanes, {}, [](auto x, auto y) { return hn::Xor(x, y); }, insn.dst, insn.x.vector, insn.y.vector);
  }
  // dst takes the place of a source that is not in memory, and is never read there.
  const Operand& x = insn.x.is_scalar ? insn.dst : insn.x.vector;
  const Operand& y = insn.y.is_scalar || !TakesY(insn.op) ? insn.dst : insn.y.vector;
  VisitType<float, Half, BFloat16, int32_t>(insn.type, [&]<typename T>(T) {
    MapLanes(insn.lanes, insn.dst, insn.type, insn.saturation.floats, {{x, kBitsOf<T>}, {y, kBitsOf<T>}},
             &SpecialLanes<T>, &insn);
  });
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(Special);
void Execute(const VectorSpecial& insn) { HWY_DYNAMIC_DISPATCH(Special)(insn); }

}  // namespace belay::detail
#endif
