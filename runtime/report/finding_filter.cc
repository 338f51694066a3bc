#include "runtime/report/finding_filter.h"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

namespace belay::detail {

FindingFilter::FindingFilter(const Settings& settings) {
  std::istringstream kinds(settings.only);
  for (std::string kind; std::getline(kinds >> std::ws, kind, ',');) only_.insert(ParseKind(kind));
  if (settings.suppressions.empty()) return;
  std::ifstream stream(settings.suppressions, std::ios::binary);
  if (!stream || std::filesystem::is_directory(settings.suppressions))
    throw SettingsError(fmt::format("cannot read the suppression file {}", settings.suppressions.string()));
  suppressions_ = Suppressions(settings.suppressions.string(), std::string(std::istreambuf_iterator<char>(stream), {}));
}

bool FindingFilter::Hides(const Finding& finding) const {
  if (!CanBeSuppressed(finding)) return false;
  if (suppressions_.Match(finding)) return true;
  // A skipped instruction leaves wrong results behind, so only a rule that names it may hide it.
  return finding.effect == Effect::kNone && !only_.empty() && !only_.contains(finding.kind);
}

}  // namespace belay::detail
