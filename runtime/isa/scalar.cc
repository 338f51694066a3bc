#include "belay/isa/scalar.h"

#include "runtime/isa/footprint.h"

namespace belay::detail {

void Describe(const ScalarAccess& insn, Footprint& footprint) {
  if (insn.at.memory != Memory::kGlobal && insn.at.memory != Memory::kUb) {
    Raise(FindingKind::kBadParameter, "the scalar unit reaches only UB and global memory, not {}",
          NameOf(insn.at.memory));
  }
  const bool is_atomic = insn.kind == ScalarAccess::Kind::kAtomic;
  const AccessMode mode = is_atomic                                 ? AccessMode::kAtomic
                          : insn.kind == ScalarAccess::Kind::kStore ? AccessMode::kWrite
                                                                    : AccessMode::kRead;
  Access& access = footprint.Add("the element", mode, insn.at, 8 * insn.bytes, {insn.bytes});
  access.alignment = is_atomic ? insn.bytes : 1;
  access.steers = insn.kind == ScalarAccess::Kind::kLoad;
  footprint.control = insn;
}

void Describe(const CacheFlush& insn, Footprint& footprint) { footprint.control = insn; }

}  // namespace belay::detail
