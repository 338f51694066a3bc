// What the processes of one run have met, kept where it outlives each of them.
//
// A process may end by _exit, by a crash or as a forgotten child, so its exit status says little. Each appends to one
// file as it goes, and whoever made the file reads the verdict from it: a `belay` command, or else the first process.
// The file starts with a page of counters, which every process maps, and goes on with a line of JSON for each record.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <variant>

#include "runtime/report/finding.h"

namespace belay::detail {

class Journal {
 public:
  struct Counters {
    uint64_t version;
    std::atomic<uint64_t> launches_begun;
    std::atomic<uint64_t> launches_ended;
    /// The processes that have profiled a launch. Each numbers its files by its place among them.
    std::atomic<uint64_t> profiled_processes;
    /// How often a process could not run a launch or save its results. It has said why.
    std::atomic<uint64_t> failures;
  };

  /// A process has met this finding for the first time.
  struct NewFinding {
    Finding finding;
    std::string identity;
  };
  /// A process has met a finding `count` more times.
  struct Occurrences {
    std::string identity;
    uint64_t count;
  };
  struct HiddenFinding {
    std::string identity;
  };
  struct ProfiledLaunch {
    std::string kernel;
    double estimated_us;
    std::string folder;
    std::string summary;  ///< Its entry of summary.json.
  };
  using Record = std::variant<NewFinding, Occurrences, HiddenFinding, ProfiledLaunch>;

  /// Opens the journal at `file`, or starts one there. With no name, only this process and its forks can reach it.
  /// Throws Error.
  explicit Journal(const std::filesystem::path& file = {});
  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  Counters& counters() const { return *counters_; }

  /// A record that cannot be written counts as a failure.
  void Append(const Record& record) const;
  void ForEachRecord(const std::function<void(const Record&)>& visit) const;
  /// Adds all that this journal holds to that of an enclosing run.
  void ForwardTo(const Journal& outer) const;

  /// Waits until no other process has the journal open. Returns false if a signal ends the wait.
  bool WaitForWriters() const;

 private:
  int descriptor_;
  ino_t inode_;
  Counters* counters_;
};

}  // namespace belay::detail
