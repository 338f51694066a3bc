#include "runtime/report/suppressions.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace belay::detail {
namespace {

constexpr std::string_view kHeader = "belay-suppressions";
constexpr std::string_view kVersion = "1";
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

}  // namespace

FindingKind ParseKind(std::string_view name) {
  const auto* found = std::ranges::find(kFindingKindNames, name);
  if (found == std::end(kFindingKindNames))
    throw SettingsError(
        fmt::format("'{}' is no kind of finding; the kinds are {}", name, fmt::join(kFindingKindNames, ", ")));
  return static_cast<FindingKind>(found - std::begin(kFindingKindNames));
}

Suppressions::Suppressions(std::string_view name, std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find('\0') != std::string_view::npos)
    throw SettingsError(fmt::format("{} is not UTF-8 text; save it as UTF-8", name));
  const bool has_only_returns = text.find('\n') == std::string_view::npos;
  bool has_header = false;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = Trim(Take(text, has_only_returns ? "\r" : "\n"));
    if (line.empty() || line.starts_with('#')) continue;
    try {
      if (std::exchange(has_header, true)) {
        rules_.push_back(ParseRule(line));
      } else if (Take(line, kSpace) != kHeader) {
        throw SettingsError(fmt::format("a suppression file starts with '{} {}'", kHeader, kVersion));
      } else if (Trim(line) != kVersion) {
        throw SettingsError(
            fmt::format("the file has format version '{}', and this Belay reads version {}", Trim(line), kVersion));
      }
    } catch (const SettingsError& error) {
      throw SettingsError(fmt::format("{}:{}: {}", name, number, error.what()));
    }
  }
}

Suppressions::Rule Suppressions::ParseRule(std::string_view text) {
  constexpr std::string_view kSubjects[] = {"file", "function", "kernel"};
  for (const char* comment : {" #", "\t#"}) text = text.substr(0, text.find(comment));
  const std::string_view kind = Take(text, kSpace);
  const auto* subject = std::ranges::find(kSubjects, Trim(Take(text, ":")));
  text = Trim(text);
  Rule rule = {kind == "*" ? std::nullopt : std::optional(ParseKind(kind)),
               static_cast<Rule::Subject>(subject - kSubjects), std::string(text)};
  if (subject == std::end(kSubjects) || text.empty())
    throw SettingsError("a rule is a kind, and then file:GLOB, file:GLOB:LINE, function:GLOB or kernel:GLOB");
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
    return std::ranges::any_of(frames, [&](const SourceFrame& frame) { return Matches(rule, frame); });
  });
}

}  // namespace belay::detail
