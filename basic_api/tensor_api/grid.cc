#include "basic_api/tensor_api/grid.h"

#include <algorithm>
#include <utility>

#include "belay/core/report.h"

namespace belay::detail::te {
namespace {

/// The step from each place to the next, if that is the same throughout.
bool IsEven(const Side& side) {
  return side.block == 1 || side.blocks <= 1 || side.block_step == side.block * side.step;
}
int64_t StepOf(const Side& side) { return side.block == 1 ? side.block_step : side.step; }

void PairScales(Side& along_k, Side& across) {
  along_k = {1, CeilDivide<int64_t>(along_k.length(), 2), 0, along_k.OffsetOf(2) / 2};
  across.step /= 2;
  across.block_step /= 2;
}

}  // namespace

Matrices Flattened(Matrices image) {
  if (!IsImage(image.pattern) || image.pitch != image.rows.blocks * image.rows.block_step) return image;
  image.rows.blocks *= std::exchange(image.count, 1);
  return image;
}

Grid GridOf(const char* name, Matrices matrices, bool k_is_along_rows) {
  if (matrices.images != 1) {
    if (matrices.pattern != Pattern::kNc1hwc0 ||
        matrices.image_pitch != matrices.columns.blocks * matrices.columns.block_step)
      Fail(FindingKind::kBadParameter, "%s has %ld images, and this copy takes one", name, matrices.images);
    matrices.columns.blocks *= matrices.images;
  }
  int64_t bits = BitsOf(matrices.type);
  if (matrices.type == DataType::kFloat8E8M0 && (HoldsScales(matrices.pattern) || matrices.pattern == Pattern::kZz)) {
    if (k_is_along_rows) {
      PairScales(matrices.columns, matrices.rows);
    } else {
      PairScales(matrices.rows, matrices.columns);
    }
    matrices.pitch /= 2;
    bits = 16;
  }
  const Side &rows = matrices.rows, &columns = matrices.columns;
  // Blocks whose own steps are 1 are the pieces of strips.
  const auto is_cut = [](const Side& side) { return side.block != 1 && side.step == 1; };
  const bool is_in_strips = is_cut(columns) || is_cut(rows);
  const bool is_transposed = is_in_strips ? !is_cut(columns) : StepOf(columns) != 1;
  const Side &down = is_transposed ? columns : rows, &along = is_transposed ? rows : columns;
  if (!IsEven(down) || (is_in_strips ? StepOf(down) != along.block : !IsEven(along) || StepOf(along) != 1)) {
    Fail(FindingKind::kBadParameter,
         "the strides of %s are those of no layout that a copy takes: ND, DN, NZ, ZN, or one of scales", name);
  }
  if (down.length() < 0 || along.length() < 0 || matrices.count < 0)
    Fail(FindingKind::kBadParameter, "%s has a negative extent; a slice may start past its tensor's end", name);
  return {matrices.at,
          bits,
          is_transposed,
          down.length(),
          along.length(),
          is_in_strips ? along.block_step : StepOf(down),
          is_in_strips ? along.block : 0,
          matrices.count,
          matrices.pitch};
}

void Intersect(Grid& a, Grid& b) {
  const auto meet = [](int64_t& x, int64_t& y) { x = y = std::min(x, y); };
  const bool agree = a.is_transposed == b.is_transposed;
  meet(a.lines, agree ? b.lines : b.length);
  meet(a.length, agree ? b.length : b.lines);
  meet(a.matrices, b.matrices);
}

}  // namespace belay::detail::te
