#include "runtime/rtc/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/base/settings.h"
#include "runtime/compiler/cache/cached_build.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/compiler/rewrite/entry_points.h"

namespace belay::rtc {
namespace {

constexpr std::string_view kFileOfExpressions = "name expressions";

std::string StartOfFile(std::string_view name) {
  return fmt::format("#line 1 \"{}\"\n", std::regex_replace(std::string(name), std::regex(R"([\\"\n])"), "_"));
}

/// A byte order mark is allowed only at the very start of a file, where the line's marker now stands.
std::string AsFile(std::string_view name, std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  return StartOfFile(name).append(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0)) + "\n";
}

void CheckOptions(const Command& options) {
  try {
    const compiler::Options parsed = compiler::ParseOptions(options);
    const auto is_file = [](const compiler::Input& input) {
      return input.kind != compiler::Input::Kind::kLinkerOption;
    };
    if (parsed.goal != compiler::Goal::kProgram || !parsed.output.empty() ||
        std::ranges::any_of(parsed.inputs, is_file))
      throw Error("the options cannot name an input, an output or the kind of output");
  } catch (const Error& error) {
    throw Refusal{ACL_ERROR_RTC_INVALID_OPTION, error.what()};
  }
}

/// The files that a dependency file of make lists, apart from those in `scratch`.
std::set<std::string> ReadDependencies(const fs::path& file, const fs::path& scratch) {
  std::set<std::string> paths;
  const std::string text = ReadFile(file);
  const std::regex word(R"((?:\\[ #]|[^\s\\])+)"), escape(R"(\\([ #])|\$(\$))");
  for (auto each = std::sregex_iterator(text.begin(), text.end(), word); each != std::sregex_iterator(); ++each) {
    const std::string path = std::regex_replace(each->str(), escape, "$1$2");
    if (!path.ends_with(':') && !path.starts_with(scratch.string()) && fs::exists(path))
      paths.insert(fs::absolute(path));
  }
  return paths;
}

aclError CodeOf(std::string_view log) {
  if (log.find("linker command failed") != std::string_view::npos) return ACL_ERROR_RTC_LINKING;
  const size_t first_error = log.find("error: ");
  const size_t line = log.rfind('\n', first_error) + 1;
  return log.substr(line).starts_with(kFileOfExpressions) ? ACL_ERROR_RTC_NAME_EXPR_NOT_VALID
                                                          : ACL_ERROR_RTC_COMPILATION;
}

}  // namespace

std::string Lower(const std::string& expression) {
  return fmt::format("{}_{:x}", std::regex_replace(expression, std::regex(R"(\W+)"), "_"),
                     compiler::Hash().Add(expression).number());
}

void Program::Compile(Command options) {
  binary.clear();
  log.clear();
  CheckOptions(options);
  if (ProcessSettings().checks()) options.emplace_back("--sanitizer");
  std::string text = AsFile(name, source) + StartOfFile(kFileOfExpressions);
  for (const auto& [expression, lowered] : lowered_names)
    text += compiler::DefineKernelHandle(lowered, expression) + "\n";

  compiler::Hash request = compiler::HashRequest(options).Add("aclrtc").Add(text);
  for (const auto& [header, contents] : headers) request.Add(header).Add(contents);
  // The compiler runs as a process of its own, since its messages must go to the log and not to the terminal.
  const auto build = [&](const fs::path& output) {
    const ScratchFolder scratch;
    WriteFile(scratch / "source.asc", text);
    for (const auto& [header, contents] : headers) {
      fs::create_directories((scratch / "include" / header).parent_path());
      WriteFile(scratch / "include" / header, AsFile(header, contents));
    }
    Command command = {compiler::Installation::Get().program_folder / "belay-cc", "--belay-binary",
                       "-I" + (scratch / "include").string()};
    Append(command, options);
    Append(command, {"-MD", "-MF", scratch / "dependencies", "-x", "asc", scratch / "source.asc", "-o", output});
    const int status = Run(command, {.errors = scratch / "log"});
    log = ReadFile(scratch / "log");
    if (status != 0) throw Refusal{CodeOf(log), fmt::format("{} does not compile; aclrtcGetCompileLog says why", name)};
    const std::set<std::string> files = ReadDependencies(scratch / "dependencies", scratch.path());
    return compiler::Dependencies{.paths = files, .files_read = files};
  };
  binary = ReadFile(compiler::BuildThroughCache(request, build).path);
}

}  // namespace belay::rtc
