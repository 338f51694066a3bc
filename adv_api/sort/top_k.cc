#include "belay/adv_api/sort/top_k.h"

#include <cmath>

#include "adv_api/compose/scratch.h"
#include "belay/basic_api/vector/sort.h"
#include "belay/core/report.h"

namespace belay::detail {

void Run(const TopKCall& call) noexcept {
  constexpr int32_t kMaxInner = 4096;
  const auto [outter, inner, n] = call.shape;
  CheckRange("outter", outter, 1, INT32_MAX);
  CheckRange("inner", inner, kSortGroup, call.is_small ? kSortGroup : kMaxInner);
  if (inner % kSortGroup != 0)
    Fail(FindingKind::kBadParameter, "inner is %d, and must be a multiple of %u", inner, kSortGroup);
  if (call.is_small && call.finished.is_present) Fail(FindingKind::kBadParameter, "isHasfinish needs TOPK_NORMAL");
  CheckRange("n", n, 1, inner);
  CheckRange("k", call.k, 1, n);
  const uint32_t rows = outter, k = call.k;
  const auto result_of = [&](const char* name, const AnyTensor& tensor) {
    return MatrixOf(name, tensor, rows, k, call.is_small ? k : RoundUpTo(k, 8 * kBlockBytes / BitsOf(tensor.type)));
  };
  const Matrix src = MatrixOf("srcLocal", call.src, rows, n, inner);
  const Matrix values = result_of("dstValueLocal", call.values), indices = result_of("dstIndexLocal", call.indices);
  const Matrix given = call.src_indices.is_present
                           ? MatrixOf("srcIndexLocal", call.src_indices, rows, n, call.is_small ? inner : 0)
                           : Matrix{};
  const Matrix finished = call.finished.is_present ? ColumnOf("finishLocal", call.finished, rows) : Matrix{};

  const device_scratch::TopKShape shape = {rows, static_cast<uint64_t>(inner), call.is_small,
                                           call.src_indices.is_present, call.takes_largest};
  UseScratch(call.scratch, {device_scratch::TopK(shape, ComputesInRegisters())},
             {src, values, indices, given, finished});
  WorkingSpace space(working_needs::TopK(inner), 1);
  const Matrix records = space.TakeShared(1, inner, DataType::kInt64),
               spare = space.TakeShared(1, inner, DataType::kInt64);
  // The merge needs `spare` only once the groups are sorted.
  const Matrix scores = spare.Reshaped(1, inner, src.type);
  const Matrix positions = spare.Reshaped(2, inner, DataType::kInt32).Rows(1, 1);
  const Scalar lowest = src.type == DataType::kHalf ? Scalar::Of<Half>(-INFINITY) : Scalar::Of(-INFINITY);
  const float sign = call.takes_largest ? 1 : -1;
  const auto extract = [&](const Matrix& row, uint32_t offset) {
    Move({row.at, records.at + offset, row.BytesOf(1), row.BytesOf(1), {k, row.BytesOf(1), kSortRecordBytes}});
  };

  if (finished.rows != 0) WaitForVectorPipe();
  for (uint32_t row = 0; row < rows; ++row) {
    if (n < inner) Fill(scores, lowest);
    Apply(ScalarOp::kMul, scores.Columns(0, n), src.Rows(row, 1), sign);
    FillAscending(positions);
    if (given.rows != 0) Copy(positions.Columns(0, n), given.Rows(row, 1));
    Issue(GroupSort{src.type, records.at, scores.at, positions.at, inner / kSortGroup});
    Finish();
    MergeGroups(src.type, records.at, spare.at, inner / kSortGroup);
    Finish();

    extract(scores, 0);
    Apply(ScalarOp::kMul, scores.Columns(0, k), scores, sign);
    Copy(values.Rows(row, 1), scores);
    if (finished.rows != 0 && ReadScalar(finished, row, 0).bits != 0) {
      Fill(indices.Rows(row, 1), Scalar::Of(n));
    } else {
      extract(indices.Rows(row, 1), sizeof(int32_t));
    }
  }
}

}  // namespace belay::detail
