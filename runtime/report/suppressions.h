// A suppression file names findings that a team knows of. Format version 2:
//
//   belay-suppressions 2
//   # comment
//   KIND  file:GLOB[:LINE] | function:GLOB | kernel:GLOB | in:KERNEL_GLOB/FUNCTION_GLOB
//
// Version 1 is the same without `in:`.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/report/finding.h"

namespace belay::detail {

/// A mistake in the checker's settings, as one line for the user.
struct BELAY_EXPORT SettingsError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws SettingsError, with the choices.
FindingKind ParseKind(std::string_view name);

/// No rule hides a finding after which Belay has not seen the whole launch.
bool CanBeSuppressed(const Finding& finding);

class BELAY_EXPORT Suppressions {
 public:
  Suppressions() = default;
  /// `name` is for messages. Throws SettingsError.
  Suppressions(std::string_view name, std::string_view text);

  /// A rule may match the finding's own line, either side of a race, or any of their callers. An `in:` rule
  /// matches only the first of these.
  bool Match(const Finding& finding) const;

  /// Where in the text its version stands. None if it has only comments.
  std::optional<size_t> version_offset() const { return version_offset_; }

  /// The first line of a file of the newest version.
  static std::string Header();
  /// A line that matches the finding, and still does when the lines of its function have moved.
  static std::string RuleFor(const Finding& finding);

 private:
  struct Rule {
    enum class Subject : uint8_t { kFile, kFunction, kKernel, kIn };
    std::optional<FindingKind> kind;  ///< None for `*`.
    Subject subject;
    std::string pattern;
    int line = 0;
  };

  static Rule ParseRule(std::string_view text, std::string_view version);
  static bool Matches(const Rule& rule, const SourceFrame& frame);

  std::vector<Rule> rules_;
  std::optional<size_t> version_offset_;
};

}  // namespace belay::detail
