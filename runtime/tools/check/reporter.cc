#include "runtime/tools/check/reporter.h"

#include <algorithm>
#include <utility>

namespace belay::detail::check {

void Reporter::BeginLaunch(const KernelRecord& kernel) {
  blank_ = MakeFinding({}, kernel, {}, {});
  sites_.BeginLaunch();
}

Finding Reporter::MakeFrom(const Problem& problem, Explanation explanation) {
  Finding finding = blank_;
  finding.severity = problem.severity;
  finding.kind = problem.kind;
  finding.effect = explanation.effect;
  finding.site = sites_.Locate(problem.site);
  finding.message = std::move(explanation.message);
  for (auto& [site, text] : explanation.notes) finding.notes.push_back({sites_.Locate(site), std::move(text)});
  for (std::string& cause : explanation.causes) {
    cause = fmt::format("{} {} {} {}", finding.kernel, NameOf(finding.kind), Index(finding.severity), cause);
    if (const auto known = causes_.find(cause); known != causes_.end()) finding.cause = known->second;
  }
  for (const std::string& cause : explanation.causes) {
    if (finding.cause.empty()) finding.cause = cause;
    causes_.try_emplace(cause, finding.cause);
  }
  return finding;
}

Reporter::Entry& Reporter::Find(const Problem& problem, const std::function<Explanation()>& explain) {
  auto known = by_problem_.find(problem);
  if (known == by_problem_.end())
    known = by_problem_.emplace(problem, Merge(MakeFrom(problem, explain()), sites_.Locate(problem.other_site))).first;
  return entries_[known->second];
}

bool Reporter::IsSuppressed(const Core& core, const Problem& problem, const std::function<Explanation()>& explain) {
  const auto known = by_problem_.find(problem);
  if (!sink_.Hides(known != by_problem_.end() ? entries_[known->second].finding : MakeFrom(problem, explain())))
    return false;
  Report(core, problem, explain);
  return true;
}

std::string Reporter::LineOf(SiteId site) {
  const SourceSite& located = sites_.Locate(site);
  return fmt::format("{}:{}", blank_.FrameOf(located).path, blank_.FrameOf(located).line);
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

void Reporter::ReportIncomplete(Limit limit) {
  Finding finding = blank_;
  finding.severity = Severity::kError;
  finding.kind = FindingKind::kIncomplete;
  finding.message = fmt::format("faults may have been missed, because {}", ExplanationOf(limit));
  entries_[Merge(std::move(finding), {})].count = 1;
}

void Reporter::Add(const Finding& finding) { ++entries_[Merge(finding, {})].count; }

size_t Reporter::Merge(Finding finding, const SourceSite& other_site) {
  std::string identity = IdentityOf(finding, other_site);
  const auto [same, is_new] = by_identity_.try_emplace(identity, entries_.size());
  if (!is_new) return same->second;
  sink_.OnDiscovery(finding);
  entries_.push_back({std::move(finding), std::move(identity)});
  return entries_.size() - 1;
}

void Reporter::Flush() {
  if (sites_.TakeOverflow()) ReportIncomplete(Limit::kSites);
  // Findings keep their order, but for those that move up behind the first with their cause.
  std::multimap<size_t, Entry*> in_order;
  std::unordered_map<std::string, size_t> first_places;
  for (size_t place = 0; Entry & entry : entries_) {
    const std::string& cause = entry.finding.cause;
    in_order.emplace(cause.empty() ? place : first_places.try_emplace(cause, place).first->second, &entry);
    ++place;
  }
  for (const auto& [place, each] : in_order) {
    Entry& entry = *each;
    if (!entry.cores.empty()) entry.finding.cores = NameCores(entry.cores.begin()->second, entry.cores.size() - 1);
    if (entry.count > std::max<size_t>(entry.cores.size(), 1))
      entry.finding.cores += fmt::format("{}{} times", entry.finding.cores.empty() ? "" : ", ", entry.count);
    sink_.OnFinding(entry.finding, entry.identity, entry.count);
  }
  entries_.clear();
  by_problem_.clear();
  by_identity_.clear();
  causes_.clear();
}

}  // namespace belay::detail::check
