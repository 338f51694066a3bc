#include "belay/adv_api/reduce/reduce.h"

#include <cmath>

#include "adv_api/compose/scratch.h"
#include "belay/adv_api/detail/direct_step.h"

#include "belay/core/report.h"
#include "belay/numeric/visit_type.h"
#include "belay/tiling_data/device_scratch.h"

namespace belay::detail {
namespace {

/// Any and All are the extremes of zeros and ones.
BinaryOp StepOf(Reduction reduction) {
  using enum BinaryOp;
  constexpr BinaryOp kSteps[] = {kAdd, kAdd, kMul, kMax, kMin, kMax, kMin};
  return kSteps[static_cast<int>(reduction)];
}

ReduceOp ReduceOpOf(BinaryOp step) {
  return step == BinaryOp::kAdd ? ReduceOp::kSum : step == BinaryOp::kMax ? ReduceOp::kMax : ReduceOp::kMin;
}

/// No instruction multiplies lanes together, so the upper half of a row moves down until one column is left.
void MultiplyRows(const ReduceCall& call, const Matrix& dst, const Matrix& src) {
  const uint32_t folded = std::min<uint32_t>(src.columns, kRepeatBytes / sizeof(float));
  WorkingSpace(working_needs::ProductOfRows(src.columns, call.reuses_source), src.rows).ForEachPass([&](Pass& pass) {
    const Matrix accumulator = call.reuses_source ? pass.Of(src) : pass.TakeRows(folded);
    const Matrix product = FoldRows(BinaryOp::kMul, accumulator, pass.Of(src)), upper = pass.TakeRows(folded / 2);
    for (uint32_t columns = product.columns; columns > 1; columns -= columns / 2) {
      const uint32_t half = columns / 2;
      Copy(upper.Columns(0, half), product.Columns(columns - half, half));
      Apply(BinaryOp::kMul, product.Columns(0, half), product, upper);
    }
    Copy(pass.Of(dst), product);
  });
}

void ReduceBytes(const ReduceCall& call, const Matrix& dst, const Matrix& src) {
  const BinaryOp step = StepOf(call.reduction);
  WorkingSpace space(working_needs::ReduceBytes(src.columns), src.rows);
  const Matrix total = space.TakeShared(1, src.columns, DataType::kHalf);
  space.ForEachPass([&](Pass& pass) {
    const Matrix halves = pass.TakeRows(src.columns, DataType::kHalf), result = pass.TakeRows(1, DataType::kHalf);
    Convert(halves, pass.Of(src));
    if (!call.along_rows) return (pass.first == 0 ? ReduceColumns : AccumulateColumns)(step, total, halves);
    const Matrix bytes = halves.Reshaped(pass.rows, 1, dst.type);
    ReduceRows(ReduceOpOf(step), result, halves, halves);
    Convert(bytes, result);
    Copy(pass.Of(dst), bytes);
  });
  if (!call.along_rows) Convert(dst, total);
}

/// For what only dav-3510 reduces, in its registers: further types, and rows that do not start on blocks.
template <typename T>
void ReduceDirectly(const ReduceCall& call, BinaryOp step) {
  using Value = std::conditional_t<std::is_integral_v<T>, T, float>;
  const auto combine = [step](Value x, Value y) -> Value {
    // Integers wrap.
    using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, float>;
    if (step == BinaryOp::kAdd || std::isunordered(x, y)) return static_cast<Wide>(x) + static_cast<Wide>(y);
    if (step == BinaryOp::kMul) return static_cast<Wide>(x) * static_cast<Wide>(y);
    return step == BinaryOp::kMax ? std::max(x, y) : std::min(x, y);
  };
  const auto fold = [&](const T* values, uint64_t count, uint64_t stride) {
    auto result = static_cast<Value>(values[0]);
    for (uint64_t i = 1; i < count; ++i) result = combine(result, static_cast<Value>(values[i * stride]));
    return static_cast<T>(result);
  };
  if (call.along_rows) {
    for (uint64_t row = 0; row < call.rows; ++row) {
      const Span dst = {"dstTensor", call.dst, 1, row}, src = {"srcTensor", call.src, call.columns, row * call.columns};
      RunDirectly({{dst}, {src}}, [&] { *dst.As<T>() = fold(src.As<T>(), call.columns, 1); });
    }
    return;
  }
  const Span dst = {"dstTensor", call.dst, call.columns};
  const Span src = {"srcTensor", call.src, uint64_t{call.rows} * call.columns};
  RunDirectly({{dst}, {src}}, [&] {
    for (uint32_t column = 0; column < call.columns; ++column)
      dst.As<T>()[column] = fold(src.As<T>() + column, call.rows, call.columns);
  });
}

uint64_t DeviceScratchOf(const ReduceCall& call, bool reuses_source) {
  using enum device_scratch::ReductionKind;
  const auto kind = IsAmong(call.reduction, Reduction::kSum, Reduction::kMean) ? kSum
                    : call.reduction == Reduction::kProd                       ? kProduct
                    : call.src.type == DataType::kUint8                        ? kTruthOfBytes
                                                                               : kExtreme;
  return device_scratch::OfReduction(
      kind, {call.rows, call.columns, BitsOf(call.src.type) / 8, call.along_rows, reuses_source});
}

}  // namespace

void Run(const ReduceCall& call) noexcept {
  CheckRange("srcShape[0]", call.rows, 1, UINT32_MAX);
  CheckRange("srcShape[1]", call.columns, 1, INT32_MAX);
  const uint32_t padded = RoundUpTo(call.columns, 8 * kBlockBytes / BitsOf(call.src.type));
  // A chip that reduces in its registers takes rows as dense, whatever srcInnerPad says.
  const uint32_t pitch = call.is_padded && !ComputesInRegisters() ? padded : call.columns;
  const Matrix src =
      (ComputesInRegisters() ? MatrixOf : AlignedMatrixOf)("srcTensor", call.src, call.rows, call.columns, pitch);
  const bool has_unaligned_rows = call.rows > 1 && pitch != padded;
  const Matrix dst =
      call.along_rows ? ColumnOf("dstTensor", call.dst, call.rows) : RowOf("dstTensor", call.dst, call.columns);
  const uint64_t needed = DeviceScratchOf(call, call.reuses_source);
  // The result is written last, so it may lie in the scratch space.
  UseScratchWithoutRegisters(call.scratch, {needed}, {src});
  if (ComputesInRegisters()) WarnOfSmallScratch(call.scratch, needed);
  const BinaryOp step = StepOf(call.reduction);
  const bool is_truth_of_bytes =
      src.type == DataType::kUint8 && IsAmong(call.reduction, Reduction::kAny, Reduction::kAll);
  if (has_unaligned_rows || (call.along_rows && !is_truth_of_bytes && !kHalfAndFloat.Contains(src.type))) {
    VisitType<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, Half, BFloat16, float>(
        src.type, [&]<typename T>(T) { ReduceDirectly<T>(call, step); });
  } else if (is_truth_of_bytes) {
    ReduceBytes(call, dst, src);
  } else if (!call.along_rows) {
    ReduceColumns(step, dst, src);
  } else if (step == BinaryOp::kMul) {
    MultiplyRows(call, dst, src);
  } else {
    const RowScratch need = working_needs::ReduceRows(src.BytesOf(src.columns), call.reuses_source);
    WorkingSpace(need, src.rows).ForEachPass([&](Pass& pass) {
      ReduceRows(ReduceOpOf(step), pass.Of(dst), pass.Of(src),
                 call.reuses_source ? pass.Of(src) : pass.TakeAccumulator(src));
    });
  }
  if (call.reduction == Reduction::kMean)
    Apply(ScalarOp::kMul, dst, dst, 1.0F / (call.along_rows ? call.columns : call.rows));
  // The device folds the source in place where that saves it scratch space. Two rows fold straight into the result.
  const bool folds_source =
      needed < DeviceScratchOf(call, /*reuses_source=*/false) && (call.along_rows || call.rows > 2);
  if (folds_source && !ComputesInRegisters()) DiscardReusedSource(src, dst);
}

}  // namespace belay::detail
