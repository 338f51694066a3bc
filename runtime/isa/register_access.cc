#include "runtime/isa/register_access.h"

#include "runtime/isa/footprint.h"

namespace belay::detail {
namespace {

template <typename Instruction>
void DescribeStep(const Instruction& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kVector;
  footprint.work = {Effort::kRegisters};
  footprint.control = &insn;
}

}  // namespace

void Describe(const RegisterAccess& insn, Footprint& footprint) {
  DescribeStep(insn, footprint);
  const bool stores = (insn.kind & (BELAY_VECTOR_STORES | BELAY_SCALAR_STORES)) != 0;
  footprint.Add(stores ? "dst" : "src", stores ? AccessMode::kWrite : AccessMode::kRead, insn.at, 8, insn.bytes)
      .alignment = insn.alignment;
  const auto offset = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(insn.at.at.host));
  const uint32_t capacity = ArchitectureOf(footprint.arch()).CapacityOf(Memory::kUb);
  if (offset < capacity && offset + insn.fetched > capacity) {
    Raise(FindingKind::kOutOfBounds, "src is read from offset {} to offset {} of UB, which holds {} bytes", offset,
          offset + insn.fetched, capacity);
  }
}

void Describe(const LocalBarrier& insn, Footprint& footprint) { DescribeStep(insn, footprint); }
void Describe(const UnalignedStoreEnd& insn, Footprint& footprint) { DescribeStep(insn, footprint); }
void Describe(const VectorFunctionEnd& insn, Footprint& footprint) { DescribeStep(insn, footprint); }

}  // namespace belay::detail
