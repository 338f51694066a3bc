// A suppression file names findings that a team knows of. Format version 1:
//
//   belay-suppressions 1
//   # comment
//   KIND  file:GLOB[:LINE] | function:GLOB | kernel:GLOB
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

class BELAY_EXPORT Suppressions {
 public:
  Suppressions() = default;
  /// `name` is for messages. Throws SettingsError.
  Suppressions(std::string_view name, std::string_view text);

  /// A rule may match the finding's own line, either side of a race, or any of their callers.
  bool Match(const Finding& finding) const;

 private:
  struct Rule {
    enum class Subject : uint8_t { kFile, kFunction, kKernel };
    std::optional<FindingKind> kind;  ///< None for `*`.
    Subject subject;
    std::string pattern;
    int line = 0;
  };

  static Rule ParseRule(std::string_view text);
  static bool Matches(const Rule& rule, const SourceFrame& frame);

  std::vector<Rule> rules_;
};

}  // namespace belay::detail
