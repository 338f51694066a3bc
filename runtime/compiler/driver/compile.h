#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "runtime/compiler/driver/options.h"

namespace belay::compiler {

/// Compiles one source, in as many passes as it needs, to one ordinary object, and returns the files that it read.
/// With Goal::kSyntaxCheck nothing is written.
std::set<std::string> CompileSource(const Options& options, const Input& source, const std::filesystem::path& object);

/// The plain C or C++ that the first pass compiles.
std::string RewrittenText(const Options& options, const Input& source);

}  // namespace belay::compiler
