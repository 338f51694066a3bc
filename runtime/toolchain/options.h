// The command line of belay-cc: the vendor compiler's options and clang's.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "belay/isa/architecture.h"
#include "runtime/toolchain/dependency_file.h"
#include "runtime/toolchain/process.h"

namespace belay::toolchain {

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

/// A source, or something for the linker. Their order matters to it.
struct Input {
  enum class Kind : uint8_t { kSource, kCSource, kLinkerFile, kLinkerOption };
  Kind kind;
  std::string text;
};

inline bool IsSource(const Input& input) {
  return input.kind == Input::Kind::kSource || input.kind == Input::Kind::kCSource;
}

struct Options {
  Goal goal = Goal::kProgram;
  std::string output;
  std::vector<Input> inputs;
  detail::Arch arch = detail::Arch::kDav2201;
  bool auto_sync = true;
  bool instrumented = false;
  /// -dc: device functions may be defined in one file and called from another.
  bool relocatable = false;
  bool verbose = false;
  /// False when the build system passes the folders and libraries of the layers that a target links.
  bool all_layers = true;
  Command preprocessor_flags;
  DependencyRequest dependencies;
  /// For every run of clang, the link included.
  Command compiler_flags;
};

/// Throws Error for an unknown or malformed option. Options of clang's families are left for clang to judge.
Options ParseOptions(std::span<const std::string> arguments);

/// Whether an option's value is the next argument, as in `-I include`.
bool TakesSeparateValue(std::string_view option);

extern const char* const kCompilerUsage;

}  // namespace belay::toolchain
