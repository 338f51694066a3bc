// Register arithmetic on floats and complex numbers, and the conversions that kernels use most.
#include <cmath>

#include "runtime/execute/register_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/register_floats.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/elements-inl.h"
#include "runtime/execute/extremes-inl.h"
#include "runtime/execute/register_lanes-inl.h"
#include "runtime/execute/rounding-inl.h"
#include "runtime/execute/sleef-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

using Floats = hn::Vec<TagFor<float>>;

/// Calls `body(i)` for the first lane of each host vector.
template <size_t kLanes, class Body>
HWY_INLINE void ForEachVector(Body body) {
#pragma clang loop unroll_count(8)
  for (size_t i = 0; i < kLanes; i += hn::Lanes(TagFor<float>())) body(i);
}

template <typename T>
HWY_INLINE Floats LoadFloats(const void* operand, size_t index) {
  return LoadElements<T>(TagFor<float>(), static_cast<const std::byte*>(operand), index);
}

template <typename T>
HWY_INLINE void StoreFloats(Floats values, void* operand, size_t index) {
  StoreElements<T>(TagFor<float>(), values, static_cast<std::byte*>(operand), index);
}

/// Turns what would be a subnormal T into zero of the same sign.
template <typename T>
HWY_INLINE Floats Flush(Floats x) {
  constexpr float kLeastNormal = std::is_same_v<T, Half> ? 0x1p-14F : 0x1p-126F;
  return hn::IfThenElse(hn::Lt(hn::Abs(x), Splat(x, kLeastNormal)), hn::And(x, Splat(x, -0.0F)), x);
}

enum class Variant : uint8_t { kPlain, kScalar, kFlushed };

/// The kernel for dst = Op()(a), Op()(a, b) or Op()(a, b, dst), computed in float.
template <typename T, class Op, Variant kVariant>
void FloatKernel(belay_reg_form /*form*/, void* dst, const void* a, const void* b, const belay_mask* /*mask*/) {
  const auto finish = [](Floats x) { return kVariant == Variant::kFlushed ? Flush<T>(x) : x; };
  const Floats scalar = hn::Set(TagFor<float>(), kVariant == Variant::kScalar ? static_cast<float>(*LanesOf<T>(b)) : 0);
  ForEachVector<kLanesOf<T>>([&](size_t i) HWY_ATTR {
    const Floats x = finish(LoadFloats<T>(a, i));
    if constexpr (std::is_invocable_v<Op, Floats>) {
      StoreFloats<T>(finish(Op()(x)), dst, i);
    } else {
      const Floats y = kVariant == Variant::kScalar ? scalar : finish(LoadFloats<T>(b, i));
      if constexpr (std::is_invocable_v<Op, Floats, Floats>) {
        StoreFloats<T>(finish(Op()(x, y)), dst, i);
      } else {
        StoreFloats<T>(Op()(x, y, LoadFloats<T>(dst, i)), dst, i);
      }
    }
  });
}

/// a * b + c, such that storing it as T rounds only once.
template <typename T>
HWY_INLINE Floats FusedMulAdd(Floats a, Floats b, Floats c) {
  const TagFor<float> d;
  if constexpr (!std::is_same_v<T, float>) {
    // The product is exact. The sum is rounded to odd, which keeps in its last bit what the next rounding needs.
    const hn::RebindToSigned<decltype(d)> di;
    const Floats product = hn::Mul(a, b), sum = hn::Add(product, c), c_part = hn::Sub(sum, product);
    const Floats error = hn::Add(hn::Sub(product, hn::Sub(sum, c_part)), hn::Sub(c, c_part));
    const auto inwards = hn::BroadcastSignBit(hn::BitCast(di, hn::Xor(error, sum)));
    const auto odd = hn::Or(hn::Add(hn::BitCast(di, sum), inwards), hn::Set(di, 1));
    return hn::IfThenElse(hn::Gt(hn::Abs(error), hn::Zero(d)), hn::BitCast(d, odd), sum);
  } else if constexpr (HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128) {
    float lanes[kKernelLanes];
    for (size_t i = 0; i < hn::Lanes(d); ++i)
      lanes[i] = std::fma(hn::ExtractLane(a, i), hn::ExtractLane(b, i), hn::ExtractLane(c, i));
    return hn::LoadU(d, lanes);
  } else {
    return hn::MulAdd(a, b, c);
  }
}

template <typename T>
void RoundKernel(belay_reg_form form, void* dst, const void* a, const void* /*b*/, const belay_mask* /*mask*/) {
  for (size_t i = 0; i < kLanesOf<T>; i += hn::Lanes(TagFor<float>()))
    StoreFloats<T>(RoundLanes(LoadFloats<T>(a, i), static_cast<Rounding>(form.option)), dst, i);
}

template <typename T>
void AddKernelsOfFloat(RegisterKernels& kernels) {
  constexpr DataType kType = kDataTypeOf<T>;
  const auto add = [&]<class Op>(uint8_t op, Op) { kernels.Add(op, kType, FloatKernel<T, Op, Variant::kPlain>); };
  const auto with_scalar = [&]<class Op>(uint8_t op, Op meaning) {
    add(op, meaning);
    kernels.Add(op, kType, FloatKernel<T, Op, Variant::kScalar>, BELAY_REG_SCALAR);
  };
  with_scalar(BELAY_REG_ADD, [](Floats a, Floats b) { return hn::Add(a, b); });
  add(BELAY_REG_SUB, [](Floats a, Floats b) { return hn::Sub(a, b); });
  with_scalar(BELAY_REG_MUL, [](Floats a, Floats b) { return hn::Mul(a, b); });
  with_scalar(BELAY_REG_MUL_ADD_DST, [](Floats a, Floats b, Floats dst) { return FusedMulAdd<T>(a, b, dst); });
  add(BELAY_REG_MUL_DST_ADD, [](Floats a, Floats b, Floats dst) { return FusedMulAdd<T>(dst, a, b); });
  with_scalar(BELAY_REG_MAX, [](Floats a, Floats b) { return Maximum(a, b); });
  with_scalar(BELAY_REG_MIN, [](Floats a, Floats b) { return Minimum(a, b); });
  kernels.Add(BELAY_REG_ROUND, kType, RoundKernel<T>);
  if constexpr (!std::is_same_v<T, BFloat16>) {
    add(BELAY_REG_NEG, [](Floats a) { return hn::Xor(a, Splat(a, -0.0F)); });
    add(BELAY_REG_ABS, [](Floats a) { return hn::AndNot(Splat(a, -0.0F), a); });
    add(BELAY_REG_ABS_SUB, [](Floats a, Floats b) { return hn::AndNot(Splat(a, -0.0F), hn::Sub(a, b)); });
    add(BELAY_REG_RELU, [](Floats a) { return Rectify(a); });
    with_scalar(BELAY_REG_PRELU,
                [](Floats a, Floats b) { return hn::IfThenElse(hn::Gt(a, Splat(a, 0)), a, hn::Mul(a, b)); });

    const auto iterative = [&]<class Op>(uint8_t op, Op) {
      kernels.Add(op, kType, FloatKernel<T, Op, Variant::kFlushed>);
      kernels.Add(op, kType, FloatKernel<T, Op, Variant::kPlain>, BELAY_REG_SUBNORMALS);
    };
    iterative(BELAY_REG_DIV, [](Floats a, Floats b) { return hn::Div(a, b); });
    iterative(BELAY_REG_SQRT, [](Floats a) { return hn::Sqrt(a); });
    iterative(BELAY_REG_EXP, [](Floats a) { return sleef::Exp(a); });
    iterative(BELAY_REG_LN, [](Floats a) { return sleef::Log(a); });
    iterative(BELAY_REG_LOG2, [](Floats a) { return sleef::Log2(a); });
    iterative(BELAY_REG_LOG10, [](Floats a) { return sleef::Log10(a); });
  }
  if constexpr (std::is_same_v<T, float>)
    add(BELAY_REG_EXP_SUB, [](Floats a, Floats b) { return Flush<float>(sleef::Exp(hn::Sub(a, b))); });
}

/// Computed in double, and rounded once.
template <typename Part>
struct ComplexOf {
  static HWY_INLINE ComplexOf From(double real, double imag) {
    return {static_cast<Part>(static_cast<float>(real)), static_cast<Part>(static_cast<float>(imag))};
  }
  HWY_INLINE double real() const { return static_cast<float>(real_part); }
  HWY_INLINE double imag() const { return static_cast<float>(imag_part); }
  HWY_INLINE double norm() const { return real() * real() + imag() * imag(); }

  Part real_part, imag_part;
};

template <typename Part>
void ModulusKernel(belay_reg_form /*form*/, void* dst, const void* a, const void* /*b*/, const belay_mask* /*mask*/) {
  std::memset(dst, 0, BELAY_REG_BYTES);
  FillLanes<Part, kLanesOf<Part> / 2>(
      dst, [=](size_t i) { return static_cast<float>(std::sqrt(LanesOf<ComplexOf<Part>>(a)[i].norm())); });
}

template <typename Part>
void AddKernelsOfComplex(RegisterKernels& kernels, DataType type) {
  using C = ComplexOf<Part>;
  const auto add = [&](uint8_t op, auto meaning) { AddLaneKernel<C, true>(kernels, op, meaning, type); };
  add(BELAY_REG_ADD, [](C a, C b) { return C::From(a.real() + b.real(), a.imag() + b.imag()); });
  add(BELAY_REG_SUB, [](C a, C b) { return C::From(a.real() - b.real(), a.imag() - b.imag()); });
  add(BELAY_REG_MUL, [](C a, C b) {
    return C::From(a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real());
  });
  const auto divide = [](C a, C b) {
    return C::From((a.real() * b.real() + a.imag() * b.imag()) / b.norm(),
                   (a.imag() * b.real() - a.real() * b.imag()) / b.norm());
  };
  AddLaneKernel<C>(kernels, BELAY_REG_DIV, divide, type);
  kernels.Add(BELAY_REG_MODULUS, type, ModulusKernel<Part>);
}

template <typename T>
void WidenKernel(belay_reg_form form, void* dst, const void* a, const void* /*b*/, const belay_mask* /*mask*/) {
  uint16_t dense[kLanesOf<float>];
  FillLanes<uint16_t, kLanesOf<float>>(dense, [=](size_t i) { return LanesOf<uint32_t>(a)[i] >> 16 * form.option; });
  ForEachVector<kLanesOf<float>>([&](size_t i) HWY_ATTR { StoreFloats<float>(LoadFloats<T>(dense, i), dst, i); });
}

template <typename T>
void NarrowKernel(belay_reg_form form, void* dst, const void* a, const void* /*b*/, const belay_mask* /*mask*/) {
  uint16_t dense[kLanesOf<float>];
  ForEachVector<kLanesOf<float>>([&](size_t i) HWY_ATTR { StoreFloats<T>(LoadFloats<float>(a, i), dense, i); });
  FillLanes<uint32_t>(dst, [&](size_t i) { return uint32_t{dense[i]} << 16 * form.option; });
}

void ToInt32Kernel(belay_reg_form form, void* dst, const void* a, const void* /*b*/, const belay_mask* /*mask*/) {
  const hn::RebindToSigned<TagFor<float>> di;
  for (size_t i = 0; i < kLanesOf<float>; i += hn::Lanes(di)) {
    hn::StoreU(RoundLanesToInteger<int32_t>(LoadFloats<float>(a, i), static_cast<Rounding>(form.option)), di,
               static_cast<int32_t*>(dst) + i);
  }
}

void FromInt32Kernel(belay_reg_form /*form*/, void* dst, const void* a, const void* /*b*/, const belay_mask* /*mask*/) {
  FillLanes<float>(dst, [=](size_t i) { return LanesOf<int32_t>(a)[i]; });
}

void AddFloats(RegisterKernels& kernels) {
  AddKernelsOfFloat<float>(kernels);
  AddKernelsOfFloat<Half>(kernels);
  AddKernelsOfFloat<BFloat16>(kernels);
  AddKernelsOfComplex<Half>(kernels, DataType::kComplex32);
  AddKernelsOfComplex<float>(kernels, DataType::kComplex64);
  kernels.Add(kWidenToFloat, DataType::kHalf, WidenKernel<Half>);
  kernels.Add(kWidenToFloat, DataType::kBFloat16, WidenKernel<BFloat16>);
  kernels.Add(kNarrowFromFloat, DataType::kHalf, NarrowKernel<Half>);
  kernels.Add(kNarrowFromFloat, DataType::kBFloat16, NarrowKernel<BFloat16>);
  kernels.Add(kFloatToInt32, DataType::kFloat, ToInt32Kernel);
  kernels.Add(kInt32ToFloat, DataType::kInt32, FromInt32Kernel);
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(AddFloats);
void AddFloatKernels(RegisterKernels& kernels) { HWY_DYNAMIC_DISPATCH(AddFloats)(kernels); }

}  // namespace belay::detail
#endif
