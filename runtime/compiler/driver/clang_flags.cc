#include "runtime/compiler/driver/clang_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/files.h"
#include "runtime/compiler/driver/diagnostics.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/compiler/rewrite/device_functions.h"

namespace belay::compiler {
namespace {

Command LanguageCommand(const Options& options, const Input& source) {
  const Installation& belay = Installation::Get();
  const bool is_c = source.kind == Input::Kind::kCSource;
  Command command = {belay.FindCompiler(),
                     is_c ? "--driver-mode=gcc" : "--driver-mode=g++",
                     "-Qunused-arguments",
                     is_c ? "-std=gnu11" : "-std=gnu++17",
                     "-O2",
                     "-g1",
                     "-fPIC"};
  // Production kernels do these, so the vendor's compiler lets them pass.
  Append(command,
         {"-Wno-error=c++11-narrowing", "-Wno-c++11-narrowing-const-reference", "-Wno-enum-constexpr-conversion",
          "-Wno-missing-template-arg-list-after-template-kw", "-Wno-vla-cxx-extension", "-Wno-c++20-extensions"});
  // Host code links to libraries that g++ has built, such as PyTorch's. Later releases of clang name templates
  // otherwise.
  command.emplace_back("-fclang-abi-compat=17");
  Append(command, belay.shared_flags);
  for (const std::string& flag : options.compiler_flags) {
    const bool names_other_language = flag.starts_with("-std=") && (flag.find("++") == std::string::npos) != is_c;
    if (!names_other_language && flag != "-g0") command.push_back(flag);
  }
  // Exact arithmetic, kernels' habit of retyping memory, and the line of every call: the user's flags cannot undo
  // these.
  Append(command, {"-ffp-contract=off", "-Xclang", "-ffloat16-excess-precision=none", "-fno-strict-aliasing",
                   "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls"});
  return command;
}

Command PassMacros(detail::Arch arch, detail::CoreKind pass) {
  const char* core = pass == detail::CoreKind::kCube ? "CUBE" : "VEC";
  const uint32_t generation = detail::ArchitectureOf(arch).generation;
  Command macros = {"-D__CCE__=1",
                    "-D__BISHENG_CCEC__=1",
                    "-D__NPU_DEVICE__=1",
                    fmt::format("-D__NPU_ARCH__={}", detail::Index(arch)),
                    fmt::format("-D__CCE_AICORE__={}", generation),
                    fmt::format("-D__DAV_{}__=1", core),
                    fmt::format("-D__DAV_C{}_{}__=1", generation, core)};
  if (detail::ArchitectureOf(arch).has_generation_macro) macros.push_back(fmt::format("-D__DAV_C{}__=1", generation));
  return macros;
}

bool IsWithin(const fs::path& path, const fs::path& folder) {
  std::error_code error;
  const fs::path relative = fs::weakly_canonical(path, error).lexically_relative(fs::weakly_canonical(folder, error));
  return !relative.empty() && *relative.begin() != "..";
}

/// The user's flags, and the layers' folders. Those are always system folders, however the user's build names them.
Command IncludeFlags(const Options& options) {
  const Installation& belay = Installation::Get();
  Command flags;
  std::vector<fs::path> named;
  for (const std::string& flag : options.preprocessor_flags) {
    const size_t prefix = flag.starts_with("-I") ? 2 : flag.starts_with("-isystem") ? 8 : 0;
    if (prefix != 0) named.emplace_back(flag.substr(prefix));
    // The layers' own folders take the place of the toolkit's, but not of those that its Python packages have.
    const bool is_replaced = prefix != 0 && IsWithin(named.back(), belay.toolkit_folder) &&
                             !IsWithin(named.back(), belay.toolkit_folder / "python");
    if (!is_replaced) flags.push_back(flag);
  }
  for (const Layer& layer : belay.layers) {
    const bool is_linked = std::ranges::any_of(
        named, [&](const fs::path& folder) { return IsWithin(folder, layer.include_folders.front()); });
    if (!options.all_layers && !is_linked && &layer != &belay.layers.front()) continue;
    for (const fs::path& folder : layer.include_folders) Append(flags, {"-isystem", folder});
  }
  return flags;
}

}  // namespace

Command PreprocessCommand(const Options& options, const Input& source, detail::CoreKind pass) {
  Command command = LanguageCommand(options, source);
  Append(command, PassMacros(options.arch, pass));
  if (source.is_asc) command.emplace_back("-DBELAY_LANGUAGE_ASC");
  if (options.instrumented) command.emplace_back("-DBELAY_SANITIZER");
  Append(command, {"-include", "belay/language/prelude.h"});
  if (options.counts_statements) Append(command, {"-include", "belay/language/coverage.h"});
  if (options.makes_binary) Append(command, {"-include", "belay/host/kernel_handle.h"});
  Append(command, IncludeFlags(options));
  Append(command,
         {"-Wno-invalid-utf8", "-Wno-macro-redefined", "-E", "-x", source.kind == Input::Kind::kCSource ? "c" : "c++"});
  return command;
}

Command PreprocessCommandForHost(const Options& options, const Input& source) {
  Command command = PreprocessCommand(options, source, detail::CoreKind::kVector);
  command.insert(std::ranges::find(command, "belay/language/prelude.h") + 1,
                 {"-include", "belay/language/host_pass.h"});
  return command;
}

Command EditorFlags(const Options& options) {
  Command flags = {
      "-xc++", "-std=gnu++17", "-DBELAY_IN_EDITOR", "-DBELAY_LANGUAGE_ASC", "-include", "belay/language/prelude.h"};
  for (const std::string& word : ErasedWords()) flags.push_back("-D" + word + "=");
  for (const Command& more :
       {PassMacros(options.arch, detail::CoreKind::kVector), IncludeFlags(options), options.compiler_flags})
    Append(flags, more);
  return flags;
}

bool HasStackRedzones() { return Installation::Get().shared_flags.empty(); }

Command CompileCommand(const Options& options, const Input& source) {
  Command command = LanguageCommand(options, source);
  Append(command, kPlainDiagnosticFlags);
  // Two calls that are merged into one have no line.
  Append(command, {"-mllvm=-simplifycfg-sink-common=false", "-mllvm=-simplifycfg-hoist-common=false",
                   "-mllvm=-enable-tail-merge=false"});
  // A division by zero runs on, so it must not teach the optimiser that the divisor is not zero.
  command.emplace_back("-mllvm=-dom-conditions-max-uses=0");
  // The runtime has its own handlers for these.
  if (options.instrumented)
    Append(command, {"-fsanitize=implicit-integer-truncation,array-bounds,integer-divide-by-zero",
                     "-fsanitize-recover=implicit-integer-truncation,array-bounds,integer-divide-by-zero"});
  // AddressSanitizer's pass puts gaps between local variables, and calls the runtime to mark them and to copy structs.
  // Its own checks stay off, so it needs neither its library nor its shadow memory.
  if (options.instrumented && HasStackRedzones()) {
    command.emplace_back("-fsanitize=kernel-address");
    for (const char* setting :
         {"stack=1", "globals=0", "instrument-reads=0", "instrument-writes=0", "instrument-atomics=0",
          "instrument-byval=0", "instrument-dynamic-allocas=0", "use-after-scope=0", "max-inline-poisoning-size=0",
          "mapping-offset=0", "kernel-mem-intrinsic-prefix"})
      command.push_back(std::string("-mllvm=-asan-") + setting);
  }
  // The rewrites cause these, or clang would have seen that the code came from a macro.
  Append(command, {"-Wno-unused-lambda-capture", "-Wno-dangling-else", "-Wno-empty-body", "-Wno-parentheses-equality",
                   "-Wno-self-assign", "-Wno-constant-logical-operand", "-Wno-tautological-compare",
                   "-Wno-gnu-line-marker", "-Wno-psabi", "-Wno-pass-failed", "-Wno-unknown-pragmas"});
  Append(command, {"-x", source.kind == Input::Kind::kCSource ? "cpp-output" : "c++-cpp-output"});
  return command;
}

}  // namespace belay::compiler
