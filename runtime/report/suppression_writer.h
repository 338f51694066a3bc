#pragma once

#include <filesystem>

#include "runtime/report/finding.h"

namespace belay::detail {

/// Adds to the file that --write-suppressions names. Processes may share it, and what it holds already is kept.
class SuppressionWriter {
 public:
  /// Makes the file if there is none. Throws SettingsError if it cannot be written, or is no suppression file.
  explicit SuppressionWriter(const std::filesystem::path& file);

  /// Adds a rule for the finding, unless the file has one that matches.
  void Add(const Finding& finding) const;

 private:
  void Update(const Finding* finding) const;

  std::filesystem::path file_;
};

}  // namespace belay::detail
