// Conversions that come with arithmetic.
#include <algorithm>

#include "belay/isa/vector_convert.h"
#include "belay/isa/vector_unary.h"
#include "runtime/execute/map_lanes.h"
#include "runtime/isa/access.h"

namespace belay::detail {
namespace {

/// Runs the plain instructions that this one stands for on a few lanes, with the intermediate values off the chip.
class Narrowing {
 public:
  static constexpr size_t kMostLanes = 512;

  Narrowing(const VectorBinaryConvert& insn, size_t count)
      : insn_(insn), lanes_(Lanes::Counted(count, std::min(insn.lanes.per_repeat, LanesPerRepeat(32)))) {}

  void Run(std::byte* dst, const std::byte* lhs, const std::byte* rhs) {
    constexpr BinaryOp kFirstStep[] = {BinaryOp::kAddRelu, BinaryOp::kSubRelu, BinaryOp::kMul, BinaryOp::kAdd};
    const bool dequantizes = insn_.op == NarrowingOp::kAddDequantRelu;
    const Saturation saturation = {
        .floats = insn_.saturation.floats,
        .integers = (!dequantizes && insn_.src_type != DataType::kInt64) || insn_.saturation.integers};
    const DataType type = insn_.op == NarrowingOp::kExpSub ? DataType::kFloat : insn_.src_type;
    const Operand narrow = Dense(dst, insn_.dst_type);
    const Operand wide = type == insn_.dst_type ? narrow : Dense(between_[0], type);
    if (insn_.op == NarrowingOp::kExpSub) {
      Execute(VectorBinary{BinaryOp::kSub, type, wide, AsFloats(lhs, between_[0]), AsFloats(rhs, between_[1]), lanes_});
      Execute(VectorUnary{UnaryOp::kExp, type, wide, wide, lanes_, {}, true});
    } else if (insn_.op == NarrowingOp::kMulScalar) {
      Execute(VectorScalar{ScalarOp::kMul, type, wide, Dense(lhs, type), {insn_.deq_scale}, lanes_});
    } else {
      Execute(VectorBinary{kFirstStep[Index(insn_.op)], type, wide, Dense(lhs, type), Dense(rhs, type), lanes_,
                           saturation});
    }
    const CastMode mode = insn_.op == NarrowingOp::kMulScalar ? CastMode::kRound : CastMode::kRint;
    if (type != insn_.dst_type)
      Execute(VectorConvert{insn_.dst_type, type, mode, narrow, wide, lanes_, saturation, insn_.deq_scale});
    if (dequantizes) Execute(VectorUnary{UnaryOp::kRelu, insn_.dst_type, narrow, narrow, lanes_});
  }

 private:
  Operand Dense(const std::byte* start, DataType type) const {
    return Operand::Dense({const_cast<std::byte*>(start)}, BitsOf(type), lanes_.per_repeat);
  }

  Operand AsFloats(const std::byte* source, std::byte* buffer) const {
    if (insn_.src_type == DataType::kFloat) return Dense(source, DataType::kFloat);
    const Operand wide = Dense(buffer, DataType::kFloat);
    Execute(
        VectorConvert{DataType::kFloat, insn_.src_type, CastMode::kNone, wide, Dense(source, insn_.src_type), lanes_});
    return wide;
  }

  const VectorBinaryConvert& insn_;
  const Lanes lanes_;
  alignas(RepeatBuffer) std::byte between_[2][kMostLanes * sizeof(int64_t)];
};

void BinaryThenConvert(std::byte* dst, const Sources& sources, size_t count, const void* context) {
  const auto& insn = *static_cast<const VectorBinaryConvert*>(context);
  for (size_t done = 0; done < count; done += Narrowing::kMostLanes) {
    const size_t skipped = done * BitsOf(insn.src_type) / 8;
    Narrowing(insn, std::min(count - done, Narrowing::kMostLanes))
        .Run(dst + done * BitsOf(insn.dst_type) / 8, sources[0] + skipped, sources[1] + skipped);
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
