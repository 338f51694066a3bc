// Conversions that come with arithmetic.
#include <algorithm>

#include "belay/isa/vector_convert.h"
#include "belay/isa/vector_unary.h"
#include "runtime/execute/map_lanes.h"
#include "runtime/isa/access.h"

namespace belay::detail {
namespace {

/// Runs the plain instructions that this one stands for, with the intermediate values off the chip.
void BinaryThenConvert(std::byte* dst, const Sources& sources, size_t count, const void* context) {
  constexpr BinaryOp kFirstStep[] = {BinaryOp::kAddRelu, BinaryOp::kSubRelu, BinaryOp::kMul, BinaryOp::kAdd};
  constexpr size_t kChunkLanes = 1024;
  const auto& insn = *static_cast<const VectorBinaryConvert*>(context);
  const bool dequantizes = insn.op == NarrowingOp::kAddDequantRelu;
  const Saturation saturation = {.floats = insn.saturation.floats,
                                 .integers = !dequantizes || insn.saturation.integers};
  alignas(RepeatBuffer) std::byte between[kChunkLanes * sizeof(float)];
  for (size_t done = 0; done < count; done += kChunkLanes) {
    const Lanes lanes = Lanes::Counted(std::min(count - done, kChunkLanes), insn.lanes.per_repeat);
    const auto dense = [&](const std::byte* start, size_t skipped, DataType type) {
      return Operand::Dense({const_cast<std::byte*>(start) + skipped * BitsOf(type) / 8}, BitsOf(type),
                            lanes.per_repeat);
    };
    const Operand wide = dense(between, 0, insn.src_type), narrow = dense(dst, done, insn.dst_type);
    Execute(VectorBinary{kFirstStep[static_cast<int>(insn.op)], insn.src_type, wide,
                         dense(sources[0], done, insn.src_type), dense(sources[1], done, insn.src_type), lanes,
                         saturation});
    Execute(
        VectorConvert{insn.dst_type, insn.src_type, CastMode::kRint, narrow, wide, lanes, saturation, insn.deq_scale});
    if (dequantizes) Execute(VectorUnary{UnaryOp::kRelu, insn.dst_type, narrow, narrow, lanes});
  }
}

}  // namespace

void Execute(const VectorBinaryConvert& insn) {
  const uint32_t src_bits = BitsOf(insn.src_type);
  MapLanes(insn.lanes, {insn.dst, BitsOf(insn.dst_type)}, {{insn.lhs, src_bits}, {insn.rhs, src_bits}},
           &BinaryThenConvert, &insn);
}

void Execute(const VectorDequantize& insn) {
  constexpr uint32_t kBlockLanes = VectorDequantize::kBlockLanes;
  if (insn.lanes.repeats == 0) return;
  DequantParameters parameters[kBlockLanes];
  for (uint32_t i = 0; i < kBlockLanes; ++i) {
    parameters[i] = DequantParameters::Unpack(insn.per_lane ? insn.table.As<uint64_t>()[i] : insn.word);
  }
  RepeatBuffer staged;
  for (uint32_t repeat = 0; repeat < insn.lanes.repeats; ++repeat) {
    const LaneMask active = insn.lanes.MaskOf(repeat);
    int16_t values[kMaxLanes];
    std::copy_n(reinterpret_cast<const int16_t*>(LoadRepeat({insn.src, 16}, repeat, LaneEnd(active), staged)),
                kMaxLanes, values);
    std::byte* out = insn.dst.at.host + size_t{repeat} * insn.dst.repeat_stride * kBlockBytes +
                     (insn.to_upper_half ? kBlockLanes : 0);
    ForEachLaneRun(active, [&](uint32_t first, uint32_t count) {
      for (uint32_t lane = first; lane < first + count; ++lane) {
        const auto [scale, offset, is_signed] = parameters[lane % kBlockLanes];
        const IntegerRange range = RangeOf(is_signed ? DataType::kInt8 : DataType::kUint8);
        out[size_t{lane / kBlockLanes} * insn.dst.block_stride * kBlockBytes + lane % kBlockLanes] =
            static_cast<std::byte>(
                RoundToInteger(double{scale} * values[lane] + offset, range, Rounding::kNearestEven));
      }
    });
  }
}

}  // namespace belay::detail
