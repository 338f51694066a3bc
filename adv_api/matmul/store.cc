#include "adv_api/matmul/store.h"

#include "adv_api/matmul/operand_feed.h"
#include "belay/basic_api/cube/fixpipe.h"

namespace belay::detail::gemm {
namespace {

using AscendC::HardEvent;

/// Where a block starts in its destination, in elements, and the stride as Fixpipe takes it.
struct Placement {
  int64_t offset, stride;
};

int64_t StoredColumns(const ProductKind& kind, const FinishedBlock& block) {
  return RoundUpTo(block.plan.b.outer.LengthOf(block.step.column),
                   kind.split == Split::kColumns ? 2 * kFractalEdge : 1);
}

Placement PlacementOf(const ProductKind& kind, const Product& product, const FinishedBlock& block,
                      const Destination& to, bool row_major) {
  const Cutting &m = block.plan.a.outer, &n = block.plan.b.outer;
  const int64_t row_halves = kind.split == Split::kRows ? 2 : 1, column_halves = kind.split == Split::kColumns ? 2 : 1;
  const int64_t first_row = block.step.row * m.base / row_halves,
                first_column = block.step.column * n.base / column_halves;
  const int64_t next_in_sequence = block.ordinal * m.base * n.base / (row_halves * column_halves);
  if (kind.c.format == CubeFormat::COLUMN_MAJOR) {
    if (to.sequential) return {next_in_sequence, m.LengthOf(block.step.row)};
    return {first_column * product.tiling.M + first_row, product.tiling.M};
  }
  if (row_major) {
    const int64_t columns = StoredColumns(kind, block) / column_halves;
    if (to.sequential)
      return {next_in_sequence, to.at.memory == Memory::kUb ? PaddedColumns(kind.c, columns) : columns};
    const int64_t pitch = PaddedColumns(kind.c, product.c_columns != 0 ? product.c_columns : product.tiling.N);
    return {first_row * pitch + first_column, pitch};
  }
  const int64_t bytes = BitsOf(kind.c.type) / 8;
  const int64_t width = kind.config.isEnableChannelSplit ? 8 : bytes == 1 ? 32 : 16;
  const int64_t rows = to.sequential                      ? RoundUpTo(m.LengthOf(block.step.row), kFractalEdge)
                       : to.at.memory == Memory::kL1      ? RoundUpTo(m.length, kFractalEdge)
                       : kind.config.isEnableChannelSplit ? RoundUpTo<int64_t>(product.tiling.M, kFractalEdge)
                                                          : product.tiling.M;
  return {to.sequential ? next_in_sequence : first_column * rows + first_row * width,
          rows * width * bytes / kBlockBytes};
}

UbTarget UbTargetOf(Split split, uint8_t sub_block) {
  switch (split) {
    case Split::kNone:
      return sub_block == 0 ? UbTarget::kFirst : UbTarget::kSecond;
    case Split::kRows:
      return UbTarget::kHalfOfRowsEach;
    case Split::kColumns:
      return UbTarget::kHalfOfColumnsEach;
  }
  __builtin_unreachable();
}

void CallBack(const ProductKind& kind, const Product& product, const FinishedBlock& block, Address dst,
              const AscendC::FixpipeParamsV220& params, bool row_major, Address scales) {
  const auto offset = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(block.accumulator.host));
  const AscendC::LocalTensor<int8_t> tensor(AscendC::TPosition::CO1, offset, block.plan.accumulator_bytes);
  const AscendC::DataCopyOutParams told = {
      .quantMode = static_cast<uint8_t>(params.quantPre),
      .cBurstNum = CeilDivide<uint16_t>(params.nSize, kProductColumns),
      .burstLen = static_cast<uint16_t>(params.mSize * kProductRowBytes / kBlockBytes),
      .dstStride = params.dstStride,
      .oriNSize = row_major ? params.nSize : uint16_t{0},
      .quantScalar = params.deqScalar,
      .curM = static_cast<int>(block.step.row),
      .curN = static_cast<int>(block.step.column),
      .cbufWorkspaceAddr = reinterpret_cast<uint64_t>(scales.host)};
  kind.store_c(dst.host, tensor, &told, product.user_info, product.user_data);
}

}  // namespace

QuantMode_t ConversionOf(const ProductKind& kind, const Product& product) {
  const DataType from = ProductTypeOf(kind.a.type),
                 to = kind.c.type == DataType::kUint8 ? DataType::kInt8 : kind.c.type;
  const ProductConversion* chosen = nullptr;
  for (const ProductConversion& each : kProductConversions) {
    if (each.from != from || each.to != to || (each.is_extended && !CurrentCore().chip().has_extended_fixpipe))
      continue;
    if (chosen == nullptr || (!chosen->scales && product.scaling != Scaling::kNone)) chosen = &each;
  }
  if (chosen == nullptr)
    Fail(FindingKind::kBadParameter, "operands of %s give no C of %s", NameOf(kind.a.type), NameOf(kind.c.type));
  if (chosen->scales && product.scaling == Scaling::kNone) {
    Fail(FindingKind::kBadParameter, "a C of %s from operands of %s needs SetQuantScalar or SetQuantVector",
         NameOf(kind.c.type), NameOf(kind.a.type));
  }
  return static_cast<QuantMode_t>(chosen->mode - (chosen->scales && product.scaling == Scaling::kEachColumn ? 1 : 0));
}

int64_t PaddedColumns(const MatrixKind& c, int64_t columns) {
  return c.format == CubeFormat::ND_ALIGN ? RoundUpTo<int64_t>(columns, 8 * kBlockBytes / BitsOf(c.type)) : columns;
}

Address ScalesInL1(const Product& product, int64_t column, int64_t count, Address room) {
  constexpr int64_t kWordBytes = sizeof(uint64_t);
  const Address words = OnCubeCore(product.scales) + column * product.tiling.baseN * kWordBytes;
  if (words.memory == Memory::kL1) return words;
  LoadRow(room, words, count * kWordBytes);
  OrderPipes(HardEvent::MTE2_FIX);
  return room;
}

void StoreBlock(const ModuleCall& call, const FinishedBlock& block, const Destination& to) {
  const ProductKind& kind = *call.kind;
  const Product& product = call.product;
  const bool row_major = kind.c.format != CubeFormat::NZ && to.at.memory != Memory::kL1;
  const auto [offset, stride] = PlacementOf(kind, product, block, to, row_major);
  const int64_t rows = block.plan.a.outer.LengthOf(block.step.row);
  AscendC::FixpipeParamsV220 params(StoredColumns(kind, block),
                                    RoundUpTo<int64_t>(rows, kind.split == Split::kRows ? 2 : 1),
                                    RoundUpTo(rows, kFractalEdge), stride, kind.config.enableRelu);
  params.quantPre = ConversionOf(kind, product);
  params.deqScalar = product.scale;
  params.unitFlag = static_cast<uint8_t>(block.has_unit_flags ? UnitFlag::kFlip : UnitFlag::kOff);
  params.isChannelSplit = kind.config.isEnableChannelSplit;

  const int64_t columns = block.plan.b.outer.LengthOf(block.step.column);
  const bool has_scales = ScalesEachColumn(params.quantPre) && kind.modules.store == nullptr;
  const Address scales = has_scales ? ScalesInL1(product, block.step.column, columns, call.staged_scales) : Address{};
  const Address dst = OnCubeCore(to.at) + offset * BitsOf(kind.c.type) / 8;
  AtomicMode& mode = CurrentCore().copy.atomic;
  const AtomicMode kernels_mode = mode;
  if (to.atomic != 0) mode = {static_cast<AtomicOperation>(to.atomic), kind.c.type};
  if (dst.memory == Memory::kL1) OrderPipes(HardEvent::MTE1_FIX);
  if (kind.modules.store != nullptr) {
    // The module finds the block's place in C itself, unless the blocks are written one after another.
    Destination place = to;
    place.at = to.sequential ? dst : OnCubeCore(to.at);
    kind.modules.store(call, place, block.accumulator,
                       {static_cast<int32_t>(block.step.row), static_cast<int32_t>(block.step.column),
                        static_cast<int32_t>(rows), static_cast<int32_t>(columns)});
  } else if (kind.store_c != nullptr && dst.memory == Memory::kGlobal) {
    CallBack(kind, product, block, dst, params, row_major, scales);
  } else {
    const ProductLayout layout = kind.c.format == CubeFormat::COLUMN_MAJOR
                                     ? ProductLayout::kColumns
                                     : ProductLayoutOf(dst, row_major, params.isChannelSplit);
    CurrentCore().cube.batch = {};
    CurrentCore().cube.scale = product.scale;
    StoreProduct(
        {dst, block.accumulator, kind.c.type, ProductTypeOf(kind.a.type), params.mSize, params.nSize, params.srcStride,
         params.dstStride, layout, params.quantPre, params.reluEn, static_cast<UnitFlag>(params.unitFlag)},
        has_scales ? &scales : nullptr, UbTargetOf(kind.split, to.sub_block));
  }
  mode = kernels_mode;
  if (has_scales) OrderPipes(HardEvent::FIX_MTE2);
  if (dst.memory == Memory::kL1) OrderPipes(HardEvent::FIX_MTE1);
}

}  // namespace belay::detail::gemm
