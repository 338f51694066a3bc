// Reads back the words of Ascend C that are not C++.
//
// The rewriter leaves each as a comment of the same length: `__aicore__` becomes `/*aicore*/`, and `__gm__` becomes
// `/*gm*/`. A comment may stand wherever such a word does, which an attribute may not, and it cannot change the code
// that clang makes. Preprocessed text has no other comments.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>
#include <clang/AST/Expr.h>

#include <map>
#include <optional>

namespace belay::compiler::rules {

struct FunctionMarks {
  bool is_device = false;
  bool is_host = false;  ///< By a word of its own. A function with no mark at all is the host's too.
  bool is_kernel = false;
  bool is_fused_part = false;      ///< __sk__
  bool is_register_entry = false;  ///< __simd_vf__
  bool is_thread_entry = false;    ///< __simt_vf__
  bool runs_on_registers = false;
  bool runs_on_threads = false;
  /// It stands for several overloads, so the address spaces of its parameters say nothing.
  bool is_merged = false;
};

/// The marks of every declaration of the function, and of the template that it comes from.
FunctionMarks MarksOf(const clang::FunctionDecl& function);

/// Whether a variable is declared with any such word, as one in global memory is.
bool IsMarked(const clang::VarDecl& variable);

/// The address space that a pointer points into: a name such as "gm", or kPrivateSpace. An alias and the SDK's own
/// declarations lose it, and then it is unknown.
using AddressSpace = std::optional<llvm::StringRef>;
inline constexpr llvm::StringLiteral kPrivateSpace = "";

/// For one call of a template, the spaces of the parameters whose types it deduces. The vendor's compiler makes an
/// instantiation for each such set, where Belay's calls all share one.
using DeducedSpaces = std::map<const clang::ValueDecl*, llvm::StringRef>;

/// Whether this is a pointer such as `T p` or `T* p` of a template, which takes the address space of its argument.
bool DeducesAddressSpace(const clang::ParmVarDecl& parameter);

AddressSpace AddressSpaceOf(const clang::DeclaratorDecl& pointer);
AddressSpace AddressSpaceOf(const clang::Expr& pointer, const clang::ASTContext& context, const DeducedSpaces& deduced);

/// Whether this is in one of Belay's headers.
bool IsInSdk(clang::SourceLocation location, const clang::SourceManager& sources);

}  // namespace belay::compiler::rules
