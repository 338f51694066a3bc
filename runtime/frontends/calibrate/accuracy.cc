#include "runtime/frontends/calibrate/accuracy.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "runtime/base/assert.h"

namespace belay::frontends::calibrate {
namespace {

double Quantile(std::vector<double> values, double share) {
  BELAY_ASSERT(!values.empty());
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  return std::lerp(values[static_cast<size_t>(place)], values[static_cast<size_t>(std::ceil(place))],
                   place - std::floor(place));
}

}  // namespace

Accuracy AccuracyOf(std::span<const Estimate> estimates) {
  Accuracy accuracy = {};
  std::vector<double> errors;
  for (const Estimate& faster : estimates) {
    errors.push_back(std::abs(faster.left_out_error()));
    if (errors.back() <= 0.4) ++accuracy.within_40_percent;
    for (const Estimate& slower : estimates) {
      const Measurement &a = *faster.row, &b = *slower.row;
      if (a.program != b.program || a.size != b.size || a.recording.part != b.recording.part || b.us() <= 1.1 * a.us())
        continue;
      ++accuracy.pairs;
      if (faster.left_out_us < slower.left_out_us) ++accuracy.pairs_right;
    }
  }
  accuracy.median_error = Quantile(errors, 0.5);
  return accuracy;
}

std::optional<detail::profile::ErrorRange> RangeOf(std::span<const Estimate> estimates) {
  constexpr size_t kLeastRows = 8;
  const auto is_of_first = [&](const Estimate& each) { return each.row->program == estimates[0].row->program; };
  if (estimates.size() < kLeastRows || std::ranges::all_of(estimates, is_of_first)) return std::nullopt;
  std::vector<double> ratios;
  for (const Estimate& each : estimates) ratios.push_back(each.row->us() / each.left_out_us);
  return detail::profile::ErrorRange{std::min(Quantile(ratios, 0.1), 1.0), std::max(Quantile(ratios, 0.9), 1.0)};
}

}  // namespace belay::frontends::calibrate
