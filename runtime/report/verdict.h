// From a run's journal to its last words, its files and whether it passes.
#pragma once

#include <optional>
#include <string>

#include "runtime/base/settings.h"
#include "runtime/report/baseline.h"
#include "runtime/report/journal.h"

namespace belay::detail {

struct Verdict {
  std::string text;  ///< For standard error.
  bool fails = false;
};

class Judge {
 public:
  /// What the journal covers.
  enum class Scope : uint8_t {
    /// All that a `belay` command ran, which must include a kernel if anything is to be checked or compared.
    kCommand,
    /// One process and its forks. It may be one test of many, so it need run no kernel, and shares its SARIF file.
    kProcess,
  };

  /// Reads the baseline and tries the places for results, so that a mistake shows before the run.
  /// Throws std::runtime_error.
  Judge(const Settings& settings, Scope scope);

  /// Also writes the SARIF file and the profile's summary.
  Verdict Conclude(const Journal& journal) const;

 private:
  void JudgeFindings(const Journal& journal, Verdict& verdict) const;
  void ReportCoverage(const Journal& journal, Verdict& verdict) const;
  void JudgeProfile(const Journal& journal, Verdict& verdict) const;

  Settings settings_;
  Scope scope_;
  std::optional<Estimates> baseline_;
};

/// Makes the folder for this process's profile, and returns its absolute name. Throws std::system_error.
std::filesystem::path MakeProfileFolder(const std::filesystem::path& pattern);

}  // namespace belay::detail
