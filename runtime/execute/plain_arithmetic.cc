#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>

#include "runtime/execute/map_lanes.h"
#include "runtime/execute/plain_lanes.h"
#include "runtime/isa/access.h"

namespace belay::detail {
namespace {

/// dst = op(sources...), one element at a time.
template <typename Dst, typename Src, class Op, class... Operands>
void MapElements(const Lanes& lanes, Op op, const Operand& dst, const Operands&... sources) {
  const DenseKernel kernel = [](std::byte* out, const Sources& inputs, size_t count, const void* context) {
    [&]<size_t... kSource>(std::index_sequence<kSource...>) {
      const Op apply = *static_cast<const Op*>(context);
      const Src* from[] = {reinterpret_cast<const Src*>(inputs[kSource])...};
      for (size_t i = 0; i < count; ++i) reinterpret_cast<Dst*>(out)[i] = static_cast<Dst>(apply(from[kSource][i]...));
    }(std::index_sequence_for<Operands...>());
  };
  MapLanes(lanes, {dst, 8 * sizeof(Dst)}, {TypedOperand{sources, 8 * sizeof(Src)}...}, kernel, &op);
}

/// What integers wrap in.
template <typename T>
using Wrapping = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

/// Division by zero gives all ones, and the one quotient that does not fit wraps.
template <typename T>
T Quotient(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  return static_cast<T>(std::is_signed_v<T> && b == static_cast<T>(-1) ? Wrapping<T>{0} - a : a / b);
}

template <typename T>
T Shifted(T value, T amount, bool leftwards) {
  const bool empties = static_cast<std::make_unsigned_t<T>>(amount) >= 8 * sizeof(T);
  if (!leftwards) return static_cast<T>(empties ? (value >> (8 * sizeof(T) - 1) >> 1) : value >> amount);
  return empties ? T{0} : static_cast<T>(static_cast<Wrapping<T>>(value) << amount);
}

template <typename T>
T Clamped(BinaryOp op, T a, T b) {
  T result;
  const bool subtracts = op == BinaryOp::kSub || op == BinaryOp::kSubRelu;
  if (op == BinaryOp::kMul ? !__builtin_mul_overflow(a, b, &result)
      : subtracts          ? !__builtin_sub_overflow(a, b, &result)
                           : !__builtin_add_overflow(a, b, &result))
    return result;
  const bool is_negative = op == BinaryOp::kMul ? (a < 0) != (b < 0) : subtracts ? a < b : a < 0;
  return is_negative ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
}

template <typename T>
void BinaryOfIntegers(const VectorBinary& insn) {
  using enum BinaryOp;
  using W = Wrapping<T>;
  const auto map = [&](auto op) { MapElements<T, T>(insn.lanes, op, insn.dst, insn.lhs, insn.rhs); };
  const bool rectifies = insn.op == kAddRelu || insn.op == kSubRelu;
  if (insn.saturation.integers && (IsAmong(insn.op, kAdd, kSub, kMul) || rectifies)) {
    const T least = rectifies ? T{0} : std::numeric_limits<T>::min();
    return map([op = insn.op, least](T a, T b) { return std::max(Clamped(op, a, b), least); });
  }
  switch (insn.op) {
    case kAdd:
      return map([](W a, W b) { return a + b; });
    case kSub:
      return map([](W a, W b) { return a - b; });
    case kMul:
      return map([](W a, W b) { return a * b; });
    case kDiv:
      return map([](T a, T b) { return Quotient(a, b); });
    case kMax:
      return map([](T a, T b) { return std::max(a, b); });
    case kMin:
      return map([](T a, T b) { return std::min(a, b); });
    case kAnd:
      return map([](T a, T b) { return a & b; });
    case kOr:
      return map([](T a, T b) { return a | b; });
    case kXor:
      return map([](T a, T b) { return a ^ b; });
    case kAddRelu:
    case kSubRelu:
      return map(
          [adds = insn.op == kAddRelu](W a, W b) { return std::max(static_cast<T>(adds ? a + b : a - b), T{0}); });
    case kShiftLeft:
    case kShiftRight:
      return map([left = insn.op == kShiftLeft](T a, T b) { return Shifted(a, b, left); });
    case kAbsSub:
    case kPrelu:
      return;  // Describe admits only floats to these.
  }
}

/// Computes in double, and rounds each part once.
template <typename Part>
struct ComplexOf {
  ComplexOf() = default;
  ComplexOf(std::complex<double> value)
      : real(static_cast<Part>(value.real())), imag(static_cast<Part>(value.imag())) {}
  std::complex<double> Wide() const { return {static_cast<double>(real), static_cast<double>(imag)}; }

  Part real, imag;
};

template <typename Part>
void BinaryOfComplex(const VectorBinary& insn) {
  using T = ComplexOf<Part>;
  const auto apply = [op = insn.op](T lhs, T rhs) -> std::complex<double> {
    const std::complex<double> a = lhs.Wide(), b = rhs.Wide();
    if (op == BinaryOp::kAdd || op == BinaryOp::kSub) return op == BinaryOp::kAdd ? a + b : a - b;
    const std::complex<double> c = op == BinaryOp::kMul ? b : std::conj(b);
    const double divisor = op == BinaryOp::kMul ? 1 : b.real() * b.real() + b.imag() * b.imag();
    return {(a.real() * c.real() - a.imag() * c.imag()) / divisor,
            (a.real() * c.imag() + a.imag() * c.real()) / divisor};
  };
  MapElements<T, T>(insn.lanes, apply, insn.dst, insn.lhs, insn.rhs);
}

template <typename Part>
void Magnitudes(const VectorUnary& insn) {
  MapElements<Part, ComplexOf<Part>>(
      insn.lanes, [](ComplexOf<Part> x) { return std::abs(x.Wide()); }, insn.dst, insn.src);
}

}  // namespace

void ExecutePlainly(const VectorBinary& insn) {
  if (IsComplex(insn.type))
    return insn.type == DataType::kComplex32 ? BinaryOfComplex<Half>(insn) : BinaryOfComplex<float>(insn);
  VisitInteger(insn.type, [&]<typename T>(T) { BinaryOfIntegers<T>(insn); });
}

void ExecutePlainly(const VectorUnary& insn) {
  if (IsComplex(insn.type)) return insn.type == DataType::kComplex32 ? Magnitudes<Half>(insn) : Magnitudes<float>(insn);
  VisitInteger(insn.type, [&]<typename T>(T) {
    const auto map = [&](auto op) { MapElements<T, T>(insn.lanes, op, insn.dst, insn.src); };
    const auto negated = [clamps = insn.saturation.integers](T x) {
      return clamps ? Clamped(BinaryOp::kSub, T{0}, x) : static_cast<T>(Wrapping<T>{0} - x);
    };
    switch (insn.op) {
      case UnaryOp::kNot:
        return map([](T x) { return ~x; });
      case UnaryOp::kRelu:
        return map([](T x) { return std::max(x, T{0}); });
      case UnaryOp::kReciprocal:
        return map([](T x) { return Quotient(T{1}, x); });
      case UnaryOp::kAbs:
      case UnaryOp::kNeg:
        return map([negated, always = insn.op == UnaryOp::kNeg](T x) { return always || x < 0 ? negated(x) : x; });
      case UnaryOp::kExp:
      case UnaryOp::kLn:
      case UnaryOp::kSqrt:
      case UnaryOp::kRsqrt:
        return;  // Describe admits only floats to these.
    }
  });
}

void Execute(const VectorWideMultiply& insn) {
  RepeatBuffer staged[2];
  for (uint32_t repeat = 0; repeat < insn.lanes.repeats; ++repeat) {
    const LaneMask mask = insn.lanes.MaskOf(repeat);
    const auto* lhs = reinterpret_cast<const int32_t*>(LoadRepeat({insn.lhs, 32}, repeat, LaneEnd(mask), staged[0]));
    const auto* rhs = reinterpret_cast<const int32_t*>(LoadRepeat({insn.rhs, 32}, repeat, LaneEnd(mask), staged[1]));
    const uint64_t kept = insn.type == DataType::kInt32 ? UINT64_MAX : UINT32_MAX;
    uint32_t low[kMaxLanes], high[kMaxLanes];
    for (uint32_t lane = 0; lane < insn.lanes.per_repeat; ++lane) {
      const uint64_t product = (static_cast<uint64_t>(lhs[lane]) & kept) * (static_cast<uint64_t>(rhs[lane]) & kept);
      low[lane] = static_cast<uint32_t>(product);
      high[lane] = static_cast<uint32_t>(product >> 32);
    }
    StoreRepeat({insn.low, 32}, repeat, mask, reinterpret_cast<const std::byte*>(low));
    StoreRepeat({insn.high, 32}, repeat, mask, reinterpret_cast<const std::byte*>(high));
  }
}

void ExecutePlainly(const VectorMultiplyAdd& insn) {
  using enum MultiplyAddOp;
  const auto apply = [&insn](uint64_t old, uint64_t lhs, uint64_t rhs) {
    if (insn.op == kAddProduct || insn.op == kAddScaled)
      return lhs * (insn.op == kAddScaled ? insn.scalar.bits : rhs) + old;
    const uint64_t sum = lhs * old + rhs;
    return insn.op == kScaleDstRelu && insn.dst_type == DataType::kInt64 && static_cast<int64_t>(sum) < 0 ? 0 : sum;
  };
  MapElements<uint64_t, uint64_t>(insn.lanes, apply, insn.dst, insn.dst, insn.lhs,
                                  insn.op == kAddScaled ? insn.lhs : insn.rhs);
}

}  // namespace belay::detail
