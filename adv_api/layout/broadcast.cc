#include "belay/adv_api/layout/broadcast.h"

#include "adv_api/compose/scratch.h"
#include "belay/machine/report.h"

namespace belay::detail {

void Run(const BroadcastCall& call) noexcept {
  const auto [rows, columns] = call.dst_shape;
  const auto [src_rows, src_columns] = call.src_shape;
  const bool repeats_rows = src_rows != rows, repeats_columns = src_columns != columns;
  const bool is_scalar = src_rows == 1 && src_columns == 1;
  if (!is_scalar && ((repeats_rows && (src_rows != 1 || call.axis != 0)) ||
                     (repeats_columns && (src_columns != 1 || call.axis != 1)))) {
    Fail(FindingKind::kBadParameter, "[%u, %u] does not broadcast to [%u, %u] along axis %d", src_rows, src_columns,
         rows, columns, call.axis);
  }
  const Matrix dst = MatrixOf("dstLocal", call.dst, rows, columns, columns);
  const Matrix src = MatrixOf("srcLocal", call.src, src_rows, src_columns, repeats_rows ? 0 : src_columns);
  repeats_columns ? Spread(dst, src) : Copy(dst, src);
}

void Run(const ArangeCall& call) noexcept {
  CheckRange("count", call.count, 0, INT32_MAX);
  const Matrix dst = RowOf("dst", call.dst, call.count);
  FillAscending(dst);
  Apply(ScalarOp::kMul, dst, dst, call.step);
  Apply(ScalarOp::kAdd, dst, dst, call.first);
}

}  // namespace belay::detail
