#pragma once

#include <filesystem>
#include <string>

namespace belay::detail {

/// Writes coverage.info, in lcov's format, and index.html from the counts in the folder, and returns their totals as
/// lines for standard error. Throws Error if there are no counts.
std::string WriteCoverageReport(const std::filesystem::path& folder);

}  // namespace belay::detail
