#include "belay/isa/vector_reduce.h"

#include "runtime/isa/footprint.h"

namespace belay::detail {
namespace {

/// A bit for each group of `group` lanes that has an active one.
LaneMask ActiveGroups(LaneMask mask, uint32_t group) {
  if (IsPrefix(mask)) return FirstLanes(CeilDivide(LaneEnd(mask), group));
  LaneMask groups = 0;
  for (uint32_t i = 0; i * group < kMaxLanes; ++i) {
    if (((mask >> (i * group)) & FirstLanes(group)) != 0) groups |= LaneMask{1} << i;
  }
  return groups;
}

void AddResults(const VectorReduce& insn, LaneMask mask, uint32_t first_repeat, uint32_t repeats,
                Footprint& footprint) {
  const uint32_t bytes = insn.result_bytes();
  const uint64_t pitch = uint64_t{insn.dst_stride} * insn.repeat_result_bytes();
  ForEachLaneRun(ActiveGroups(mask, insn.lanes_per_result()), [&](uint32_t first, uint32_t count) {
    Access& dst = footprint.Add("dst", AccessMode::kWrite, insn.dst + (first_repeat * pitch + first * bytes),
                                BitsOf(insn.type), {count * bytes, {repeats, pitch}});
    dst.alignment = first == 0 ? std::min(insn.repeat_result_bytes(), kBlockBytes) : bytes;
  });
}

}  // namespace

void Describe(const VectorReduceAll& insn, Footprint& footprint) {
  footprint.reaches_outside_memory = true;
  footprint.RequireType(TypesOfReduceAll(insn.op), insn.type);
  footprint.pipe = Pipe::kVector;
  footprint.flow = Flow::kReduce;
  footprint.work = {Effort::kTreeReduce};
  if (insn.lanes.repeats == 0) return;
  const uint32_t bits = BitsOf(insn.type);
  RequireMemory("dst", insn.dst, Memory::kUb);
  footprint.Add("src", AccessMode::kRead, insn.src, bits, insn.lanes);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, bits, {bits / (insn.with_index ? 4U : 8U)}).alignment = bits / 8;
}

void Describe(const VectorReduce& insn, Footprint& footprint) {
  footprint.reaches_outside_memory = true;
  footprint.RequireType(TypesOf(insn.scope), insn.type);
  footprint.pipe = Pipe::kVector;
  footprint.flow = Flow::kReduce;
  const bool is_shallow =
      insn.scope == ReduceScope::kPair || (insn.scope == ReduceScope::kBlock && BitsOf(insn.type) == 32);
  if (!is_shallow) footprint.work = {Effort::kTreeReduce};
  const Lanes& lanes = insn.lanes;
  footprint.Add("src", AccessMode::kRead, insn.src, BitsOf(insn.type), lanes);
  if (insn.scope == ReduceScope::kTotal || lanes.repeats == 0) return;
  RequireMemory("dst", insn.dst, Memory::kUb);
  if (insn.stores_idle_groups) return AddResults(insn, FirstLanes(lanes.per_repeat), 0, lanes.repeats, footprint);
  if (lanes.mask == lanes.last_mask || insn.scope == ReduceScope::kRepeat) {
    return AddResults(insn, lanes.mask, 0, lanes.repeats, footprint);
  }
  AddResults(insn, lanes.mask, 0, lanes.repeats - 1, footprint);
  AddResults(insn, lanes.last_mask, lanes.repeats - 1, 1, footprint);
}

}  // namespace belay::detail
