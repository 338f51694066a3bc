// Compares a run's estimates with those of an earlier summary.json.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "belay/export.h"

namespace belay::detail {

inline constexpr int kSummaryVersion = 1;

/// The estimates of each kernel's launches, in microseconds and in order.
using Estimates = std::map<std::string, std::vector<double>>;

struct BELAY_EXPORT BaselineError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// `file` is its name in errors.
BELAY_EXPORT Estimates ParseBaseline(const std::string& file, const std::string& text);

struct Comparison {
  std::string text;
  bool fails = false;
};

/// Fails if a launch is slower by more than the threshold, or if the run lacks a kernel of the baseline.
BELAY_EXPORT Comparison Compare(const Estimates& baseline, const Estimates& run, double threshold_percent);

}  // namespace belay::detail
