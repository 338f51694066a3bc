// Tables of measured times, in the formats that docs/calibration.md describes.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "runtime/frontends/calibrate/accuracy.h"

namespace belay::frontends::calibrate {

/// Reads Belay's own format, whose recordings are relative to `recordings` or else to the table, or a summary of the
/// vendor's profiler. Throws Error, which names the row.
std::vector<Measurement> ReadTimings(const std::filesystem::path& table, const std::filesystem::path& recordings);

/// Belay's own format, with the estimates.
std::string FormatTimings(std::span<const Estimate> estimates);

}  // namespace belay::frontends::calibrate
