// Where this process's findings and profiles go: to standard error, to the run's journal, and into its exit status.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "runtime/report/finding_filter.h"
#include "runtime/report/finding_sink.h"
#include "runtime/report/sarif.h"
#include "runtime/report/suppression_writer.h"
#include "runtime/report/verdict.h"
#include "runtime/tools/profile/profiler.h"

namespace belay::detail {

class ProcessReport final : public FindingSink {
 public:
  /// It is made at the first call, and never destroyed. Settings that it cannot honour end the process.
  static ProcessReport& Get();

  /// Counts a launch for as long as it lives, so that one which never ends is noticed.
  class Launch {
   public:
    explicit Launch(const KernelRecord& kernel);
    Launch(const Launch&) = delete;
    ~Launch();
  };

  void OnDiscovery(const Finding& finding) override;
  bool Hides(const Finding& finding) const override { return filter_.Hides(finding); }
  void OnFinding(const Finding& finding, const std::string& identity, uint64_t count) override;
  /// For a failure that is no kernel's fault, and that must still fail the run.
  void Fail(const std::string& cause);

  /// See SetFindingListener.
  std::atomic<bool (*)(const Finding&)> listener = nullptr;

  /// Null unless the profiler is on.
  profile::ProfileWriter* profile() { return profile_ ? &*profile_ : nullptr; }

  /// `report` is called as the process exits, in time for its findings to count.
  void BeforeFinishing(std::function<void()> report) { before_finishing_ = std::move(report); }
  /// The process is about to exit. Returns whether a status of 0 must become 1.
  static bool FinishIfStarted();

 private:
  explicit ProcessReport(const Settings& settings);

  void WriteSuppression(const Finding& finding);
  void PrintOrFold(const Finding& finding);
  bool Finish();
  void StartAfreshInChild();

  const Settings& settings_;
  const FindingFilter filter_;
  /// There is none in a plain run outside any `belay` command.
  std::optional<Journal> journal_;
  /// Set if nothing above this process reads the journal.
  std::optional<Judge> judge_;
  std::optional<SharedSarif> sarif_;
  std::optional<SuppressionWriter> suppression_writer_;
  std::optional<profile::ProfileWriter> profile_;
  std::function<void()> before_finishing_;

  std::mutex mutex_;
  pid_t process_;
  /// For each finding that has been printed, the occurrences that the journal does not have yet.
  std::map<std::string, uint64_t> unrecorded_counts_;
  std::set<std::string> hidden_;
  /// Of the finding that was last printed in full.
  std::string printed_cause_;
  std::set<std::string> written_rules_;
  bool fails_ = false;
  std::atomic<bool> has_noted_missing_hooks_ = false;
  std::atomic<bool> has_finished_ = false;
};

}  // namespace belay::detail
