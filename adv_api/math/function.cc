#include "belay/adv_api/detail/function.h"

#include <cmath>
#include <span>

#include "adv_api/compose/scratch.h"
#include "belay/adv_api/detail/direct_step.h"
#include "belay/core/report.h"
#include "belay/numeric/visit_type.h"

namespace belay::detail {
namespace {

/// Power or Sign, on the integers that dav-3510 takes.
template <typename T>
void RunOnIntegers(const FunctionCall& call) {
  const Span dst = {"dstTensor", call.dst, call.count};
  const Span x = {"the source", call.x, call.count}, y = {"the second source", call.y, call.count};
  const auto read = [&](const Span& span, uint32_t i) {
    return span.tensor.is_present ? span.As<T>()[i] : call.scalar.As<T>();
  };
  RunDirectly({{dst}, {x, y}, true}, [&] {
    for (uint32_t i = 0; i < call.count; ++i) {
      const int64_t value = read(x, i);
      dst.As<T>()[i] = static_cast<T>(call.op == SpecialOp::kSign ? std::clamp<int64_t>(value, -1, 1)
                                                                  : IntegerPower(value, read(y, i)));
    }
  });
}

void RemarkOnReplacedSource(const FunctionCall& call) {
  using enum SpecialOp;
  if (IsAmong(call.op, kRound, kTrunc, kGelu, kFasterGelu, kFasterGeluV2)) return;
  // These are known to build their result in dst. The documentation forbids the others too.
  const bool works_in_dst =
      IsAmong(call.op, kSilu, kSwish) || (IsAmong(call.op, kFrac, kSwiGLU) && call.dst.type == DataType::kFloat &&
                                          !CurrentCore().chip().has_vector_registers);
  if (works_in_dst) {
    Remark(Severity::kError, FindingKind::kBadParameter,
           "dst is also the source, which the device overwrites before it has used it");
  } else {
    Remark(Severity::kWarning, FindingKind::kBadParameter, "dst is also a source, which this routine does not allow");
  }
}

/// The device's approximations of these functions hold only within the range of half, also for floats.
void RemarkOnDomain(SpecialOp op, const Matrix& x) {
  using enum SpecialOp;
  constexpr float kLargestHalf = 65504;
  if (!IsAmong(op, kSin, kCos, kTan, kAsinh, kAcosh) || x.type != DataType::kFloat) return;
  // A source outside UB is about to be refused.
  const uintptr_t offset = x.at.host - OnChipAddress(Memory::kUb, 0).host;
  if (offset > UINT32_MAX || offset + x.BytesOf(x.columns) > CurrentCore().chip().CapacityOf(Memory::kUb)) return;
  const std::span values(x.at.As<const float>(), x.columns);
  const auto stray =
      std::ranges::find_if(values, [](float value) { return std::isfinite(value) && std::fabs(value) > kLargestHalf; });
  if (stray == values.end()) return;
  Remark(Severity::kWarning, FindingKind::kBadParameter,
         "element %ld of the source is %g, and the device's result means nothing beyond 65504", stray - values.begin(),
         *stray);
}

}  // namespace

void Run(const FunctionCall& call) noexcept {
  const Matrix dst = RowOf("dstTensor", call.dst, call.count);
  const Matrix x = call.x.is_present ? RowOf("the source", call.x, call.count) : dst;
  const Matrix y = call.y.is_present ? RowOf("the second source", call.y, call.count) : dst;
  RequireSameOrApart(dst, x);
  RequireSameOrApart(dst, y);
  if (CurrentCore().observed) {
    // The second source of Axpy is dst by definition.
    const bool replaces_x = call.x.is_present && x.at.host == dst.at.host;
    const bool replaces_y = call.y.is_present && y.at.host == dst.at.host && call.op != SpecialOp::kAxpy;
    if (call.count != 0 && (replaces_x || replaces_y)) RemarkOnReplacedSource(call);
    RemarkOnDomain(call.op, x);
  }
  if (UsesStagingArea(call.op)) OverwriteStagingArea(kCopiesStagedBySelect * sizeof(Half));

  const bool has_registers = CurrentCore().chip().has_vector_registers;
  if (has_registers && call.op != SpecialOp::kXor && kIntegerTypes.Contains(dst.type)) {
    return VisitType<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t>(
        dst.type, [&]<typename T>(T) { RunOnIntegers<T>(call); });
  }

  if (has_registers)
    WarnOfSmallScratch(call.scratch, uint64_t{call.count} * call.need.PerElementInRegisters(x.BytesOf(1)));
  const FunctionScratchByType needs = has_registers ? FunctionScratchByType{} : call.need;
  const FunctionScratch need = needs.For(x.BytesOf(1), call.reuses_source);

  const uint32_t held = RequireScratch(call.scratch, need.NeededBytes(call.count));
  const auto used = static_cast<uint32_t>(std::min<uint64_t>(held, need.BytesFor(call.count)));
  RequireApartFromScratch(call.scratch.at, used, {dst, x, y});

  const Lanes lanes = Lanes::Counted(call.count, LanesPerRepeat(BitsOf(dst.type)));
  const Saturation saturation = CurrentCore().vector.saturation;
  if (x.type != dst.type) {
    // Only Axpy mixes types, and the product of two halves is exact in float.
    Issue(DiscardScratch{call.scratch.at, used});
    Issue(VectorMultiplyAdd{MultiplyAddOp::kAddScaled,
                            dst.type,
                            x.type,
                            {dst.at},
                            Operand::Dense(x.at, BitsOf(x.type), lanes.per_repeat),
                            {},
                            Scalar::Of(static_cast<Half>(call.parameter)),
                            lanes,
                            saturation});
  } else {
    const auto source = [&](const AnyTensor& tensor) {
      return tensor.is_present ? OperandOrScalar(Operand{tensor.at}) : call.scalar;
    };
    Issue(VectorSpecial{call.op,
                        dst.type,
                        {dst.at},
                        source(call.x),
                        source(call.y),
                        call.parameter,
                        lanes,
                        saturation,
                        call.scratch.at,
                        used});
  }
  Finish();

  if (need.per_element < needs.For(x.BytesOf(1)).per_element) DiscardReusedSource(x, dst);
}

}  // namespace belay::detail
