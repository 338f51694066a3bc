// How well estimates agree with measurements that their fit had not seen.
#pragma once

#include <optional>
#include <span>

#include "runtime/frontends/calibrate/measurement.h"

namespace belay::frontends::calibrate {

struct Estimate {
  double left_out_error() const { return left_out_us / row->us() - 1; }

  const Measurement* row;
  double fitted_us;
  double left_out_us;  ///< With the constants that the rows of the other programs give.
};

struct Accuracy {
  double median_error;
  size_t within_40_percent;
  /// Of two variants of a program at one size, whose times differ by over 10%.
  size_t pairs, pairs_right;
};

/// There must be an estimate.
Accuracy AccuracyOf(std::span<const Estimate> estimates);

/// Nothing if they are too few, or all of one program.
std::optional<detail::profile::ErrorRange> RangeOf(std::span<const Estimate> estimates);

}  // namespace belay::frontends::calibrate
