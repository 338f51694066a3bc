#include "runtime/host/process_report.h"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include "runtime/host/exit_status.h"

/// For gdb: `break belay_on_finding` stops at each finding, on the stack of the core that meets it.
extern "C" BELAY_EXPORT [[gnu::noinline]] void belay_on_finding(const char* text) { asm volatile("" : : "r"(text)); }

namespace belay::detail {
namespace {

std::atomic<ProcessReport*> started_report = nullptr;

}  // namespace

ProcessReport& ProcessReport::Get() {
  static ProcessReport* const report = [] {
    try {
      return started_report = new ProcessReport(ProcessSettings());
    } catch (const std::runtime_error& error) {
      RefuseSettings(error.what());
    }
  }();
  return *report;
}

ProcessReport::ProcessReport(const Settings& settings)
    : settings_(settings), filter_(settings.checks() ? settings : Settings()), process_(getpid()) {
  const bool is_below_command = !settings.journal.empty();
  if (!is_below_command && !settings.checks() && !settings.profiles() && settings.cover.empty()) return;
  journal_.emplace(settings.journal);
  if (!is_below_command) judge_.emplace(settings, Judge::Scope::kProcess);
  if (!is_below_command && settings.checks() && !settings.sarif.empty())
    sarif_.emplace(std::filesystem::absolute(WithProcessId(settings.sarif)));
  if (settings.checks() && !settings.write_suppressions.empty())
    suppression_writer_.emplace(settings.write_suppressions);
  if (settings.profiles()) profile_.emplace(settings.profile_folder(), *journal_);
  WatchExitStatus(FinishIfStarted);
  pthread_atfork([] { Get().mutex_.lock(); }, [] { Get().mutex_.unlock(); }, [] { Get().StartAfreshInChild(); });
}

void ProcessReport::StartAfreshInChild() {
  process_ = getpid();
  judge_.reset();
  unrecorded_counts_.clear();
  fails_ = false;
  mutex_.unlock();
}

ProcessReport::Launch::Launch(const KernelRecord& kernel) {
  ProcessReport& report = Get();
  if (report.journal_) ++report.journal_->counters().launches_begun;
  const bool lacks_hooks = report.settings_.checks() && kernel.abi == BELAY_ABI && !kernel.instrumented;
  if (!lacks_hooks || report.has_noted_missing_hooks_.exchange(true)) return;
  fmt::print(stderr,
             "belay: note: kernel {} was built without --sanitizer, so raw pointers and values cut short by 8- or "
             "16-bit parameters are not checked; add that option to belay-cc or CMAKE_ASC_FLAGS\n",
             kernel.name);
}

ProcessReport::Launch::~Launch() {
  if (Get().journal_) ++Get().journal_->counters().launches_ended;
}

void ProcessReport::OnDiscovery(const Finding& finding) {
  if (!filter_.Hides(finding)) belay_on_finding(Format(finding).c_str());
}

void ProcessReport::WriteSuppression(const Finding& finding) {
  try {
    const std::lock_guard lock(mutex_);
    if (CanBeSuppressed(finding) && written_rules_.insert(Suppressions::RuleFor(finding)).second)
      suppression_writer_->Add(finding);
  } catch (const std::runtime_error& error) {
    Fail(error.what());
  }
}

/// Each finding is still judged and suppressed by itself. Only the text of those with one cause is joined.
void ProcessReport::PrintOrFold(const Finding& finding) {
  if (!finding.cause.empty() && finding.cause == printed_cause_) return PrintAsConsequence(finding);
  printed_cause_ = finding.cause;
  Print(finding);
}

void ProcessReport::OnFinding(const Finding& finding, const std::string& identity, uint64_t count) {
  if (const auto take = listener.load(); take != nullptr && !filter_.Hides(finding) && take(finding)) return;
  if (suppression_writer_ && !filter_.Hides(finding)) WriteSuppression(finding);
  std::unique_lock lock(mutex_);
  if (filter_.Hides(finding)) {
    if (hidden_.insert(identity).second) journal_->Append(Journal::HiddenFinding{identity});
    return;
  }
  const auto [known, is_new] = unrecorded_counts_.try_emplace(identity, 0);
  // A plain run has no summary, so it says each time why a launch has stopped.
  if (is_new || !settings_.checks()) PrintOrFold(finding);
  const bool is_judged = settings_.checks() || !settings_.baseline.empty();
  fails_ |= is_judged && (finding.severity == Severity::kError || settings_.strict);
  if (!is_new) known->second += count;
  if (!is_new || !journal_) return;
  // These are written at once, in case the process never exits normally.
  journal_->Append(Journal::NewFinding{finding, identity});
  journal_->Append(Journal::Occurrences{identity, count});
  try {
    if (sarif_) sarif_->Add({.finding = finding, .identity = identity, .count = count});
  } catch (const std::runtime_error& error) {
    lock.unlock();
    Fail(error.what());
  }
}

void ProcessReport::Fail(const std::string& cause) {
  const std::lock_guard lock(mutex_);
  fmt::print(stderr, "belay: error: {}\n", cause);
  if (journal_) ++journal_->counters().failures;
  fails_ |= settings_.checks() || settings_.profiles();
}

bool ProcessReport::FinishIfStarted() {
  ProcessReport* report = started_report;
  // A child of vfork shares this object, and has met nothing.
  return report != nullptr && report->process_ == getpid() && !report->has_finished_.exchange(true) && report->Finish();
}

bool ProcessReport::Finish() {
  if (before_finishing_) before_finishing_();
  const std::lock_guard lock(mutex_);
  for (const auto& [identity, count] : unrecorded_counts_) {
    if (count != 0) journal_->Append(Journal::Occurrences{identity, count});
  }
  if (profile_ && !profile_->Finish()) fails_ = true;
  if (!judge_) return fails_;
  const Verdict verdict = judge_->Conclude(*journal_);
  fmt::print(stderr, "{}", verdict.text);
  return verdict.fails;
}

}  // namespace belay::detail
