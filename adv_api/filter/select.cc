#include "belay/adv_api/filter/select.h"

#include <cmath>

#include "adv_api/compose/scratch.h"
#include "belay/basic_api/vector/detail/staging.h"
#include "belay/core/report.h"

namespace belay::detail {
namespace {

/// Copies the rows of `mask` end to end into scratch space, as integers that Convert takes.
Matrix Pack(const Matrix& mask, Tile& tile) {
  const DataType type = mask.BytesOf(1) == 1   ? DataType::kUint8
                        : mask.BytesOf(1) == 2 ? DataType::kInt16
                                               : DataType::kInt32;
  const Matrix packed = tile.Take(1, mask.rows * mask.columns, type);
  Copy({packed.at, mask.type, mask.rows, mask.columns, mask.columns}, mask);
  return packed;
}

/// A bit for each element of the tile, set where the source is kept.
Address SelectorOf(const Matrix& mask, MaskRule rule, Tile& tile) {
  if (rule == MaskRule::kBitKeeps)
    return Pack(mask.Rows(tile.first, tile.rows).Columns(tile.first_column / 8, CeilDivide(tile.columns, 8U)), tile).at;
  const Matrix flags = Pack(tile.Of(mask), tile);
  const Matrix numbers =
      flags.type == DataType::kUint8
          ? tile.Take(1, flags.columns, DataType::kHalf)
          : flags.Reshaped(1, flags.columns, flags.type == DataType::kInt16 ? DataType::kHalf : DataType::kFloat);
  Convert(numbers, flags);
  const Lanes lanes = Lanes::Counted(numbers.columns, LanesPerRepeat(BitsOf(numbers.type)));
  const Address bits = tile.Take(1, lanes.repeats * lanes.per_repeat / 8, DataType::kUint8).at;
  Issue(VectorCompare{rule == MaskRule::kZeroKeeps ? Relation::kEqual : Relation::kNotEqual,
                      numbers.type,
                      bits,
                      {numbers.at},
                      Scalar{},
                      lanes});
  Finish();
  return bits;
}

}  // namespace

void Run(const MaskedChoiceCall& call) noexcept {
  const uint32_t rows = call.rows, columns = call.columns;
  if (!(call.scale >= 1 && call.scale < INFINITY))
    Fail(FindingKind::kBadParameter, "keepProb must be above 0 and at most 1");
  const uint32_t mask_columns = call.rule == MaskRule::kBitKeeps ? CeilDivide(columns, 8U) : columns;
  if (rows > 1) CheckRange("maskLastAxis", call.mask_pitch, mask_columns, UINT32_MAX);
  const Matrix src = AlignedMatrixOf("the source", call.src, rows, columns, columns),
               dst = AlignedMatrixOf("dst", call.dst, rows, columns, columns);
  const Matrix mask = MatrixOf("the mask", call.mask, rows, mask_columns, call.mask_pitch);
  RequireSameOrApart(dst, src);
  OverwriteStagingArea(kCopiesStagedBySelect * dst.BytesOf(1));
  UseScratchWithoutRegisters(call.scratch, call.need, {src, dst, mask});
  const WorkingSpace space(working_needs::MaskedChoice(mask.BytesOf(1)), PiecesOf(rows, columns));
  space.ForEachTile(rows, columns, [&](Tile& tile) {
    // A tile is whole rows or part of one, so its elements adjoin.
    const Lanes lanes = Lanes::Counted(tile.rows * tile.columns, LanesPerRepeat(BitsOf(dst.type)));
    const Selector selector = {Selector::Kind::kAdvancing, SelectorOf(mask, call.rule, tile)};
    Issue(VectorSelect{dst.type, {tile.Of(dst).at}, selector, {tile.Of(src).at}, call.otherwise, lanes});
    Finish();
    if (call.scale != 1) Apply(ScalarOp::kMul, tile.Of(dst), tile.Of(dst), call.scale);
  });
}

}  // namespace belay::detail
