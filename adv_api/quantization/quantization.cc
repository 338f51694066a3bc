#include "adv_api/compose/scratch.h"
#include "belay/adv_api/detail/rescale.h"
#include "belay/adv_api/quantization/anti_quant.h"
#include "belay/adv_api/quantization/dequant.h"
#include "belay/adv_api/quantization/quant.h"
#include "belay/core/report.h"

namespace belay::detail {
namespace {

/// A scale or an offset for the columns of a matrix: a row of them, or else one value.
struct ColumnParameter {
  Matrix row{};
  float value = 0;
};

ColumnParameter ColumnParameterOf(const char* name, const QuantParameter& parameter, uint32_t columns) {
  if (!parameter.tensor.is_present) return {{}, parameter.value};
  return {RowOf(name, parameter.tensor, columns)};
}

/// Scales or offsets a tile of `src` into `work`. `spare` has room for a row of the tile in work's type.
void ApplyParameter(BinaryOp op, const Matrix& work, const Matrix& src, const ColumnParameter& parameter,
                    const Tile& tile, const Matrix& spare) {
  if (parameter.row.rows == 0)
    return Apply(op == BinaryOp::kMul ? ScalarOp::kMul : ScalarOp::kAdd, work, src, parameter.value);
  Matrix row = parameter.row.Columns(tile.first_column, tile.columns);
  if (row.type != work.type) {
    const Matrix staged = spare.Reshaped(1, tile.columns, work.type);
    if (row.type == DataType::kUint64) {
      Move({staged.at, row.at, sizeof(float), sizeof(float), {tile.columns, sizeof(float), sizeof(uint64_t)}});
    } else {
      Convert(staged, row);
    }
    row = staged;
  }
  Apply(op, work, src, row.DownColumns());
}

void AntiQuantize(const WorkingSpace& space, const Matrix& dst, const Matrix& src, const ColumnParameter& offset,
                  const ColumnParameter& scale) {
  space.ForEachTile(dst.rows, dst.columns, [&](Tile& tile) {
    const bool stages = dst.type != DataType::kHalf;
    const Matrix work = stages ? tile.TakeTile() : tile.Of(dst), spare = stages ? tile.TakeTile() : work;
    const Matrix halves = stages ? spare.Reshaped(tile.rows, tile.columns, DataType::kHalf) : work;
    Convert(halves, tile.Of(src));
    Convert(work, halves);
    ApplyParameter(BinaryOp::kAdd, work, work, offset, tile, spare);
    ApplyParameter(BinaryOp::kMul, work, work, scale, tile, spare);
    Convert(tile.Of(dst), work);
  });
}

}  // namespace

void Run(const QuantCall& call) noexcept {
  const auto configured = [](uint32_t constant, uint32_t given) { return constant != 0 ? constant : given; };
  const uint32_t count = configured(call.config.calcCount, call.count);
  uint32_t rows = 1, columns = count;
  if (call.scale.tensor.is_present) {
    columns = configured(call.config.scaleCount, call.scale_count);
    if (columns == 0 || count % columns != 0) {
      Fail(FindingKind::kBadParameter, "calCount is %u, and must be a multiple of scaleCount, which is %u", count,
           columns);
    }
    if (call.offset.tensor.is_present)
      CheckRange("offsetCount", configured(call.config.offsetCount, call.offset_count), columns, columns);
    rows = count / columns;
  }
  if (call.dst.type != DataType::kInt8 || call.src.type == DataType::kBFloat16) {
    return Run(RescaleCall{
        call.dst, call.src, call.scale, call.offset, OffsetStep::kAfterScale, rows, columns, {Sharing::kAll, 1}});
  }

  const Matrix src = AlignedMatrixOf("srcTensor", call.src, rows, columns, columns),
               dst = AlignedMatrixOf("dstTensor", call.dst, rows, columns, columns);
  const ColumnParameter scale = ColumnParameterOf("scaleTensor", call.scale, columns),
                        offset = ColumnParameterOf("offsetTensor", call.offset, columns);
  AnyTensor allowed = call.scratch;
  allowed.size = std::min(allowed.size, configured(call.config.workLocalSize, allowed.size));
  UseScratchWithoutRegisters(allowed, device_scratch::Quant(count), {src, dst, scale.row, offset.row});
  const WorkingSpace space(working_needs::kQuant, PiecesOf(rows, columns));
  space.ForEachTile(rows, columns, [&](Tile& tile) {
    const Matrix work = tile.TakeTile(DataType::kHalf), spare = tile.TakeTile(DataType::kHalf);
    if (src.type != work.type) Convert(work, tile.Of(src));
    ApplyParameter(BinaryOp::kMul, work, src.type != work.type ? work : tile.Of(src), scale, tile, spare);
    ApplyParameter(BinaryOp::kAdd, work, work, offset, tile, spare);
    Convert(tile.Of(dst), work);
  });
}

void Run(const DequantCall& call) noexcept {
  auto [rows, pitch, columns] = call.params;
  CheckRange("calCount", columns, 1, pitch);
  const uint32_t per_block = 8 * kBlockBytes / BitsOf(call.dst.type);
  if (call.mode == AscendC::DEQUANT_WITH_SINGLE_ROW && rows == 1 && columns % per_block == 0 && pitch % columns == 0) {
    rows = pitch / columns;
    pitch = columns;
  }
  const Matrix src = AlignedMatrixOf("srcTensor", call.src, rows, columns, pitch);
  const Matrix dst = MatrixOf("dstTensor", call.dst, rows, columns, RoundUpTo(pitch, per_block));
  const ColumnParameter scale = ColumnParameterOf("deqScale", call.scale, columns);
  UseScratchWithoutRegisters(call.scratch, ScratchRange::OfRows(device_scratch::Dequant(columns), rows),
                             {src, dst, scale.row});
  const WorkingSpace space(working_needs::kDequant, PiecesOf(rows, columns));
  space.ForEachTile(rows, columns, [&](Tile& tile) {
    const Matrix work = dst.type == DataType::kFloat ? tile.Of(dst) : tile.TakeTile();
    Convert(work, tile.Of(src));
    ApplyParameter(BinaryOp::kMul, work, work, scale, tile, tile.TakeTile());
    Convert(tile.Of(dst), work);
  });
}

void Run(const AntiQuantCall& call) noexcept {
  const uint32_t count = call.src.size, k = call.k, groups = call.groups;
  const bool is_per_tensor = !call.scale.tensor.is_present;
  if (!is_per_tensor && (k == 0 || count % k != 0 || groups == 0 || groups > k)) {
    Fail(FindingKind::kBadParameter, "k is %u, which does not fit a source of %u elements in %u groups", k, count,
         groups);
  }
  const uint32_t rows = is_per_tensor ? 1 : call.is_transposed ? count / k : k, columns = rows == 0 ? 0 : count / rows;
  if (kSmallFloatTypes.Contains(call.src.type)) {
    return Run(RescaleCall{
        call.dst, call.src, call.scale, call.offset, OffsetStep::kBeforeScale, rows, columns,
        Sharing::OfGroups(is_per_tensor ? Sharing::kAll : CeilDivide(k, groups), call.is_transposed || is_per_tensor)});
  }

  const Matrix src = AlignedMatrixOf("src", call.src, rows, columns, columns),
               dst = AlignedMatrixOf("dst", call.dst, rows, columns, columns);
  const auto table_of = [&](const char* name, const QuantParameter& parameter) {
    if (!parameter.tensor.is_present) return Matrix{};
    return call.is_transposed ? MatrixOf(name, parameter.tensor, rows, groups, groups)
                              : MatrixOf(name, parameter.tensor, groups, columns, columns);
  };
  const Matrix offsets = table_of("offset", call.offset), scales = table_of("scale", call.scale);
  if (dst.type != DataType::kHalf) {
    const uint64_t scale_count = is_per_tensor ? 1 : count / k * groups;
    UseScratchWithoutRegisters(call.scratch, device_scratch::AntiQuant(count, k, scale_count, call.is_transposed),
                               {src, dst, offsets, scales});
  }
  const WorkingSpace space(working_needs::AntiQuant(dst.type != DataType::kHalf), PiecesOf(rows, columns));
  if (is_per_tensor) return AntiQuantize(space, dst, src, {{}, call.offset.value}, {{}, call.scale.value});

  const uint32_t group_size = CeilDivide(k, groups);
  if (call.is_transposed) WaitForVectorPipe();
  for (uint32_t first = 0, group = 0; first < k; first += group_size, ++group) {
    const uint32_t size = std::min(group_size, k - first);
    if (!call.is_transposed) {
      const auto row_of = [&](const Matrix& table) {
        return table.rows == 0 ? ColumnParameter{} : ColumnParameter{table.Rows(group, 1)};
      };
      AntiQuantize(space, dst.Rows(first, size), src.Rows(first, size), row_of(offsets), row_of(scales));
      continue;
    }
    for (uint32_t row = 0; row < rows; ++row) {
      const auto value_of = [&](const Matrix& table) {
        const Scalar bits = table.rows == 0 ? Scalar{} : ReadScalar(table, row, group);
        return ColumnParameter{{}, dst.type == DataType::kHalf ? float{bits.As<Half>()} : float{bits.As<BFloat16>()}};
      };
      AntiQuantize(space, dst.Rows(row, 1).Columns(first, size), src.Rows(row, 1).Columns(first, size),
                   value_of(offsets), value_of(scales));
    }
  }
}

}  // namespace belay::detail
