// The command line of belay-cc: the vendor compiler's options and clang's.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "belay/chip/parts.h"
#include "runtime/base/process.h"
#include "runtime/compiler/driver/dependency_file.h"

namespace belay::compiler {

enum class Goal : uint8_t {
  kHelp,
  kVersion,
  kPreprocess,
  kSyntaxCheck,
  kObject,
  kProgram,
  kSharedLibrary,
  kStaticLibrary
};

/// Whether the objects of the sources are linked or archived into one file.
constexpr bool CombinesObjects(Goal goal) {
  switch (goal) {
    case Goal::kHelp:
    case Goal::kVersion:
    case Goal::kPreprocess:
    case Goal::kSyntaxCheck:
    case Goal::kObject:
      return false;
    case Goal::kProgram:
    case Goal::kSharedLibrary:
    case Goal::kStaticLibrary:
      return true;
  }
  __builtin_unreachable();
}

/// A source, or something for the linker. Their order matters to it.
struct Input {
  enum class Kind : uint8_t { kSource, kCSource, kLinkerFile, kLinkerOption };
  Kind kind;
  std::string text;
  /// By its extension or by -x. The vendor's compiler shows such a source other declarations than a kernel in C++.
  bool is_asc = false;
  bool is_for_ai_cpu = false;
};

inline bool IsSource(const Input& input) {
  return input.kind == Input::Kind::kSource || input.kind == Input::Kind::kCSource;
}

/// A step that a caller of the library adds between the preprocessor and the rewriter, for each pass.
struct SourceFilter {
  std::string identity;  ///< Stands for what it does, in the cache's keys.
  std::function<std::string(std::string_view preprocessed, detail::CoreKind pass)> apply;
};

/// Goes before the name of an operator's kernel, though not in what a user reads.
inline constexpr std::string_view kOperatorEntryPrefix = "belay_operator_";

struct Options {
  Goal goal = Goal::kProgram;
  std::string output;
  std::vector<Input> inputs;
  detail::Arch arch = detail::kDefaultArch;
  /// From --npu-soc, unless --npu-arch names another chip.
  const detail::Part* part = nullptr;
  /// From a name such as dav-c220-vec: the cores of the kernels that name none.
  std::optional<detail::CoreKind> core_kind;
  /// From a name such as dav-c220, with no kind of core: outside the ASC language, kernels that name none are mixed.
  bool names_both_core_kinds = false;
  bool auto_sync = true;
  bool simt = false;  ///< Kernels are grids of threads.
  bool instrumented = false;
  bool traces_threads = false;     ///< --profile
  bool counts_statements = false;  ///< --cover
  /// The most that an option of the vendor's gives to a core's stack, or 0.
  uint64_t stack_bytes = 0;
  /// -dc: device functions may be defined in one file and called from another.
  bool relocatable = false;
  bool verbose = false;
  /// False when the build system passes the folders and libraries of the layers that a target links.
  bool all_layers = true;
  std::optional<SourceFilter> filter;
  /// --belay-launchers=FOLDER: where the aclrtlaunch_*.h of ascendc_library() go.
  std::string launchers_folder;
  /// --belay-binary: the shared library is one that aclrtBinaryLoad takes.
  bool makes_binary = false;
  /// --cce-aicpu-launch-with-interface: an AI CPU kernel takes any parameters, and not one pointer.
  bool ai_cpu_takes_values = false;
  Command preprocessor_flags;
  DependencyRequest dependencies;
  /// For every run of clang, the link included.
  Command compiler_flags;
};

/// Whether the build is for the vendor's CPU mode, which compiles host and device code alike as plain C++.
bool IsForCpuDebugging(const Options& options);

/// How much of the reserved end of UB the options give to the kernel.
uint32_t ReclaimedUbBytes(const Options& options);

/// Throws Error for an unknown or malformed option. Options of clang's families are left for clang to judge.
Options ParseOptions(std::span<const std::string> arguments);

/// Whether an option's value is the next argument, as in `-I include`.
bool TakesSeparateValue(std::string_view option);

}  // namespace belay::compiler
