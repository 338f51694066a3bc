#pragma once

#include <filesystem>

#include "runtime/toolchain/options.h"

namespace belay::toolchain {

/// Compiles one source, in as many passes as it needs, to one ordinary object.
/// `output` is what the dependency file names as its target. With Goal::kSyntaxCheck nothing is written.
void CompileSource(const Options& options, const Input& source, const std::filesystem::path& object);

/// The C++ that the first pass compiles.
std::string RewrittenText(const Options& options, const Input& source);

}  // namespace belay::toolchain
