#include "belay/basic_api/cube/fixpipe.h"

#include <algorithm>

#include "belay/basic_api/sync/barrier.h"

namespace belay::detail {
namespace {

/// The quantisation words that the fixpipe buffer takes at once.
constexpr uint32_t kScalesAtOnce = 256;

void StoreWithScalesFromL1(const ProductStore& whole, Address scales, UbTarget target) {
  const uint32_t unit = CurrentCore().chip().fixpipe_copy_unit;
  CurrentCore().cube.scales_offset = 0;
  for (uint32_t first = 0; first < whole.columns; first += kScalesAtOnce) {
    ProductStore piece = whole;
    piece.columns = static_cast<uint16_t>(std::min(kScalesAtOnce, whole.columns - first));
    piece.src = whole.src + first / kProductColumns * whole.src_pitch();
    piece.dst = whole.dst + (whole.layout == ProductLayout::kRows
                                 ? first * whole.dst_bytes()
                                 : first / (whole.is_in_strips() ? whole.strip_columns() : 1) * whole.dst_pitch());
    const Bursts words = {1, CeilDivide<uint64_t>(piece.columns * sizeof(uint64_t), unit)};
    AscendC::PipeBarrier<PIPE_FIX>();
    Issue(BurstCopy::OfBlocks(OnChipAddress(Memory::kFixpipe, 0), scales + first * sizeof(uint64_t), words, 64, {},
                              unit));
    AscendC::PipeBarrier<PIPE_FIX>();
    IssueWithRegisters(piece, target);
  }
}

}  // namespace

void StoreProduct(const ProductStore& insn, const Address* scales, UbTarget target) noexcept {
  if (!RunsHere(Unit::kCube)) return;
  if (scales != nullptr) {
    if (!ScalesEachColumn(insn.mode))
      Fail(FindingKind::kBadParameter, "with cbufWorkspace, quantPre must be a mode for each column, such as VDEQF16");
    return StoreWithScalesFromL1(insn, *scales, target);
  }
  AscendC::PipeBarrier<PIPE_FIX>();
  IssueWithRegisters(insn, target);
}

void RunFixpipe(const ProductOperands& operands, const AscendC::FixpipeParamsV220& params, bool row_major,
                const Address* scales) noexcept {
  if (!RunsHere(Unit::kCube)) return;
  const ProductStore insn = {
      operands.dst,      operands.src,     operands.dst_type,
      operands.src_type, params.mSize,     params.nSize,
      params.srcStride,  params.dstStride, ProductLayoutOf(operands.dst, row_major, params.isChannelSplit),
      params.quantPre,   params.reluEn,    static_cast<UnitFlag>(params.unitFlag)};
  CubeRegisters& registers = CurrentCore().cube;
  if (insn.layout == ProductLayout::kRows) {
    registers.batch = {params.ndNum, params.srcNdStride, params.dstNdStride, CurrentCore().chip().batch_stride_unit};
  }
  if (ScalesAllColumns(insn.mode)) registers.scale = params.deqScalar;
  StoreProduct(insn, scales, UbTarget::kFirst);
}

void CopyProduct(const ProductOperands& operands, const AscendC::DataCopyCO12DstParams& params) noexcept {
  if (!RunsHere(Unit::kCube)) return;
  CheckRange("reluPre", params.reluPre, 0, 1);
  CheckRange("clipReluPre", params.clipReluPre, 0, 0);
  CheckRange("eltWiseOp", params.eltWiseOp, 0, 0);
  IssueWithRegisters(ProductStore{operands.dst, operands.src, operands.dst_type, operands.src_type, params.mSize,
                                  params.nSize, params.srcStride, params.dstStride,
                                  ProductLayoutOf(operands.dst, params.nz2ndEn, params.channelSplit), params.quantPre,
                                  params.reluPre != 0, static_cast<UnitFlag>(params.unitFlag)});
}

}  // namespace belay::detail
