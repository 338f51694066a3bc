#include "belay/isa/vector_compare.h"

#include "runtime/isa/footprint.h"

namespace belay::detail {

void Describe(const VectorCompare& insn, Footprint& footprint) {
  footprint.reaches_outside_memory = insn.result_register != nullptr;
  RequireRange("cmpMode", static_cast<int>(insn.relation), 0, static_cast<int>(Relation::kNotEqual));
  const auto takes = [&](Relation relation) { return TypesOf(relation).On(footprint.arch()).Contains(insn.type); };
  if (takes(Relation::kEqual) && !takes(insn.relation)) {
    Raise(FindingKind::kBadParameter, "{} compares {} only with CMPMODE::EQ", ArchitectureOf(footprint.arch()).name,
          NameOf(insn.type));
  }
  footprint.RequireType(TypesOf(insn.relation), insn.type);
  footprint.pipe = Pipe::kVector;
  const uint32_t bits = BitsOf(insn.type);
  footprint.Add("src0", AccessMode::kRead, insn.lhs, bits, insn.lanes);
  if (!insn.rhs.is_scalar) footprint.Add("src1", AccessMode::kRead, insn.rhs.vector, bits, insn.lanes);
  if (insn.result_register != nullptr || insn.lanes.repeats == 0) return;
  RequireMemory("dst", insn.dst, Memory::kUb);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, 1, {uint64_t{insn.lanes.repeats} * insn.lanes.per_repeat / 8});
}

void Describe(const VectorSelect& insn, Footprint& footprint) {
  footprint.RequireType(VectorSelect::kTypes, insn.type);
  footprint.pipe = Pipe::kVector;
  footprint.flow = Flow::kPermute;
  const Lanes& lanes = insn.lanes;
  if (insn.selector.kind != Selector::Kind::kRegister && lanes.repeats != 0) {
    RequireMemory("selMask", insn.selector.at, Memory::kUb);
    const uint64_t used = insn.selector.kind == Selector::Kind::kAdvancing ? LaneSpan(lanes) : LaneEnd(lanes.MaskOf(0));
    footprint.Add("selMask", AccessMode::kRead, insn.selector.at, 1, {CeilDivide<uint64_t>(used, 8)}).steers = true;
  }
  const uint32_t bits = BitsOf(insn.type);
  footprint.Add("src0", AccessMode::kRead, insn.if_set, bits, lanes);
  if (!insn.if_clear.is_scalar) footprint.Add("src1", AccessMode::kRead, insn.if_clear.vector, bits, lanes);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, bits, lanes);
}

void Describe(const CompareMaskMove& insn, Footprint& footprint) {
  footprint.reaches_outside_memory = true;
  const bool loads = insn.direction == CompareMaskMove::Direction::kLoad;
  const char* operand = loads ? "src" : "dst";
  RequireMemory(operand, insn.at, Memory::kUb);
  footprint.pipe = Pipe::kVector;
  footprint.Add(operand, loads ? AccessMode::kRead : AccessMode::kWrite, insn.at, 8, {sizeof(LaneMask)}).alignment =
      sizeof(LaneMask);
}

}  // namespace belay::detail
