// The command lines on which belay-cc runs clang.
#pragma once

#include "runtime/compiler/driver/options.h"

namespace belay::compiler {

/// Preprocesses `source` for one pass. The input and the output are still to be added.
Command PreprocessCommand(const Options& options, const Input& source, detail::CoreKind pass);

/// The same with the macros of the vendor's pass for the host.
Command PreprocessCommandForHost(const Options& options, const Input& source);

/// What lets a tool of clang's read a source as it is, but for its launches.
Command EditorFlags(const Options& options);

/// Whether --sanitizer puts gaps between local variables. A Belay that is built with clang's own sanitizers leaves that
/// to them.
bool HasStackRedzones();

/// Compiles rewritten text. The input and the output are still to be added.
Command CompileCommand(const Options& options, const Input& source);

}  // namespace belay::compiler
