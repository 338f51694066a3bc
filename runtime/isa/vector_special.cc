#include "belay/isa/vector_special.h"

#include "runtime/isa/footprint.h"

namespace belay::detail {
namespace {

/// The instructions that a routine needs, estimated from its usual formula. The vendor documents none of these counts.
Work WorkOf(SpecialOp op) {
  using enum SpecialOp;
  const auto routine = [](uint64_t plain, uint64_t iterative) { return Work{Effort::kRoutine, plain, iterative}; };
  // clang-format off
  switch (op) {
    case kCeil: case kFloor: case kRound: case kTrunc: case kClampMax: case kClampMin: return routine(1, 0);
    case kFrac: case kAxpy: case kReGlu: return routine(2, 0);
    case kXor: case kSign: return routine(5, 0);
    case kLog: case kLog2: case kLog10: return routine(1, 1);
    case kFmod: return routine(4, 1);
    case kSigmoid: case kSilu: case kSwish: case kSwiGLU: case kSinh: case kCosh: return routine(3, 2);
    case kTanh: case kAtanh: case kAcosh: case kGelu: case kGeGLU: case kFasterGelu: return routine(6, 2);
    case kFasterGeluV2: case kExp: return routine(12, 1);
    case kSin: case kCos: case kErf: case kAsin: case kAcos: case kAsinh: case kPower: return routine(24, 1);
    case kTan: case kAtan: case kErfc: return routine(40, 3);
    case kLgamma: case kDigamma: return routine(60, 6);
  }
  // clang-format on
  __builtin_unreachable();
}

}  // namespace

void Describe(const VectorSpecial& insn, Footprint& footprint) {
  footprint.RequireType(TypesOf(insn.op), insn.type);
  const uint32_t bits = BitsOf(insn.type);
  Describe(DiscardScratch{insn.scratch, insn.scratch_bytes}, footprint);
  footprint.work = WorkOf(insn.op);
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
