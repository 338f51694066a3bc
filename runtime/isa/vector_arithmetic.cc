// The footprints of the element-wise instructions that keep their type.
#include "belay/isa/vector_binary.h"
#include "belay/isa/vector_fill.h"
#include "belay/isa/vector_multiply_add.h"
#include "belay/isa/vector_unary.h"
#include "runtime/isa/footprint.h"

namespace belay::detail {

void Describe(const VectorUnary& insn, Footprint& footprint) {
  footprint.RequireType(TypesOf(insn.op), insn.type);
  footprint.pipe = Pipe::kVector;
  if (insn.op == UnaryOp::kExp || insn.op == UnaryOp::kLn || insn.op == UnaryOp::kSqrt)
    footprint.work = {Effort::kIterative};
  footprint.Add("src", AccessMode::kRead, insn.src, BitsOf(insn.type), insn.lanes);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, BitsOf(insn.type), insn.lanes);
}

void Describe(const VectorBinary& insn, Footprint& footprint) {
  footprint.RequireType(TypesOf(insn.op), insn.type);
  footprint.pipe = Pipe::kVector;
  if (insn.op == BinaryOp::kDiv) footprint.work = {Effort::kIterative};
  const uint32_t bits = BitsOf(insn.type);
  footprint.Add("src0", AccessMode::kRead, insn.lhs, bits, insn.lanes);
  footprint.Add("src1", AccessMode::kRead, insn.rhs, bits, insn.lanes);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, bits, insn.lanes);
}

void Describe(const VectorScalar& insn, Footprint& footprint) {
  footprint.RequireType(TypesOf(insn.op), insn.type);
  footprint.pipe = Pipe::kVector;
  const uint32_t bits = BitsOf(insn.type);
  if (IsShift(insn.op)) {
    RequireRange("scalarValue", bits == 16 ? insn.scalar.As<int16_t>() : insn.scalar.As<int32_t>(), 0, bits);
  }
  footprint.Add("src", AccessMode::kRead, insn.src, bits, insn.lanes);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, bits, insn.lanes);
}

void Describe(const VectorMultiplyAdd& insn, Footprint& footprint) {
  footprint.RequireType(SourceTypesOf(insn.op, insn.dst_type), insn.src_type);
  footprint.pipe = Pipe::kVector;
  if (insn.op == MultiplyAddOp::kAddProduct) footprint.work = {Effort::kTwoPass};
  const uint32_t src_bits = BitsOf(insn.src_type);
  if (insn.op == MultiplyAddOp::kAddScaled) {
    footprint.Add("src", AccessMode::kRead, insn.lhs, src_bits, insn.lanes);
  } else {
    footprint.Add("src0", AccessMode::kRead, insn.lhs, src_bits, insn.lanes);
    footprint.Add("src1", AccessMode::kRead, insn.rhs, src_bits, insn.lanes);
  }
  footprint.Add("dst", AccessMode::kUpdate, insn.dst, BitsOf(insn.dst_type), insn.lanes);
}

void Describe(const VectorFill& insn, Footprint& footprint) {
  footprint.RequireType(TypesOf(insn.pattern), insn.type);
  footprint.pipe = Pipe::kVector;
  footprint.Add("dst", AccessMode::kWrite, insn.dst, BitsOf(insn.type), insn.lanes);
}

}  // namespace belay::detail
