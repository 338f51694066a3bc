// Follows calls from a function that the compiler must emit, and applies the rules to all that they reach.
#pragma once

#include <map>
#include <set>

#include "runtime/compiler/rules/function_rules.h"
#include "runtime/compiler/rules/inherited_registers.h"

namespace belay::compiler::rules {

class CallGraph {
 public:
  struct Result {
    Violation violation;
    const clang::FunctionDecl* function;  ///< The one that holds it.
  };

  explicit CallGraph(const Dialect& dialect) : dialect_(dialect) {}

  /// `root` must have a body.
  std::vector<Result> CheckFrom(const clang::FunctionDecl& root);
  /// Whether an earlier check has come through this function.
  bool HasReached(const clang::FunctionDecl& function) const;
  /// Every function that has been reached as device code.
  std::vector<const clang::FunctionDecl*> DeviceFunctions() const;

 private:
  /// What runs a function. It passes from caller to callee, unless the callee's marks say otherwise.
  enum class Unit : uint8_t { kHost, kScalar, kRegisters, kThreads };

  /// Returns the most bytes that the arrays of the function and of its callees take on its unit's stack.
  uint64_t Enter(const clang::FunctionDecl& function, Unit unit);
  uint64_t Follow(const clang::FunctionDecl& caller, const Call& call, Unit unit);
  void JudgeCallOfUnmarked(const clang::FunctionDecl& caller, const Call& call);
  void NoteLifeOfPipe(const clang::FunctionDecl& caller, const Call& call);
  void JudgeWithDeducedSpaces(const clang::FunctionDecl& function, const DeducedSpaces& deduced);
  Unit UnitOf(const FunctionMarks& marks, Unit caller) const;
  const FunctionMarks& Marks(const clang::FunctionDecl& function);
  void Add(const clang::FunctionDecl& function, Violation violation);

  const Dialect dialect_;
  std::map<const clang::FunctionDecl*, FunctionMarks> marks_;
  std::map<std::pair<const clang::FunctionDecl*, Side>, FunctionSummary> summaries_;

  // These are of the check that is under way.
  std::map<std::pair<const clang::FunctionDecl*, Unit>, uint64_t> stack_bytes_;
  std::set<const clang::FunctionDecl*> callers_;
  std::vector<Result> results_;
  std::set<std::pair<const clang::FunctionDecl*, DeducedSpaces>> judged_with_spaces_;
  /// These are of the root that is being checked.
  InheritedRegisters registers_;
  uint64_t deepest_thread_stack_ = 0;
  bool is_in_fused_part_ = false, destroys_pipe_ = false;
  std::optional<Result> undestroyed_pipe_;
};

}  // namespace belay::compiler::rules
