// Finds the sources of a project's kernel for the AI CPU, of its definition and of its cases.
#pragma once

#include <filesystem>
#include <vector>

#include "belay/chip/architecture.h"

namespace belay::operators {

inline constexpr const char* kCpuKernelFolder = "op_kernel_aicpu";

std::vector<std::filesystem::path> CpuKernelSourcesOf(const std::filesystem::path& project, detail::Arch arch);

/// The definition and the inference functions, without the tiling of a kernel for the AI Core. `in_op_host` is the
/// host code that such a kernel would have.
std::vector<std::filesystem::path> HostSourcesForCpu(const std::filesystem::path& project,
                                                     const std::vector<std::filesystem::path>& in_op_host);

struct CpuCases {
  std::vector<std::filesystem::path> sources;
  /// Those that the cases of a whole repository share.
  std::vector<std::filesystem::path> helper_sources;
  std::vector<std::filesystem::path> include_folders;
};

/// Throws Error if the project has none.
CpuCases FindCpuCases(const std::filesystem::path& project, detail::Arch arch);

}  // namespace belay::operators
