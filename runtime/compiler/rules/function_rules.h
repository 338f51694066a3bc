// The rules that one function can break by itself, and what the rules of the call graph need to know of it.
#pragma once

#include <string>
#include <vector>

#include "runtime/compiler/rules/dialect.h"
#include "runtime/compiler/rules/marks.h"

namespace belay::compiler::rules {

struct Violation {
  /// An error is what the vendor's compiler is known to refuse. The others are warnings, by their kinds of finding.
  enum class Kind : uint8_t { kError, kUnsupported, kCapacity, kUninitialized };

  Kind kind = Kind::kError;
  clang::SourceLocation location;
  std::string message;
  /// It does not hold where the function is called from SIMT or register code.
  bool is_for_scalar_unit = false;
  /// It holds only where the function is reached from a `__sk__` function.
  bool is_for_fused_part = false;
  /// As in a Remark.
  uint64_t thread_stack_bytes = 0;
};

struct Call {
  const clang::FunctionDecl* callee;
  clang::SourceLocation location;
  /// Null where the function is only named, as for `asc_vf_call`, or is called with no expression, as a destructor is.
  const clang::Expr* expression = nullptr;
  bool is_only_named = false;
  /// What the arguments say of parameters whose types are deduced.
  DeducedSpaces deduced = {};
};

struct FunctionSummary {
  std::vector<Violation> violations;
  std::vector<Call> calls;
  /// The most that its named arrays take at one time. The rest of a frame differs between the host and the device.
  uint64_t array_bytes = 0;
};

enum class Side : uint8_t { kHost, kDevice };

/// `function` must have a body. Branches that a constant rules out are left out. On the host's side, only the calls are
/// listed.
FunctionSummary Summarize(const clang::FunctionDecl& function, Side side, const Dialect& dialect,
                          const DeducedSpaces& deduced = {});

/// The rules on the signatures of kernels and of vector functions.
std::vector<Violation> CheckSignature(const clang::FunctionDecl& function, const FunctionMarks& marks);

bool IsConstant(const clang::Expr& expression, const clang::ASTContext& context);

}  // namespace belay::compiler::rules
