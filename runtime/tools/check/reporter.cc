#include "runtime/tools/check/reporter.h"

#include <algorithm>
#include <utility>

namespace belay::detail::check {

void Reporter::BeginLaunch(const KernelRecord& kernel) { blank_ = MakeFinding({}, kernel, {}, {}); }

Reporter::Entry& Reporter::Find(const Problem& problem, const std::function<Explanation()>& explain) {
  auto known = known_.find(problem);
  if (known == known_.end()) {
    Explanation explanation = explain();
    Finding finding = blank_;
    finding.severity = problem.severity;
    finding.kind = problem.kind;
    finding.site = sites_.Locate(problem.site);
    finding.message = std::move(explanation.message);
    for (auto& [site, text] : explanation.notes) finding.notes.push_back({sites_.Locate(site), std::move(text)});
    known = known_.emplace(problem, Merge(std::move(finding), sites_.Locate(problem.other_site))).first;
  }
  return entries_[known->second];
}

void Reporter::Report(const Core& core, const Problem& problem, const std::function<Explanation()>& explain) {
  const uint64_t current = core.current_instruction().number;
  const auto with_thread = [&] {
    Explanation explanation = explain();
    explanation.message = core.WithThread(std::move(explanation.message));
    return explanation;
  };
  if (std::exchange(Find(problem, with_thread).last_instruction, current) != current)
    Report(&core.place, problem, explain);
}

void Reporter::Report(const CorePlace* core, const Problem& problem, const std::function<Explanation()>& explain) {
  Entry& entry = Find(problem, explain);
  ++entry.count;
  if (core != nullptr) entry.cores.emplace(IdOf(*core), *core);
}

void Reporter::Add(const Finding& finding) { ++entries_[Merge(finding, {})].count; }

size_t Reporter::Merge(Finding finding, const SourceSite& other_site) {
  const auto line_of = [&](const SourceSite& site) {
    return fmt::format("{}:{}", finding.FrameOf(site).path, finding.FrameOf(site).line);
  };
  // In a loop, two lines race both ways round.
  const std::set<std::string> lines = {line_of(finding.site), line_of(other_site)};
  std::string identity =
      fmt::format("{} {} {} {}", NameOf(finding.kind), Index(finding.severity), *lines.begin(), *lines.rbegin());
  const auto same = std::ranges::find(entries_, identity, &Entry::identity);
  if (same != entries_.end()) return same - entries_.begin();
  sink_.OnDiscovery(finding);
  entries_.push_back({std::move(finding), std::move(identity)});
  return entries_.size() - 1;
}

void Reporter::Flush() {
  for (Entry& entry : entries_) {
    if (!entry.cores.empty()) entry.finding.cores = NameCores(entry.cores.begin()->second, entry.cores.size() - 1);
    if (entry.count > std::max<size_t>(entry.cores.size(), 1))
      entry.finding.cores += fmt::format("{}{} times", entry.finding.cores.empty() ? "" : ", ", entry.count);
    sink_.OnFinding(entry.finding, entry.identity, entry.count);
  }
  entries_.clear();
  known_.clear();
}

}  // namespace belay::detail::check
