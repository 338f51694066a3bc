#include "adv_api/matmul/batch.h"

#include "adv_api/matmul/store.h"
#include "adv_api/matmul/tiling_rules.h"

namespace belay::detail::gemm {
namespace {

/// The axes that SetALayout and its like describe. A matrix is S by D, and there are N * G heads.
struct Axes {
  int64_t b, s, n, g, d;
};

bool IsInterleaved(LayoutMode layout) { return layout == LayoutMode::BSNGD || layout == LayoutMode::SBNGD; }

/// `rows` and `columns` are those of one matrix in memory.
Arrangement ArrangementOf(const MatrixKind& matrix, LayoutMode layout, const Axes& axes, int64_t rows,
                          int64_t columns) {
  const int64_t heads = axes.n * axes.g;
  if (IsInterleaved(layout) && std::min({axes.b, axes.s, heads, axes.d}) <= 0) {
    Fail(FindingKind::kBadParameter,
         "the tiling lacks the layouts of the batch; call SetALayout, SetBLayout and SetCLayout");
  }
  if (layout == LayoutMode::BSNGD) return {heads * axes.d, axes.d, heads, axes.s * heads * axes.d};
  if (layout == LayoutMode::SBNGD) return {axes.b * heads * axes.d, axes.d};
  if (matrix.format != CubeFormat::NZ) return {columns, rows * columns};
  const int64_t width = std::max<int64_t>(8 * kBlockBytes / BitsOf(matrix.type), 1);
  return {columns, RoundUpTo(rows, kFractalEdge) * RoundUpTo(columns, width)};
}

Arrangements ArrangementsOf(const ProductKind& kind, const Product& product, const BatchShape& batch, bool sequential) {
  CheckRange("batchA", batch.a, 1, INT32_MAX);
  CheckRange("batchB", batch.b, 1, INT32_MAX);
  if (std::max(batch.a, batch.b) % std::min(batch.a, batch.b) != 0)
    Fail(FindingKind::kBadParameter, "neither of batchA (%u) and batchB (%u) divides the other", batch.a, batch.b);
  const CubeTiling& t = product.tiling;
  const int64_t m = t.singleCoreM, n = t.singleCoreN, k = t.singleCoreK;
  const bool a_transposed = product.a.transposed, b_transposed = product.b.transposed;
  Arrangements all = {ArrangementOf(kind.a, kind.a.layout,
                                    {t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD},
                                    a_transposed ? k : m, a_transposed ? m : k),
                      ArrangementOf(kind.b, kind.b.layout,
                                    {t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD},
                                    b_transposed ? n : k, b_transposed ? k : n),
                      ArrangementOf(kind.c, sequential ? LayoutMode::NORMAL : kind.c.layout,
                                    {t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG,
                                     PaddedColumns(kind.c, t.CLayoutInfoS2)},
                                    m, PaddedColumns(kind.c, n)),
                      t.CLayoutInfoG == 1 ? std::max({t.ALayoutInfoG, t.BLayoutInfoG, 1}) : 1};
  if (kind.c.format == CubeFormat::NZ)
    all.c.matrix_pitch =
        m * RoundUpTo<int64_t>(n, std::max<int64_t>(kFractalEdge, 8 * kBlockBytes / BitsOf(kind.c.type)));
  if (batch.a_stride != 0) all.a = {all.a.row_pitch, batch.a_stride};
  if (batch.b_stride != 0) all.b = {all.b.row_pitch, batch.b_stride};
  return all;
}

Address Advanced(Address at, const MatrixKind& matrix, int64_t elements) {
  return at.host == nullptr ? at : at + elements * BitsOf(matrix.type) / 8;
}

/// Matrix `index` of batches of `count`. It names its batch if L1 may hold that, and its matrices are evenly spaced.
InputMatrix MatrixOfBatch(InputMatrix operand, const MatrixKind& matrix, const Arrangement& arrangement, int64_t count,
                          int64_t index, bool holds) {
  const int64_t first = index - index % count, bits = arrangement.matrix_pitch * BitsOf(matrix.type);
  const bool is_even =
      bits % 8 == 0 && (arrangement.group == 0 || first % arrangement.group + count <= arrangement.group);
  if (holds && is_even) operand.batch = {count, index - first, bits / 8};
  operand.at = Advanced(operand.at, matrix, arrangement.OffsetOf(holds && is_even ? first : index));
  return operand;
}

}  // namespace

Batches::Batches(const ProductKind& kind, const Product& first, const BatchShape& shape, const Destination& to)
    : kind_(kind),
      shape_(shape),
      to_(to),
      arrangements_(ArrangementsOf(kind, first, shape, to.sequential)),
      first_(first) {
  CubeTiling& tiling = first_.tiling;
  tiling.M = tiling.singleCoreM;
  tiling.N = tiling.singleCoreN;
  tiling.Ka = tiling.singleCoreK;
  tiling.Kb = tiling.singleCoreK;
  const auto narrow = [](int64_t pitch) { return static_cast<int32_t>(std::min<int64_t>(pitch, INT32_MAX)); };
  int32_t& a_row_length = first.a.transposed ? tiling.M : tiling.Ka;
  int32_t& b_row_length = first.b.transposed ? tiling.Kb : tiling.N;
  if (IsInterleaved(kind.a.layout)) a_row_length = narrow(arrangements_.a.row_pitch);
  if (IsInterleaved(kind.b.layout)) b_row_length = narrow(arrangements_.b.row_pitch);
  first_.c_columns = narrow(arrangements_.c.row_pitch);
  const Plan plan(kind, first_);
  RemarkOnTiling(kind, first_, plan);
  step_count_ = plan.step_count();
}

Product Batches::ProductAt(int64_t index) const {
  const bool l1_may_hold = kind_.config.batchMode != BatchMode::SINGLE_LARGE_THAN_L1;
  Product one = first_;
  one.a = MatrixOfBatch(first_.a, kind_.a, arrangements_.a, shape_.a, index / (size() / shape_.a), l1_may_hold);
  one.b = MatrixOfBatch(first_.b, kind_.b, arrangements_.b, shape_.b, index / (size() / shape_.b), l1_may_hold);
  if (kind_.config.isBiasBatch) one.bias = Advanced(first_.bias, kind_.bias, index * one.tiling.singleCoreN);
  return one;
}

Work Batches::WorkAt(int64_t index) const {
  const bool adds_up = arrangements_.reduced > 1;
  const Destination matrix = {.at = Advanced(to_.at, kind_.c, arrangements_.c.OffsetOf(index / arrangements_.reduced)),
                              .atomic = adds_up ? Destination::kAtomicAdd : to_.atomic};
  return Work::MultiplyAndStore(0, step_count_, matrix, shape_.accumulates);
}

}  // namespace belay::detail::gemm
