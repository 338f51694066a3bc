// Batches of products. Each product is a request of its own, and L1 holds a whole batch if it can.
#include "adv_api/matmul/engine.h"
#include "adv_api/matmul/store.h"
#include "belay/adv_api/matmul/detail/matmul_core.h"
#include "belay/basic_api/sync/event.h"

namespace belay::detail::gemm {
namespace {

/// The axes that SetALayout and its like describe. A matrix is S by D, and there are N * G heads.
struct Axes {
  int64_t b, s, n, g, d;
};

/// Where the matrices of a batch lie, in elements.
struct Arrangement {
  int64_t row_pitch, matrix_pitch;
  /// After this many matrices comes a step of `group_pitch` instead; 0 for never.
  int64_t group = 0, group_pitch = 0;

  int64_t OffsetOf(int64_t index) const {
    return group == 0 ? index * matrix_pitch : index / group * group_pitch + index % group * matrix_pitch;
  }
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

struct Arrangements {
  Arrangement a, b, c;
  /// How many products add up to each matrix of C.
  int64_t reduced;
};

Arrangements ArrangementsOf(const ProductKind& kind, const Product& product, const BatchShape& batch, bool sequential) {
  CheckRange("batchA", batch.a, 1, INT32_MAX);
  CheckRange("batchB", batch.b, 1, INT32_MAX);
  if (std::max(batch.a, batch.b) % std::min(batch.a, batch.b) != 0)
    Fail(FindingKind::kBadParameter, "neither of batchA (%u) and batchB (%u) divides the other", batch.a, batch.b);
  const CubeTiling& t = product.tiling;
  const int64_t m = t.singleCoreM, n = t.singleCoreN, k = t.singleCoreK;
  const bool a_turned = product.a.transposed, b_turned = product.b.transposed;
  Arrangements all = {ArrangementOf(kind.a, kind.a.layout,
                                    {t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD},
                                    a_turned ? k : m, a_turned ? m : k),
                      ArrangementOf(kind.b, kind.b.layout,
                                    {t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD},
                                    b_turned ? n : k, b_turned ? k : n),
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
Factor MatrixOfBatch(Factor factor, const MatrixKind& matrix, const Arrangement& arrangement, int64_t count,
                     int64_t index, bool holds) {
  const int64_t first = index - index % count, bits = arrangement.matrix_pitch * BitsOf(matrix.type);
  const bool is_even =
      bits % 8 == 0 && (arrangement.group == 0 || first % arrangement.group + count <= arrangement.group);
  if (holds && is_even) factor.batch = {count, index - first, bits / 8};
  factor.at = Advanced(factor.at, matrix, arrangement.OffsetOf(holds && is_even ? first : index));
  return factor;
}

}  // namespace

void MatmulCore::SubmitBatches(int64_t count, const Destination& to, const BatchShape& batch, Waiting after_each,
                               Waiting after_last) {
  const Arrangements all = ArrangementsOf(*kind_, product, batch, to.sequential);
  Product one = product;
  CubeTiling& t = one.tiling;
  const auto narrow = [](int64_t pitch) { return static_cast<int32_t>(std::min<int64_t>(pitch, INT32_MAX)); };
  std::tie(t.M, t.N, t.Ka, t.Kb) = std::tuple(t.singleCoreM, t.singleCoreN, t.singleCoreK, t.singleCoreK);
  if (IsInterleaved(kind_->a.layout)) (one.a.transposed ? t.M : t.Ka) = narrow(all.a.row_pitch);
  if (IsInterleaved(kind_->b.layout)) (one.b.transposed ? t.Kb : t.N) = narrow(all.b.row_pitch);
  one.c_columns = narrow(all.c.row_pitch);

  const bool holds = kind_->config.batchMode != BatchMode::SINGLE_LARGE_THAN_L1;
  const int64_t steps = Plan(*kind_, one).step_count(), size = std::max(batch.a, batch.b);
  for (int64_t i = 0; i < count * size; ++i) {
    one.a = MatrixOfBatch(product.a, kind_->a, all.a, batch.a, i / (size / batch.a), holds);
    one.b = MatrixOfBatch(product.b, kind_->b, all.b, batch.b, i / (size / batch.b), holds);
    one.bias = Advanced(product.bias, kind_->bias, kind_->config.isBiasBatch ? i * t.singleCoreN : 0);
    const Destination matrix = {Advanced(to.at, kind_->c, all.c.OffsetOf(i / all.reduced)),
                                all.reduced > 1 ? uint8_t{1} : to.atomic};
    const Waiting waiting = i + 1 == count * size ? after_last : (i + 1) % size == 0 ? after_each : Waiting::kNever;
    Submit(one, {0, steps, true, true, batch.accumulates, matrix}, waiting);
  }
}

void MatmulCore::IterateBatch(const Destination& to, const BatchShape& batch, Waiting waiting) noexcept {
  if (Computes()) SubmitBatches(1, to, batch, waiting, waiting);
}

void MatmulCore::IterateBatches(uint32_t count, bool sequential, const BatchShape& batch, Waiting waiting) noexcept {
  if (!Computes()) return;
  if (workspace_.host == nullptr)
    Fail(FindingKind::kBadParameter, "the results go to a workspace; call SetWorkspace first");
  WaitForAll();
  results_taken_ = 0;
  OrderPipes(AscendC::HardEvent::MTE2_MTE3);
  const bool one_by_one = waiting == Waiting::kNever;
  SubmitBatches(count, {workspace_, 0, sequential}, batch, one_by_one ? Waiting::kLater : Waiting::kNever,
                one_by_one ? Waiting::kLater : waiting);
}

}  // namespace belay::detail::gemm
