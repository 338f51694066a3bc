#include "runtime/toolchain/compile.h"

#include "runtime/toolchain/files.h"
#include "runtime/toolchain/installation.h"
#include "runtime/toolchain/rewrite.h"

namespace belay::toolchain {
namespace {

Command BaseCommand(const Options& options) {
  const Installation& belay = Installation::Get();
  Command command = {belay.FindCompiler(), "-std=gnu++17", "-O2", "-g1", "-fPIC"};
  Append(command, belay.shared_flags);
  Append(command, options.compiler_flags);
  Append(command, {"-ffp-contract=off", "-Xclang", "-ffloat16-excess-precision=none", "-fno-omit-frame-pointer",
                   "-fno-optimize-sibling-calls", "-fno-strict-aliasing", "-Wno-unused-lambda-capture"});
  return command;
}

Rewritten Prepare(const Options& options, const Input& source, const fs::path& object, const ScratchFolder& scratch) {
  Command command = BaseCommand(options);
  Append(command, {"-D__CCE__", "-D__CCE_AICORE__=220", "-D__NPU_ARCH__=2201", "-D__DAV_VEC__", "-D__DAV_C220_VEC__"});
  Append(command, options.preprocessor_flags);
  if (!options.dependency_flags.empty()) Append(command, {"-MQ", object});
  Append(command, options.dependency_flags);
  for (const Layer& layer : Installation::Get().layers) {
    for (const fs::path& folder : layer.include_folders) Append(command, {"-isystem", folder});
  }
  Append(command,
         {"-include", "belay/language/prelude.h", "-E", "-x", "c++", source.text, "-o", scratch / "preprocessed.ii"});
  RunChecked(command);
  return Rewrite(ReadFile(scratch / "preprocessed.ii"), {.arch = options.arch, .auto_sync = options.auto_sync});
}

}  // namespace

std::string RewrittenText(const Options& options, const Input& source) {
  return Prepare(options, source, {}, ScratchFolder()).text;
}

void CompileSource(const Options& options, const Input& source, const fs::path& object) {
  const ScratchFolder scratch;
  WriteFile(scratch / "rewritten.ii", Prepare(options, source, object, scratch).text);
  Command command = BaseCommand(options);
  Append(command, {"-c", scratch / "rewritten.ii", "-o", object});
  RunChecked(command);
}

}  // namespace belay::toolchain
