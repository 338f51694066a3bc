// Profiles every launch of a process, and reports when it exits.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>

#include "runtime/report/journal.h"
#include "runtime/tools/profile/recorder.h"

namespace belay::detail::profile {

/// Prints the tables, and writes the trace and the report. The entries of summary.json go to the journal, since that
/// file covers all processes of a run. Thread-safe.
class ProfileWriter {
 public:
  /// Throws std::system_error if the folder cannot be made or written, and Error for a bad file of constants.
  ProfileWriter(const std::filesystem::path& folder_pattern, const Journal& journal);
  ~ProfileWriter();

  const std::filesystem::path& first_folder() const { return first_folder_; }

  /// May throw std::system_error.
  void Add(const Recording& recording, SiteTable& sites);
  void Fail(const std::string& cause);
  /// Returns whether all was written.
  bool Finish();

 private:
  class ProcessProfile;

  const std::filesystem::path folder_pattern_, first_folder_;
  const Journal& journal_;
  std::mutex mutex_;
  /// Made at the first launch of each process, so that a fork starts afresh.
  std::unique_ptr<ProcessProfile> profile_;
  bool has_failed_ = false;
};

/// Records the launches of one device for a writer.
class Profiler final : public Recorder {
 public:
  explicit Profiler(ProfileWriter& writer) : Recorder(writer.first_folder()), writer_(writer) {}

  void OnLaunchEnd(const KernelRun& run) override;

 private:
  void OnRecorded(const Recording& recording, SiteTable& sites) override { writer_.Add(recording, sites); }
  void OnFailure(const std::string& why) override { writer_.Fail(why); }

  ProfileWriter& writer_;
};

}  // namespace belay::detail::profile
