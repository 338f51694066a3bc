#include "runtime/isa/thread_steps.h"

#include "runtime/isa/footprint.h"

namespace belay::detail {

void Describe(const ThreadAccess& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kVector;
  footprint.work = {Effort::kThreads};
  footprint.control = &insn;
  Access& access = footprint.Add("the element", insn.mode, insn.at, 8 * insn.bytes, {insn.bytes});
  access.alignment = insn.alignment;
  access.steers = insn.mode == AccessMode::kRead;
}

void Describe(const ThreadEvent& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kVector;
  footprint.work = {Effort::kThreads, insn.work};
  footprint.control = &insn;
}

}  // namespace belay::detail
