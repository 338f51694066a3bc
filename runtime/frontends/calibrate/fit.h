// Fits the constants of one chip. docs/calibration.md has the method.
#pragma once

#include <span>
#include <vector>

#include "runtime/frontends/calibrate/accuracy.h"

namespace belay::frontends::calibrate {

struct Fit {
  detail::profile::FittedCosts costs;
  std::vector<Estimate> estimates;  ///< In the order of the rows.
};

/// A constant that the rows say nothing of keeps its value from `start`.
Fit FitCosts(std::span<const Measurement* const> rows, const detail::profile::FittedCosts& start);

}  // namespace belay::frontends::calibrate
