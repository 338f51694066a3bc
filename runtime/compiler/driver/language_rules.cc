#include "runtime/compiler/driver/language_rules.h"

#include <fmt/core.h>

#include "runtime/base/files.h"
#include "runtime/base/remark_note.h"
#include "runtime/compiler/driver/installation.h"

namespace belay::compiler {
namespace {

/// Why the plug-in cannot load, or "".
std::string FindObstacle() {
  const Installation& belay = Installation::Get();
  if (!fs::exists(RulesPlugIn())) return "this Belay was built without the headers of clang";
  std::error_code missing;
  if (fs::equivalent(belay.FindCompiler(), FindProgram(belay.built_with), missing)) return "";
  return fmt::format("they need {}, and the kernel was compiled by {}", belay.built_with, belay.FindCompiler());
}

}  // namespace

fs::path RulesPlugIn() { return Installation::Get().library_folder / "belay/language_rules.so"; }

LanguageRules LanguageRulesFor(const Options& options, uint64_t unit) {
  if (!options.instrumented || IsForCpuDebugging(options)) return {};
  if (const std::string obstacle = FindObstacle(); !obstacle.empty()) {
    const Remark remark = {.unit = unit,
                           .kind = "incomplete",
                           .message = "the rules of the device language were skipped, because " + obstacle};
    return {.text = fmt::format("__asm__(R\"({})\");\n", AssemblyOf(remark))};
  }
  Command flags = {
      "-fplugin=" + RulesPlugIn().string(), fmt::format("-fplugin-arg-belay-arch={}", detail::Index(options.arch)),
      fmt::format("-fplugin-arg-belay-unit={}", unit), fmt::format("-fplugin-arg-belay-stack={}", options.stack_bytes)};
  if (options.simt) flags.emplace_back("-fplugin-arg-belay-simt");
  return {.flags = std::move(flags)};
}

}  // namespace belay::compiler
