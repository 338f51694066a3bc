#pragma once

#include <set>

#include "runtime/base/settings.h"
#include "runtime/report/suppressions.h"

namespace belay::detail {

/// Applies --only and --suppressions. Neither may turn a run that Belay did not see through into a pass.
class FindingFilter {
 public:
  /// Throws SettingsError.
  explicit FindingFilter(const Settings& settings);

  bool Hides(const Finding& finding) const;

 private:
  std::set<FindingKind> only_;
  Suppressions suppressions_;
};

}  // namespace belay::detail
