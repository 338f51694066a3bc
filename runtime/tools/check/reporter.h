#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/device/site_table.h"
#include "runtime/report/finding_sink.h"
#include "runtime/tools/check/limits.h"
#include "runtime/tools/check/per_core.h"

namespace belay::detail::check {

/// Tells apart the problems of one kind that observers can find at one site.
enum class Variant : uint8_t {
  kUsual,
  kSetTwice,
  kModeLeftSet,
  kOverlap,
  kSharedLine,
  kUnflushedStore,
  kCopyUndone,
  kReservedUb,
};

/// What tells one finding from another before any text is made.
struct Problem {
  Severity severity;
  FindingKind kind;
  SiteId site;
  SiteId other_site = SiteTable::kUnknown;
  Variant variant = Variant::kUsual;

  auto operator<=>(const Problem&) const = default;
};

struct Explanation {
  std::string message;
  std::vector<std::pair<SiteId, std::string>> notes = {};
  Effect effect = Effect::kNone;
  /// What the problem may have in common with others. Those of one kind and severity that share one are printed as one.
  std::vector<std::string> causes = {};
};

/// Merges the problems that observers meet into findings, one for each kind and pair of source lines.
class Reporter {
 public:
  Reporter(SiteTable& sites, FindingSink& sink) : sites_(sites), sink_(sink) {}

  void BeginLaunch(const KernelRecord& kernel);
  /// `explain` is called only for a problem that is new. One instruction counts once, however many operands meet it.
  void Report(const Core& core, const Problem& problem, const std::function<Explanation()>& explain);
  /// For a problem that no running core meets. `core` may be null.
  void Report(const CorePlace* core, const Problem& problem, const std::function<Explanation()>& explain);
  /// Whether the user has suppressed this problem. If so, it counts as reported.
  bool IsSuppressed(const Core& core, const Problem& problem, const std::function<Explanation()>& explain);
  /// A line of source, as a part of a cause.
  std::string LineOf(SiteId site);
  /// Reports that the launch has passed one of the checker's limits, and so cannot be called clean.
  void ReportIncomplete(Limit limit);
  /// Takes a finding that the machine has made.
  void Add(const Finding& finding);
  /// Hands what has been collected to the sink.
  void Flush();

 private:
  struct Entry {
    Finding finding;
    std::string identity;
    uint64_t count = 0;
    uint64_t last_instruction = 0;
    std::map<CoreId, CorePlace> cores = {};
  };

  Entry& Find(const Problem& problem, const std::function<Explanation()>& explain);
  Finding MakeFrom(const Problem& problem, Explanation explanation);
  size_t Merge(Finding finding, const SourceSite& other_site);

  SiteTable& sites_;
  FindingSink& sink_;
  /// Of the latest launch. Its strings are copied, since its library may be unloaded.
  Finding blank_ = {};
  std::vector<Entry> entries_;
  /// These two give indices into `entries_`.
  std::map<Problem, size_t> by_problem_;
  std::unordered_map<std::string, size_t> by_identity_;
  /// For each of the explanations' causes, Finding::cause.
  std::unordered_map<std::string, std::string> causes_;
};

}  // namespace belay::detail::check
