// Reductions of integers, and of whole tensors.
#include <algorithm>
#include <cstring>
#include <vector>

#include "runtime/execute/map_lanes.h"
#include "runtime/execute/plain_lanes.h"
#include "runtime/isa/access.h"

namespace belay::detail {
namespace {

/// A sum that wraps, or an extreme and the first lane that holds it.
template <typename T>
struct IntegerTotal {
  void Add(const Operand& src, const Lanes& lanes, uint32_t repeat, uint64_t first_index) {
    RepeatBuffer staging;
    const LaneMask mask = lanes.MaskOf(repeat);
    const auto* values = reinterpret_cast<const T*>(LoadRepeat({src, kBitsOf<T>}, repeat, LaneEnd(mask), staging));
    ForEachLaneRun(mask, [&](uint32_t first, uint32_t count) {
      for (uint32_t lane = first; lane < first + count; ++lane, is_empty = false) {
        const T value = values[lane], best = static_cast<T>(bits);
        if (op == ReduceOp::kSum) {
          bits += static_cast<uint64_t>(value);
        } else if (is_empty || (op == ReduceOp::kMax ? value > best : value < best)) {
          bits = static_cast<uint64_t>(value);
          index = first_index + lane;
        }
      }
    });
  }

  ReduceOp op;
  bool is_empty = true;
  uint64_t bits = 0, index = 0;
};

/// Returns the bits of the result. Its index, if any, is counted across repeats.
uint64_t ReduceFloats(const VectorReduceAll& insn) {
  thread_local std::vector<RepeatBuffer> partial;
  partial.resize(std::max<size_t>(partial.size(), insn.lanes.repeats / insn.lanes.per_repeat + 2));
  const Address scratch = {partial.front().bytes};
  VectorReduce step = {insn.op,  ReduceScope::kRepeat, insn.type,    scratch,        1,
                       insn.src, insn.lanes,           insn.results, insn.saturates, ExtremeLayout::kValue};
  for (Execute(step); insn.op == ReduceOp::kSum && step.lanes.repeats > 1; Execute(step)) {
    step.src = {scratch};
    step.lanes = Lanes::Counted(step.lanes.repeats, step.lanes.per_repeat);
  }
  if (insn.op != ReduceOp::kSum) return insn.results->extreme;
  return insn.type == DataType::kHalf ? *scratch.As<uint16_t>() : *scratch.As<uint32_t>();
}

}  // namespace

void ExecutePlainly(const VectorReduce& insn) {
  VisitInteger(insn.type, [&]<typename T>(T) {
    const ExtremeLayout layout = insn.finds_extremes() ? insn.layout : ExtremeLayout::kValue;
    for (uint32_t repeat = 0; repeat < insn.lanes.repeats; ++repeat) {
      IntegerTotal<T> total = {insn.op};
      total.Add(insn.src, insn.lanes, repeat, 0);
      const bool index_first = layout == ExtremeLayout::kIndex || layout == ExtremeLayout::kIndexValue;
      std::byte* result = insn.dst.host + size_t{repeat} * insn.dst_stride * insn.result_bytes();
      std::memcpy(result, index_first ? &total.index : &total.bits, insn.result_bytes());
      if (layout == ExtremeLayout::kValueIndex || layout == ExtremeLayout::kIndexValue)
        std::memcpy(result + sizeof(T), index_first ? &total.bits : &total.index, sizeof(T));
    }
  });
}

void Execute(const VectorReduceAll& insn) {
  const Lanes& lanes = insn.lanes;
  if (lanes.repeats == 0) return;
  uint64_t bits = 0, lane = 0;
  if (IsFloat(insn.type)) {
    bits = ReduceFloats(insn);
    lane = insn.results->extreme_index;
  } else {
    VisitInteger(insn.type, [&]<typename T>(T) {
      IntegerTotal<T> total = {insn.op};
      for (uint32_t repeat = 0; repeat < lanes.repeats; ++repeat)
        total.Add(insn.src, lanes, repeat, uint64_t{repeat} * lanes.per_repeat);
      bits = total.bits;
      lane = total.index;
    });
  }
  (insn.op == ReduceOp::kSum ? insn.results->sum : insn.results->extreme) = bits;
  const size_t bytes = BitsOf(insn.type) / 8;
  const uint64_t index =
      lane / lanes.per_repeat * insn.src.repeat_stride * kBlockBytes / bytes + lane % lanes.per_repeat;
  std::memcpy(insn.dst.host, &bits, bytes);
  if (insn.with_index) std::memcpy(insn.dst.host + bytes, &index, bytes);
}

}  // namespace belay::detail
