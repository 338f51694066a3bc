#include "runtime/compiler/driver/driver.h"

#include <algorithm>
#include <ranges>

#include "runtime/base/binary_seal.h"
#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/driver/compile.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/compiler/driver/outputs.h"

namespace belay::compiler {
namespace {

void CheckInputs(const Options& options) {
  size_t files = 0;
  for (const Input& input : options.inputs) {
    if (input.kind == Input::Kind::kLinkerOption) continue;
    ++files;
    if (!fs::exists(input.text)) throw Error("no such file: {}; check the name and the current folder", input.text);
    if (fs::is_directory(input.text)) throw Error("{} is a folder; name the source files in it", input.text);
  }
  if (files == 0) throw Error("no input files; see --help");
  if (!CombinesObjects(options.goal) && std::ranges::none_of(options.inputs, IsSource))
    throw Error("there is no source among the inputs; name a .asc, .cce, .cpp or .c file, or use -x asc");
}

/// The linker makes a new file, so this gives it the permissions of the one that it replaced. It stays executable.
void RestorePermissions(const fs::path& program, const fs::file_status& replaced) {
  if (fs::is_regular_file(replaced)) fs::permissions(program, replaced.permissions() | fs::perms::owner_exec);
}

void Link(const Options& options, const Command& inputs) {
  const Installation& belay = Installation::Get();
  Command command = {belay.FindCompiler(), "--driver-mode=g++", "-Qunused-arguments"};
  if (const std::string lld = belay.FindTool("ld.lld", ""); !lld.empty()) command.push_back("--ld-path=" + lld);
  if (options.goal == Goal::kSharedLibrary) command.emplace_back("-shared");
  // Binaries may have kernels of the same name, and are not linked again.
  if (options.makes_binary) Append(command, {"-Wl,-Bsymbolic", "-Wl,--no-undefined"});
  Append(command, belay.shared_flags);
  Append(command, options.compiler_flags);
  // Before the user's folders, so that the vendor's library names resolve to Belay even where a toolkit is installed.
  Append(command, {"-L", belay.toolkit_folder / "lib64", "-L", belay.library_folder});
  Append(command, inputs);
  Append(command, {"-Xlinker", "-rpath", "-Xlinker", belay.library_folder, "-Wl,--as-needed"});
  for (const Layer& layer : std::views::reverse(belay.layers)) {
    if (!options.all_layers) continue;
    if (!fs::exists(belay.library_folder / ("libbelay_" + layer.name + ".so")))
      throw Error("the layer {} is not built yet; run ./build.sh all", layer.name);
    command.push_back("-lbelay_" + layer.name);
  }
  const fs::path output = OutputOf(options, {});
  const fs::file_status replaced = fs::status(output);
  Append(command, {"-o", output});
  RunChecked(command);
  if (options.makes_binary) WriteFile(output, Sealed(ReadFile(output)));
  RestorePermissions(output, replaced);
}

void Archive(const Options& options, const Command& objects) {
  if (options.output.empty()) throw Error("a static library needs a name; give one with -o");
  const std::string archiver = Installation::Get().FindTool("llvm-ar", "ar");
  if (archiver.empty()) throw Error("cannot find ar; install binutils");
  const ScratchFolder scratch;
  Command command = {archiver, "qcs", scratch / "library.a"};
  Append(command, objects);
  RunChecked(command);
  ReplaceFile(options.output, ReadFile(scratch / "library.a"));
}

void CompileAndCombine(const Options& options, const SourceObserver& on_compiled) {
  const ScratchFolder scratch;
  Command inputs;
  for (const Input& input : options.inputs) {
    if (IsSource(input)) {
      inputs.push_back(scratch / fmt::format("{}-{}.o", inputs.size(), fs::path(input.text).stem().string()));
      const std::set<std::string> files_read = CompileSource(options, input, inputs.back());
      if (on_compiled) on_compiled(input, files_read);
    } else if (input.kind == Input::Kind::kLinkerFile || options.goal != Goal::kStaticLibrary) {
      inputs.push_back(input.text);
    }
  }
  if (options.goal == Goal::kStaticLibrary) {
    Archive(options, inputs);
  } else {
    Link(options, inputs);
  }
}

}  // namespace

std::string Build(const Options& options, const SourceObserver& on_compiled) {
  if (options.verbose) EchoCommands();
  CheckInputs(options);
  CheckOutputs(options);
  if (CombinesObjects(options.goal)) {
    CompileAndCombine(options, on_compiled);
    return {};
  }
  std::string standard_output;
  for (const Input& source : options.inputs) {
    if (!IsSource(source)) continue;
    if (options.goal != Goal::kPreprocess) {
      const std::set<std::string> files_read = CompileSource(options, source, OutputOf(options, source));
      if (on_compiled) on_compiled(source, files_read);
    } else if (options.output.empty()) {
      standard_output += RewrittenText(options, source);
    } else {
      ReplaceFile(options.output, RewrittenText(options, source));
    }
  }
  return standard_output;
}

}  // namespace belay::compiler
