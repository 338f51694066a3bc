#include "belay/isa/vector_binary.h"

#include "runtime/isa/footprint.h"

namespace belay::detail {

void Describe(const VectorBinary& insn, Footprint& footprint) {
  footprint.RequireType(TypesOf(insn.op), insn.type);
  footprint.pipe = Pipe::kVector;
  const uint32_t bits = BitsOf(insn.type);
  footprint.Add("src0", AccessMode::kRead, insn.lhs, bits, insn.lanes);
  footprint.Add("src1", AccessMode::kRead, insn.rhs, bits, insn.lanes);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, bits, insn.lanes);
}

}  // namespace belay::detail
