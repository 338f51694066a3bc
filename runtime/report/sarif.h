// Findings as SARIF 2.1.0, for code-scanning services.
#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <span>
#include <string>

#include "runtime/report/finding.h"

namespace belay::detail {

struct CountedFinding {
  Finding finding;
  std::string identity;
  uint64_t count;
};

/// Throws Error unless `file` can be written, and is new, empty or SARIF. A forgotten file name must not cost a source.
void RequireSarifTarget(const std::filesystem::path& file);

/// Replaces `file` with a log of these findings. Throws Error.
void WriteSarif(const std::filesystem::path& file, std::span<const CountedFinding> findings);

/// A log that any number of processes add to, as the tests of one ctest run do. It is valid after each addition, and an
/// addition costs the same however long the log is.
class SharedSarif {
 public:
  /// Starts the log, unless another process has. These throw Error.
  explicit SharedSarif(std::filesystem::path file);
  /// Leaves out a finding that the log already holds.
  void Add(const CountedFinding& finding);

 private:
  std::filesystem::path file_;
  std::set<std::string> identities_;
  /// The results before this offset are in `identities_`.
  size_t read_until_ = 0;
};

}  // namespace belay::detail
