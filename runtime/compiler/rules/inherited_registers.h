// Finds a special register that a kernel reads, and that no call in the kernel sets. It then holds what the last kernel
// on the core has left, where Belay gives every kernel fresh registers.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "runtime/compiler/rules/function_rules.h"

namespace belay::compiler::rules {

class InheritedRegisters {
 public:
  using Read = std::pair<Violation, const clang::FunctionDecl*>;

  void NoteCallOfSdk(const clang::FunctionDecl& caller, const Call& call);
  /// Such a function may set anything.
  void NoteCallOfOtherFile() { calls_other_file_ = true; }

  /// The first read of each such register, and the function that holds it.
  std::vector<Read> ReadsBeforeAnySet() const;

 private:
  /// These two go by the rows of the table of registers.
  std::map<size_t, Read> first_reads_;
  std::set<size_t> set_rows_;
  bool calls_other_file_ = false;
};

}  // namespace belay::compiler::rules
