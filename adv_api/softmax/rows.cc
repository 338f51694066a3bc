#include "adv_api/softmax/rows.h"

#include "belay/core/report.h"

namespace belay::detail {
namespace {

constexpr uint32_t kFractalColumns = 16;

}  // namespace

SoftmaxRows::SoftmaxRows(const char* name, const AnyTensor& tensor, const SoftmaxShape& shape)
    : is_fractal_(shape.is_fractal) {
  const AscendC::SoftMaxShapeInfo& info = shape.info;
  if (info.srcM == 0 || info.srcK == 0) {
    Fail(FindingKind::kBadParameter,
         "there is no shape in softmaxShapeInfo, in the source's ShapeInfo or in the tiling");
  }
  CheckRange("oriSrcM", info.oriSrcM, 1, info.srcM);
  CheckRange("oriSrcK", info.oriSrcK, 1, info.srcK);
  if (is_fractal_ && info.srcK % kFractalColumns != 0) {
    Fail(FindingKind::kBadParameter, "srcK is %u, and must be a multiple of %u in the NZ layout", info.srcK,
         kFractalColumns);
  }
  stored_ = AlignedMatrixOf(name, tensor, is_fractal_ ? info.srcM : info.oriSrcM, info.srcK, info.srcK);
}

template <typename Visit>
void SoftmaxRows::ForEachPiece(uint32_t first, uint32_t count, Visit visit) const {
  if (!is_fractal_) return visit(stored_.Rows(first, count), 0);
  const Matrix strips = {stored_.at, stored_.type, 0, kFractalColumns, kFractalColumns};
  for (uint32_t strip = 0; strip < stored_.columns / kFractalColumns; ++strip) {
    visit(strips.Rows(strip * stored_.rows + first, count), strip * kFractalColumns);
  }
}

Matrix SoftmaxRows::Load(const Pass& pass, const Matrix& staging) const {
  if (!needs_staging()) return pass.Of(stored_);
  ForEachPiece(pass.first, pass.rows,
               [&](const Matrix& piece, uint32_t column) { Convert(staging.Columns(column, piece.columns), piece); });
  return staging;
}

void SoftmaxRows::Store(const Pass& pass, const Matrix& rows) const {
  ForEachPiece(pass.first, pass.rows,
               [&](const Matrix& piece, uint32_t column) { Convert(piece, rows.Columns(column, piece.columns)); });
}

void SoftmaxRows::FillRow(uint32_t row, Scalar value) const {
  ForEachPiece(row, 1, [&](const Matrix& piece, uint32_t /*column*/) { Fill(piece, value); });
}

Matrix StatisticOf(const char* name, const AnyTensor& tensor, const SoftmaxShape& shape) {
  if (!tensor.is_present) return {};
  const uint32_t width = shape.packs_statistics ? 1 : 8 * kBlockBytes / BitsOf(tensor.type);
  return MatrixOf(name, tensor, shape.info.oriSrcM, width, width);
}

}  // namespace belay::detail
