#include "belay/basic_api/sync/barrier.h"
#include "belay/basic_api/vector/bilinear.h"
#include "belay/basic_api/vector/gather.h"
#include "belay/basic_api/vector/transpose.h"
#include "belay/isa/copy.h"
#include "belay/isa/vector_binary.h"

namespace belay::detail {

uint64_t Compress(Address dst, Address src, Address pattern, uint8_t fixed_pattern, bool counts, uint32_t mask,
                  const AscendC::GatherMaskParams& params, uint32_t element_bits) noexcept {
  if (!RunsHere(Unit::kVector)) return 0;
  VectorRegisters& registers = CurrentCore().vector;
  registers.mask = mask;
  registers.counter_mode = false;
  Issue(VectorCompress{element_bits,
                       dst,
                       {src, params.src0BlockStride, params.src0RepeatStride},
                       params.repeatTimes,
                       counts ? mask : LanesPerRepeat(element_bits),
                       fixed_pattern,
                       pattern,
                       params.src1RepeatStride,
                       &registers.results,
                       WholeUb()});
  return registers.results.kept;
}

void TransposeChannels(Address dst, Address src, Address scratch, const AscendC::TransposeParamsExt& params,
                       uint32_t element_bits) noexcept {
  using AscendC::TransposeType;
  const TransposeType type = params.transposeType;
  if (!RunsHere(Unit::kVector) || type == TransposeType::TRANSPOSE_TYPE_NONE) return;
  if (type == TransposeType::TRANSPOSE_ND2ND_B16) {
    if (element_bits != 16) Fail(FindingKind::kBadParameter, "TRANSPOSE_ND2ND_B16 takes 16-bit elements");
    return Issue(MatrixTranspose{element_bits, dst, src, 1, kTransposedBlocks, kTransposedBlocks});
  }
  if (type != TransposeType::TRANSPOSE_NCHW2NHWC && type != TransposeType::TRANSPOSE_NHWC2NCHW) {
    Fail(FindingKind::kBadParameter, "transposeType %d belongs to the high-level Transpose", static_cast<int>(type));
  }
  const uint32_t channels = params.cSize;
  const uint32_t plane = uint32_t{params.hSize} * params.wSize;
  CheckRange("cSize", channels, 0, 4095);
  CheckRange("hSize * wSize", plane, 0, 4095);
  if (plane * element_bits / 8 % kBlockBytes != 0) {
    Fail(FindingKind::kBadParameter, "hSize * wSize is %u elements, which are not whole 32-byte blocks", plane);
  }
  const uint32_t tile_bytes = (element_bits == 8 ? 2 : 1) * kTransposedBlocks * kBlockBytes;
  if (type == TransposeType::TRANSPOSE_NCHW2NHWC) {
    return Issue(
        MatrixTranspose{element_bits, dst, src, params.nSize, channels, plane, scratch, (channels + 2) * tile_bytes});
  }
  Issue(
      MatrixTranspose{element_bits, dst, src, params.nSize, plane, channels, scratch, (2 * channels + 1) * tile_bytes});
}

void Interpolate(const Interpolation& call, MaskArgument mask) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  CheckRange("hRepeat", call.terms, 1, 255);
  CheckRange("vRepeat", call.rows, 1, 255);
  constexpr uint32_t kHalvesPerBlock = kBlockBytes / sizeof(Half);
  if (call.dst_row_elements % kHalvesPerBlock != 0) {
    Fail(FindingKind::kMisaligned, "vROffset is %u elements, which are not whole 32-byte blocks",
         call.dst_row_elements);
  }
  VectorRegisters& registers = CurrentCore().vector;
  registers.counter_mode = false;
  const Lanes row_lanes = LowerMask<true>(mask, call.rows, kMaxLanes);
  const uint32_t terms = call.terms * call.rows;
  const Lanes term_lanes = registers.ActiveLanes(terms, kMaxLanes);
  const Address products = call.scratch;
  const Address weights = products + terms * kRepeatBytes;

  Issue(VectorGather::OfBlocks({products}, call.values, call.offsets, terms, WholeUb()));
  Issue(BlockBroadcast{16, {weights}, call.weights, call.weighs_blocks ? terms : CeilDivide(terms, kBlocksPerRepeat)});
  AscendC::PipeBarrier<PIPE_V>();
  const Operand weight = call.weighs_blocks ? Operand{weights} : Operand{weights, 0, 1};
  Issue(
      VectorBinary{BinaryOp::kMul, DataType::kHalf, {products}, {products}, weight, term_lanes, registers.saturation});
  AscendC::PipeBarrier<PIPE_V>();

  const Operand sums = {products, 1, static_cast<uint16_t>(call.terms * kBlocksPerRepeat)};
  for (uint32_t term = 1; term < call.terms; ++term) {
    const Operand next = {products + term * kRepeatBytes, 1, sums.repeat_stride};
    Issue(VectorBinary{BinaryOp::kAdd, DataType::kHalf, sums, next, sums, row_lanes, registers.saturation});
    AscendC::PipeBarrier<PIPE_V>();
  }
  const auto row_stride = static_cast<uint16_t>(call.dst_row_elements / kHalvesPerBlock);
  Issue(VectorCopy{16, {call.dst, call.dst_block_stride, row_stride}, sums, row_lanes});
}

}  // namespace belay::detail
