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
  footprint.Add("dst", AccessMode::kWrite, insn.dst, ResultBitsOf(insn), insn.lanes);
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
    const int64_t amount = static_cast<int64_t>(insn.scalar.bits << (64 - bits)) >> (64 - bits);
    const bool is_bounded = footprint.chip().bounds_shift_amounts;
    if (is_bounded || !IsUnsigned(insn.type)) RequireRange("scalarValue", amount, 0, is_bounded ? bits : INT64_MAX);
  }
  if (insn.op == ScalarOp::kDiv) footprint.work = {Effort::kIterative};
  footprint.Add("src", AccessMode::kRead, insn.src, bits, insn.lanes);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, bits, insn.lanes);
}

void Describe(const VectorWideMultiply& insn, Footprint& footprint) {
  footprint.RequireType(VectorWideMultiply::kTypes, insn.type);
  footprint.pipe = Pipe::kVector;
  footprint.Add("src0", AccessMode::kRead, insn.lhs, 32, insn.lanes);
  footprint.Add("src1", AccessMode::kRead, insn.rhs, 32, insn.lanes);
  footprint.Add("dst0", AccessMode::kWrite, insn.low, 32, insn.lanes);
  footprint.Add("dst1", AccessMode::kWrite, insn.high, 32, insn.lanes);
}

void Describe(const VectorScalarLoad& insn, Footprint& footprint) {
  footprint.reaches_outside_memory = true;
  footprint.pipe = Pipe::kVector;
  RequireMemory("the scalar", insn.src, Memory::kUb);
  Access& access = footprint.Add("the scalar", AccessMode::kRead, insn.src, 8 * insn.bytes, {insn.bytes});
  access.alignment = insn.bytes;
  access.steers = true;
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
  if (BitsOf(insn.type) < 8) Raise(FindingKind::kBadParameter, "{} can be filled only by count", NameOf(insn.type));
  footprint.pipe = Pipe::kVector;
  footprint.Add("dst", AccessMode::kWrite, insn.dst, BitsOf(insn.type), insn.lanes);
}

}  // namespace belay::detail
