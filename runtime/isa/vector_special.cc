#include "belay/isa/vector_special.h"

#include "runtime/isa/footprint.h"

namespace belay::detail {

void Describe(const VectorSpecial& insn, Footprint& footprint) {
  footprint.RequireType(TypesOf(insn.op), insn.type);
  const uint32_t bits = BitsOf(insn.type);
  Describe(DiscardScratch{insn.scratch, insn.scratch_bytes}, footprint);
  if (!insn.x.is_scalar)
    footprint.Add(TakesY(insn.op) ? "src0" : "src", AccessMode::kRead, insn.x.vector, bits, insn.lanes);
  if (TakesY(insn.op) && !insn.y.is_scalar) footprint.Add("src1", AccessMode::kRead, insn.y.vector, bits, insn.lanes);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, bits, insn.lanes);
}

void Describe(const Rearrange& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kVector;
  footprint.flow = Flow::kPermute;
  const auto add = [&](const char* operand, AccessMode mode, Address start, uint32_t Rearrange::Axis::* pitch) {
    RequireMemory(operand, start, Memory::kUb);
    const auto axis = [&](const Rearrange::Axis& each) { return Axis{each.count, each.*pitch}; };
    const Strided shape = {insn.run_bytes, axis(insn.inner), axis(insn.middle), axis(insn.outer)};
    footprint.Add(operand, mode, start, 8 * insn.element_bytes, shape).alignment = insn.element_bytes;
  };
  add("src", AccessMode::kRead, insn.src, &Rearrange::Axis::src_pitch);
  add("dst", AccessMode::kWrite, insn.dst, &Rearrange::Axis::dst_pitch);
}

void Describe(const DiscardScratch& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kVector;
  if (insn.bytes == 0) return;
  RequireMemory("sharedTmpBuffer", insn.start, Memory::kUb);
  footprint.Add("sharedTmpBuffer", AccessMode::kClobber, insn.start, 8, {insn.bytes});
}

}  // namespace belay::detail
