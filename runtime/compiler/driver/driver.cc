#include "runtime/compiler/driver/driver.h"

#include <algorithm>
#include <ranges>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/driver/compile.h"
#include "runtime/compiler/driver/installation.h"

namespace belay::compiler {
namespace {

void CheckInputs(const Options& options) {
  size_t files = 0;
  for (const Input& input : options.inputs) {
    if (input.kind == Input::Kind::kLinkerOption) continue;
    ++files;
    if (!fs::exists(input.text)) throw Error("no such file: {}; check the name and the current folder", input.text);
    if (fs::is_directory(input.text)) throw Error("{} is a folder; name the source files in it", input.text);
    if (fs::exists(options.output) && fs::equivalent(input.text, options.output))
      throw Error("{} is an input; name another file after -o", options.output);
  }
  if (files == 0) throw Error("no input files; see --help");
  if (options.goal == Goal::kObject && !options.output.empty() && std::ranges::count_if(options.inputs, IsSource) > 1) {
    throw Error("-o names one object, and there are several sources; compile each by itself");
  }
}

void Link(const Options& options, const Command& inputs) {
  const Installation& belay = Installation::Get();
  Command command = {belay.FindCompiler(), "--driver-mode=g++", "-Qunused-arguments"};
  if (const std::string lld = belay.FindTool("ld.lld", ""); !lld.empty()) command.push_back("--ld-path=" + lld);
  if (options.goal == Goal::kSharedLibrary) command.emplace_back("-shared");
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
  Append(command, {"-o", options.output.empty() ? "a.out" : options.output});
  RunChecked(command);
}

void Archive(const Options& options, const Command& objects) {
  if (options.output.empty()) throw Error("a static library needs a name; give one with -o");
  const std::string archiver = Installation::Get().FindTool("llvm-ar", "ar");
  if (archiver.empty()) throw Error("cannot find ar; install binutils");
  Command command = {archiver, "qcs", fs::absolute(options.output)};
  Append(command, objects);
  fs::remove(options.output);
  RunChecked(command);
}

std::set<std::string> CompileAndCombine(const Options& options) {
  std::set<std::string> headers;
  const ScratchFolder scratch;
  Command inputs;
  for (const Input& input : options.inputs) {
    if (IsSource(input)) {
      inputs.push_back(scratch / fmt::format("{}-{}.o", inputs.size(), fs::path(input.text).stem().string()));
      headers.merge(CompileSource(options, input, inputs.back()));
    } else if (input.kind == Input::Kind::kLinkerFile || options.goal != Goal::kStaticLibrary) {
      inputs.push_back(input.text);
    }
  }
  options.goal == Goal::kStaticLibrary ? Archive(options, inputs) : Link(options, inputs);
  return headers;
}

}  // namespace

std::set<std::string> Build(const Options& options) {
  if (options.verbose) EchoCommands();
  CheckInputs(options);
  if (options.goal >= Goal::kProgram) return CompileAndCombine(options);
  for (const Input& source : options.inputs) {
    if (!IsSource(source)) continue;
    if (options.goal != Goal::kPreprocess) {
      CompileSource(
          options, source,
          options.output.empty() ? fs::path(source.text).filename().replace_extension(".o") : fs::path(options.output));
    } else if (options.output.empty()) {
      fmt::print("{}", RewrittenText(options, source));
    } else {
      WriteFile(options.output, RewrittenText(options, source));
    }
  }
  return {};
}

int RunCommand(const char* name, const std::function<void()>& body) {
  try {
    body();
    return 0;
  } catch (const ToolFailed& failure) {
    return failure.status;
  } catch (const Error& error) {
    fmt::print(stderr, "{}: error: {}\n", error.place.empty() ? name : error.place, error.what());
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: error: {}\n", name, error.what());
  }
  return 1;
}

}  // namespace belay::compiler
