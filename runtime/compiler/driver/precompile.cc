#include "runtime/compiler/driver/precompile.h"

#include <cstdlib>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/base/settings.h"
#include "runtime/compiler/cache/cache.h"
#include "runtime/compiler/driver/preamble.h"

namespace belay::compiler {
namespace {

/// The text goes in on standard input, so that no scratch name ends up in the output.
CompileResult RunOn(Command command, const Command& more, std::string_view text) {
  const ScratchFolder scratch;
  WriteFile(scratch / "text", text);
  Append(command, more);
  command.emplace_back("-");
  const int status = Run(command, {.input = scratch / "text", .errors = scratch / "errors"});
  return {status, ReadFile(scratch / "errors")};
}

/// An empty entry records a preamble that gives diagnostics, which the user must see on every compile.
std::optional<fs::path> FindOrPrecompile(const Command& command, const std::string& preamble) {
  const Hash key = Hash().AddIdentity(command[0]).Add(command).Add(preamble);
  try {
    std::optional<fs::path> entry = FindInCache(key);
    if (!entry) {
      const ScratchFolder scratch;
      const CompileResult result = RunOn(
          command, {"-fsyntax-only", "-Xclang", "-emit-pch", "-Xclang", "-o", "-Xclang", scratch / "header"}, preamble);
      if (result.status != 0) return std::nullopt;
      if (!result.diagnostics.empty()) WriteFile(scratch / "header", "");
      entry = KeepInCache(key, scratch / "header", ".pch");
    }
    return fs::file_size(*entry) != 0 ? entry : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // A cache that cannot be written only costs time.
  }
}

bool IsCacheWanted() { return ProcessSettings().precompiles && CacheFolder(); }

bool BlamesHeader(const CompileResult& result) {
  const auto says = [&](std::string_view words) { return result.diagnostics.find(words) != std::string::npos; };
  return result.status != 0 &&
         (result.status != 1 || says(".pch") || says("AST file") || says("PCH") || says("frontend command failed"));
}

}  // namespace

CompileResult CompileText(const Command& command, const Command& goal, std::string_view text) {
  const std::optional<SplitSource> split = IsCacheWanted() ? SplitAtPreamble(text) : std::nullopt;
  if (const std::optional<fs::path> header = split ? FindOrPrecompile(command, split->preamble) : std::nullopt) {
    Command with_header = {"-fno-crash-diagnostics", "-Xclang", "-include-pch", "-Xclang", *header};
    Append(with_header, goal);
    CompileResult result = RunOn(command, with_header, split->rest);
    if (!BlamesHeader(result)) return result;
    std::error_code ignored;
    fs::remove(*header, ignored);
  }
  return RunOn(command, goal, text);
}

}  // namespace belay::compiler
