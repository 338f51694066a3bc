// Keeps belay-cc from writing over the user's sources.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "runtime/compiler/driver/options.h"

namespace belay::compiler {

/// Where the result of compiling `source` goes: what -o names, or else the default for the goal. Empty if no file is
/// written.
std::filesystem::path OutputOf(const Options& options, const Input& source);

/// Throws Error if the build would write one file twice, or replace an input, one of `files_read` or another source.
void CheckOutputs(const Options& options, const std::set<std::string>& files_read = {});

}  // namespace belay::compiler
