// Builds an operator's kernel for one combination of types and one tiling key.
#pragma once

#include <filesystem>
#include <set>

#include "belay/tiling/op/cpu_node.h"
#include "runtime/base/process.h"
#include "runtime/operators/combination.h"
#include "runtime/operators/compile_notice.h"

namespace belay::operators {

/// What a kernel for the AI CPU is built from.
struct CpuSources {
  std::vector<std::filesystem::path> files;
  /// The checkout that holds the framework. It may be empty, which a build reports.
  std::filesystem::path opbase;
  /// Empty for the system's copy.
  std::filesystem::path eigen;
  /// Those of the options that the user has given, and not the project.
  Command user_options;
};

struct KernelSource {
  std::filesystem::path file;
  Command options;  ///< For belay-cc.
  /// The file of the project or its repository that has turned auto-sync off, if one has.
  std::filesystem::path auto_sync_off_in = {};
  /// In place of `file`, for an operator that runs on the AI CPU.
  CpuSources cpu = {};
};

/// The checker sees raw pointers only in a kernel that was built for it.
enum class Instrumentation : uint8_t { kNone, kForChecker };

struct KernelVariant {
  Combination combination;
  uint64_t key = 0;
  Instrumentation instrumentation = Instrumentation::kNone;
  bool is_deterministic = false;

  auto operator<=>(const KernelVariant&) const = default;
};

/// Launches the kernel if it has `count` parameters, and returns how many it has.
using KernelLauncher = size_t (*)(uint32_t blocks, uint32_t dynamic_ub_bytes, bool is_batch_mode, void* stream,
                                  void* const* addresses, size_t count);

/// The node must last until the stream has run the kernel.
using CpuLauncher = void (*)(detail::CpuNode* node, void* stream);

struct LoadedKernel {
  KernelLauncher launch = nullptr;
  /// The tiling keys that the source has for these types, its own among them.
  std::set<uint64_t> declared_keys;
  /// In place of `launch`, for an operator that runs on the AI CPU.
  CpuLauncher launch_on_cpu = nullptr;
};

/// Compiles through the cache. The kernel stays loaded.
LoadedKernel LoadKernel(const Signature& signature, const KernelVariant& variant, const KernelSource& source,
                        const CompileNotice& on_compile);

}  // namespace belay::operators
