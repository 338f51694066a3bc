// Makes device code tell the checker when it reads a number that nothing has set.
//
// A local variable or array that its declaration leaves unset, or an object with such a member, starts as a pattern of
// bytes. Each read of such a variable, element or member is compared with the pattern. This is done on the syntax tree
// because the optimiser keeps these values in registers, where no hook on loads would see them.
#pragma once

#include <clang/AST/ASTContext.h>

#include <vector>

namespace belay::compiler::rules {

/// It has no effect on functions that clang has emitted already, which are those with external linkage, nor on C.
void WatchUnsetScalars(clang::ASTContext& context, const std::vector<const clang::FunctionDecl*>& functions);

}  // namespace belay::compiler::rules
