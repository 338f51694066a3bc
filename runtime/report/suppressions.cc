#include "runtime/report/suppressions.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace belay::detail {
namespace {

constexpr std::string_view kHeader = "belay-suppressions";
constexpr std::string_view kFirstVersion = "1";
constexpr std::string_view kVersion = "2";
constexpr std::string_view kSpace = " \t\r";

std::string_view Trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

/// Removes and returns the text up to the first of `separators`.
std::string_view Take(std::string_view& text, std::string_view separators) {
  const std::string_view taken = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

bool MatchesGlob(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

/// What an `in:` rule is held against. Template arguments are left out, since they change with the types.
std::string KernelAndFunctionOf(const Finding& finding) {
  // A lambda goes by the function that calls it, and the body of a kernel is one.
  const std::vector<SourceFrame>& frames = finding.site.frames;
  const auto named =
      std::ranges::find_if(frames, [](const SourceFrame& frame) { return !frame.function.starts_with("operator()"); });
  const std::string& function = named != frames.end() ? named->function : finding.kernel;
  return finding.kernel + "/" + (function.starts_with("operator") ? function : function.substr(0, function.find('<')));
}

}  // namespace

bool CanBeSuppressed(const Finding& finding) {
  return finding.effect != Effect::kStopsLaunch && finding.kind != FindingKind::kIncomplete;
}

FindingKind ParseKind(std::string_view name) {
  const auto* found = std::ranges::find(kFindingKindNames, name);
  if (found == std::end(kFindingKindNames))
    throw SettingsError(
        fmt::format("'{}' is no kind of finding; the kinds are {}", name, fmt::join(kFindingKindNames, ", ")));
  return static_cast<FindingKind>(found - std::begin(kFindingKindNames));
}

Suppressions::Suppressions(std::string_view name, std::string_view text) {
  const char* const start = text.data();
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find('\0') != std::string_view::npos)
    throw SettingsError(fmt::format("{} is not UTF-8 text; save it as UTF-8", name));
  const bool has_only_returns = text.find('\n') == std::string_view::npos;
  std::string_view version;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = Trim(Take(text, has_only_returns ? "\r" : "\n"));
    if (line.empty() || line.starts_with('#')) continue;
    try {
      if (version_offset_) {
        rules_.push_back(ParseRule(line, version));
      } else if (Take(line, kSpace) != kHeader) {
        throw SettingsError(fmt::format("a suppression file starts with '{}'", Header()));
      } else if (version = Trim(line); version != kFirstVersion && version != kVersion) {
        throw SettingsError(fmt::format("the file has format version '{}', and this Belay reads versions {} and {}",
                                        version, kFirstVersion, kVersion));
      } else {
        version_offset_ = version.data() - start;
      }
    } catch (const SettingsError& error) {
      throw SettingsError(fmt::format("{}:{}: {}", name, number, error.what()));
    }
  }
}

std::string Suppressions::Header() { return fmt::format("{} {}", kHeader, kVersion); }

std::string Suppressions::RuleFor(const Finding& finding) {
  std::string rule = fmt::format("{} in:", NameOf(finding.kind));
  for (const char character : KernelAndFunctionOf(finding)) {
    if (std::string_view("*?[\\#").find(character) != std::string_view::npos) rule += '\\';
    rule += character;
  }
  return rule;
}

Suppressions::Rule Suppressions::ParseRule(std::string_view text, std::string_view version) {
  constexpr std::string_view kSubjects[] = {"file", "function", "kernel", "in"};
  for (const char* comment : {" #", "\t#"}) text = text.substr(0, text.find(comment));
  const std::string_view kind = Take(text, kSpace);
  const auto* subject = std::ranges::find(kSubjects, Trim(Take(text, ":")));
  text = Trim(text);
  Rule rule = {kind == "*" ? std::nullopt : std::optional(ParseKind(kind)),
               static_cast<Rule::Subject>(subject - kSubjects), std::string(text)};
  if (subject == std::end(kSubjects) || text.empty())
    throw SettingsError(
        "a rule is a kind, and then file:GLOB, file:GLOB:LINE, function:GLOB, kernel:GLOB or in:KERNEL/FUNCTION");
  if (rule.subject == Rule::Subject::kIn && version == kFirstVersion)
    throw SettingsError(fmt::format("a file with an in: rule starts with '{}'", Header()));
  if (rule.subject == Rule::Subject::kIn && text.find('/') == std::string_view::npos)
    throw SettingsError("in: takes a kernel and a function, as in in:add_custom/CopyOut");
  const size_t colon = text.rfind(':');
  if (rule.subject == Rule::Subject::kFile && colon != std::string_view::npos) {
    if (std::from_chars(text.begin() + colon + 1, text.end(), rule.line).ptr != text.end() || rule.line <= 0) {
      throw SettingsError(fmt::format("'{}' is no line number", text.substr(colon + 1)));
    }
    rule.pattern.resize(colon);
  }
  return rule;
}

bool Suppressions::Matches(const Rule& rule, const SourceFrame& frame) {
  if (rule.subject == Rule::Subject::kFunction) return MatchesGlob(rule.pattern, frame.function);
  // A pattern may leave out leading folders, so that one file serves every checkout.
  return (rule.line == 0 || rule.line == frame.line) &&
         (MatchesGlob(rule.pattern, frame.path) || MatchesGlob("*/" + rule.pattern, frame.path));
}

bool Suppressions::Match(const Finding& finding) const {
  std::vector<SourceFrame> frames = finding.site.frames;
  if (frames.empty()) frames.push_back(finding.kernel_frame);
  for (const Note& note : finding.notes) frames.insert(frames.end(), note.site.frames.begin(), note.site.frames.end());
  return std::ranges::any_of(rules_, [&](const Rule& rule) {
    if (rule.kind && rule.kind != finding.kind) return false;
    if (rule.subject == Rule::Subject::kKernel) return MatchesGlob(rule.pattern, finding.kernel);
    if (rule.subject == Rule::Subject::kIn) return MatchesGlob(rule.pattern, KernelAndFunctionOf(finding));
    return std::ranges::any_of(frames, [&](const SourceFrame& frame) { return Matches(rule, frame); });
  });
}

}  // namespace belay::detail
