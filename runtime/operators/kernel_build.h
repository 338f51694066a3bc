// How a project's own build compiles its kernel.
#pragma once

#include <filesystem>
#include <optional>

#include "runtime/base/process.h"
#include "runtime/operators/signature.h"

namespace belay::operators {

struct KernelBuild {
  /// Those that bear on what the kernel does, as belay-cc takes them. Warnings and code generation are left out.
  Command options;
  /// The file that turns auto-sync off, if one does.
  std::filesystem::path auto_sync_off_in;
  /// The kernel's source, relative to op_kernel, if the build names it.
  std::filesystem::path file;
};

/// Reads the project's CMake files and, if they say nothing of this operator's options, the table of the repository
/// that holds it. Throws Error if that table is damaged.
KernelBuild ReadKernelBuild(const std::filesystem::path& project, const Signature& signature);

/// The inputs and outputs that every binary in the project's list for this chip marks as `FormatAgnostic`.
std::set<std::string> ReadFormatAgnosticParameters(const std::filesystem::path& project, const Signature& signature);

}  // namespace belay::operators
