#include "belay/isa/library_step.h"

#include "runtime/isa/footprint.h"

namespace belay::detail {

void Describe(const LibraryStep& insn, Footprint& footprint) {
  footprint.reaches_outside_memory = true;
  footprint.RequireFeature(&Architecture::has_vector_registers, "vector registers to compute this routine in");
  footprint.pipe = Pipe::kVector;
  footprint.flow = insn.is_element_wise ? Flow::kElementWise : Flow::kOpaque;
  const auto add = [&](const LibraryStep::Run& run, AccessMode mode) {
    if (run.operand == nullptr) return;
    Access& access = footprint.Add(run.operand, mode, run.start, run.element_bits, {run.bytes});
    if (run.starts_anywhere) access.alignment = 1;
  };
  for (const LibraryStep::Run& run : insn.reads) add(run, AccessMode::kRead);
  for (const LibraryStep::Run& run : insn.writes) add(run, AccessMode::kWrite);
}

}  // namespace belay::detail
