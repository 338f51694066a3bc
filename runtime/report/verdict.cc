#include "runtime/report/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <system_error>

#include "runtime/base/unnamed_file.h"
#include "runtime/report/coverage_report.h"
#include "runtime/report/sarif.h"

namespace belay::detail {
namespace {

namespace fs = std::filesystem;

std::string Counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void Fail(Verdict& verdict, std::string_view cause) {
  verdict.text += fmt::format("belay: error: {}\n", cause);
  verdict.fails = true;
}

Estimates ReadBaseline(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream || fs::is_directory(file)) throw BaselineError("cannot read the baseline " + file.string());
  return ParseBaseline(file, std::string(std::istreambuf_iterator<char>(stream), {}));
}

bool IsForEachProcess(const fs::path& name) { return WithProcessId(name) != name; }

/// One summary.json, which may be too long to hold in memory.
class Summary {
 public:
  explicit Summary(const fs::path& folder) : file_(folder) {
    file_.Append(fmt::format("{{\"version\": {}, \"kernels\": [", kSummaryVersion));
  }

  void Add(const std::string& entry) { file_.Append((entries_++ == 0 ? "\n" : ",\n") + entry); }

  void SaveAs(const std::string& name) {
    file_.Append("\n]}\n");
    file_.SaveAs(name);
  }

 private:
  UnnamedFile file_;
  size_t entries_ = 0;
};

}  // namespace

fs::path MakeProfileFolder(const fs::path& pattern) {
  const fs::path folder = WithProcessId(pattern);
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw std::system_error(error, "cannot make the folder " + folder.string());
  const UnnamedFile trial(folder);
  return fs::absolute(folder);
}

Judge::Judge(const Settings& settings, Scope scope) : settings_(settings), scope_(scope) {
  if (settings.checks() && !settings.sarif.empty() && scope == Scope::kCommand) {
    RequireSarifTarget(WithProcessId(settings.sarif));
  }
  if (settings.profiles() && !IsForEachProcess(settings.profile)) MakeProfileFolder(settings.profile_folder());
  if (!settings.cover.empty()) settings_.cover = fs::absolute(settings.cover);
  if (settings.baseline.empty()) return;
  baseline_ = ReadBaseline(settings.baseline);
  // The program may change its folder before it ends.
  settings_.baseline = fs::absolute(settings.baseline);
}

Verdict Judge::Conclude(const Journal& journal) const {
  Verdict verdict;
  const auto attempt = [&](void (Judge::*step)(const Journal&, Verdict&) const) {
    try {
      (this->*step)(journal, verdict);
    } catch (const std::runtime_error& error) {
      Fail(verdict, error.what());
    }
  };
  if (settings_.profiles()) attempt(&Judge::JudgeProfile);
  // A command below another leaves the report to that one.
  if (!settings_.cover.empty() && settings_.journal.empty()) attempt(&Judge::ReportCoverage);
  attempt(&Judge::JudgeFindings);

  const Journal::Counters& counters = journal.counters();
  if (counters.failures != 0) Fail(verdict, "a process could not run a kernel or save its results");
  // A process that judges itself may have threads or forks that are still at work.
  if (scope_ == Scope::kCommand && counters.launches_ended != counters.launches_begun)
    Fail(verdict, "a process ended in the middle of a launch");
  if (counters.launches_begun == 0 && !verdict.fails) {
    if (scope_ == Scope::kCommand && settings_.checks()) {
      Fail(verdict, "no kernel ran under Belay, so nothing was checked");
    } else if (settings_.checks() || settings_.profiles()) {
      verdict.text += "belay: note: the program ran no kernel\n";
    }
  }
  return verdict;
}

void Judge::JudgeFindings(const Journal& journal, Verdict& verdict) const {
  std::vector<CountedFinding> findings;
  std::map<std::string, size_t> places;
  std::set<std::string> hidden;
  journal.ForEachRecord([&](const Journal::Record& record) {
    if (const auto* met = std::get_if<Journal::NewFinding>(&record)) {
      if (places.try_emplace(met->identity, findings.size()).second)
        findings.push_back({.finding = met->finding, .identity = met->identity, .count = 0});
    } else if (const auto* more = std::get_if<Journal::Occurrences>(&record)) {
      if (places.contains(more->identity)) findings[places[more->identity]].count += more->count;
    } else if (const auto* suppressed = std::get_if<Journal::HiddenFinding>(&record)) {
      hidden.insert(suppressed->identity);
    }
  });
  uint64_t errors = 0, times = 0;
  for (const CountedFinding& each : findings) {
    errors += each.finding.severity == Severity::kError ? 1 : 0;
    times += each.count;
  }
  const uint64_t warnings = findings.size() - errors;
  if (!findings.empty()) {
    verdict.text +=
        fmt::format("belay: {} and {}, met {}{}\n", Counted(errors, "error"), Counted(warnings, "warning"),
                    Counted(times, "time"), hidden.empty() ? "" : fmt::format("; {} suppressed", hidden.size()));
  }
  verdict.fails |= errors != 0 || (settings_.strict && warnings != 0);
  if (settings_.checks() && !settings_.sarif.empty() && scope_ == Scope::kCommand)
    WriteSarif(WithProcessId(settings_.sarif), findings);
}

void Judge::ReportCoverage(const Journal& /*journal*/, Verdict& verdict) const {
  verdict.text += WriteCoverageReport(settings_.cover);
}

void Judge::JudgeProfile(const Journal& journal, Verdict& verdict) const {
  Estimates estimates;
  std::map<fs::path, Summary> summaries;
  journal.ForEachRecord([&](const Journal::Record& record) {
    const auto* launch = std::get_if<Journal::ProfiledLaunch>(&record);
    if (launch == nullptr) return;
    summaries.try_emplace(launch->folder, launch->folder).first->second.Add(launch->summary);
    if (baseline_) estimates[launch->kernel].push_back(launch->estimated_us);
  });
  for (auto& [folder, summary] : summaries) {
    std::error_code absent;
    const bool is_baseline = fs::equivalent(folder / "summary.json", settings_.baseline, absent);
    summary.SaveAs(is_baseline ? "summary.new.json" : "summary.json");
    if (is_baseline) verdict.text += "belay: note: summary.json is the baseline, so this run's is summary.new.json\n";
  }
  if (!baseline_) return;
  if (estimates.empty()) return Fail(verdict, "no kernel ran to its end under Belay, so nothing was compared");
  const Comparison comparison = Compare(*baseline_, estimates, settings_.threshold);
  verdict.text += comparison.text;
  verdict.fails |= comparison.fails;
}

}  // namespace belay::detail
