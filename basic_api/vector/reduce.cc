#include "belay/basic_api/vector/reduce.h"

#include "belay/basic_api/sync/event.h"

namespace belay::detail {
namespace {

using AscendC::HardEvent;

VectorReduce ReductionOf(const ReduceOperands& operands, ReduceScope scope, const Lanes& lanes) {
  VectorRegisters& registers = CurrentCore().vector;
  return {operands.op,
          scope,
          operands.type,
          operands.dst,
          1,
          {operands.src},
          lanes,
          &registers.results,
          registers.saturation.floats};
}

uint16_t Stride(const char* name, int32_t value) {
  CheckRange(name, value, 0, UINT16_MAX);
  return static_cast<uint16_t>(value);
}

template <typename Bits>
void StoreBits(Address dst, std::initializer_list<uint64_t> values) {
  if (reinterpret_cast<uintptr_t>(dst.host) % sizeof(Bits) != 0)
    Fail(FindingKind::kMisaligned, "dst does not start at a whole element");
  for (const uint64_t value : values) {
    ScalarElement<Bits>(ScalarAccess::Kind::kStore, dst) = static_cast<Bits>(value);
    dst = dst + sizeof(Bits);
  }
}

/// As on the device, the scalar unit stores the result, so these calls order it against the vector unit and MTE3.
void StoreResult(const ReduceOperands& operands, std::initializer_list<uint64_t> values) {
  if (operands.dst.memory != Memory::kUb) Fail(FindingKind::kBadParameter, "dst must be in UB");
  OrderPipes(HardEvent::V_S);
  (operands.type == DataType::kHalf ? StoreBits<uint16_t> : StoreBits<uint32_t>)(operands.dst, values);
  OrderPipes(HardEvent::S_V);
  OrderPipes(HardEvent::S_MTE3);
}

void FindExtreme(const ReduceOperands& operands, VectorReduce step, bool with_index) {
  // The device keeps a value and an index for each repeat. The result register already has the best of them all.
  step.layout = ExtremeLayout::kValue;
  step.dst_stride = 2;
  Issue(step);
  const VectorResults& results = *step.results;
  if (!with_index) return StoreResult(operands, {results.extreme});
  const uint32_t per_repeat = step.lanes.per_repeat;
  const uint32_t repeat_pitch = step.src.repeat_stride * per_repeat / kBlocksPerRepeat;
  StoreResult(operands, {results.extreme,
                         results.extreme_index / per_repeat * repeat_pitch + results.extreme_index % per_repeat});
}

/// A chip with vector registers needs neither scratch nor the scalar unit. Returns false on other chips.
bool ReducesAtOnce(const VectorReduce& step, bool with_index) {
  if (!CurrentCore().chip().has_vector_registers) return false;
  Issue(VectorReduceAll{step.op, step.type, step.dst, step.src, step.lanes, step.results, step.saturates, with_index});
  return true;
}

void SumAsTree(const ReduceOperands& operands, VectorReduce step) {
  const Address scratch = step.dst;
  while (step.lanes.repeats > 1) {
    Issue(step);
    AscendC::PipeBarrier<PIPE_V>();
    step.src = {scratch};
    step.lanes = Lanes::Counted(step.lanes.repeats, step.lanes.per_repeat);
  }
  step.scope = ReduceScope::kTotal;
  Issue(step);
  StoreResult(operands, {step.results->sum});
}

}  // namespace

void ReduceGroups(const ReduceOperands& operands, ReduceScope scope, const Lanes& lanes, int32_t repeats,
                  ReduceStrides strides, ExtremeLayout layout) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  if (!CurrentCore().vector.counter_mode) CheckRange("repeatTime", repeats, 0, 255);
  VectorReduce insn = ReductionOf(operands, scope, lanes);
  insn.dst_stride = Stride("dstRepStride", strides.dst_repeat);
  insn.src.block_stride = Stride("srcBlkStride", strides.src_block);
  insn.src.repeat_stride = Stride("srcRepStride", strides.src_repeat);
  insn.layout = layout;
  insn.stores_idle_groups = CurrentCore().chip().stores_idle_groups;
  Issue(insn);
}

void ReduceAll(const ReduceOperands& operands, Address scratch, const Lanes& lanes, int32_t src_stride,
               bool with_index) noexcept {
  if (!RunsHere(Unit::kVector) || lanes.repeats == 0) return;
  CheckRange("repeatTime", static_cast<int32_t>(lanes.repeats), 0, INT32_MAX);
  VectorReduce step = ReductionOf(operands, ReduceScope::kRepeat, lanes);
  step.src.repeat_stride = Stride("srcRepStride", src_stride);
  if (ReducesAtOnce(step, with_index)) return;
  if (with_index && lanes.repeats == 1) return Issue(step);
  step.dst = scratch;
  if (operands.op == ReduceOp::kSum) {
    SumAsTree(operands, step);
  } else {
    FindExtreme(operands, step, with_index);
  }
}

void SumInOrder(const ReduceOperands& operands, const Lanes& lanes) noexcept {
  if (!RunsHere(Unit::kVector) || lanes.repeats == 0) return;
  const VectorReduce insn = ReductionOf(operands, ReduceScope::kTotal, lanes);
  if (ReducesAtOnce(insn, false)) return;
  Issue(insn);
  StoreResult(operands, {insn.results->sum});
}

const VectorResults& ReadVectorResults() noexcept {
  const CoreState& core = CurrentCore();
  if (core.tracks_order && RunsHere(Unit::kVector)) OrderPipes(HardEvent::V_S);
  return core.vector.results;
}

}  // namespace belay::detail
