#include "runtime/frontends/calibrate/row_model.h"

#include <cmath>

#include "runtime/tools/profile/timing.h"

namespace belay::frontends::calibrate {
namespace {

using namespace detail::profile;

/// Wide enough to see past the corner at which one resource takes over from another.
constexpr double kProbe = 0.1;

}  // namespace

Point PointOf(const FittedCosts& costs) {
  Point point;
  for (size_t i = 0; i < kConstantCount; ++i) point[i] = std::log(costs.*kConstants[i].member);
  return point;
}

FittedCosts CostsAt(const Point& point) {
  FittedCosts costs;
  for (size_t i = 0; i < kConstantCount; ++i) costs.*kConstants[i].member = std::exp(point[i]);
  return costs;
}

RowModel::Sample RowModel::Time(const Point& point, bool only_beginning) const {
  const Timing timing =
      detail::profile::Time(row_.recording, {RatesOf(row_.arch()), CostsAt(point)}, {.only_beginning = only_beginning});
  const double clock = row_.recording.part->clock_mhz;
  Sample sample = {{timing.cycles / clock}, timing.overhead / clock, timing.is_of_beginning};
  for (size_t i = 1; i < sample.times.size(); ++i)
    sample.times[i] = MeanBusyCycles(timing, kMeasuredPipes[i - 1].kind)[Index(kMeasuredPipes[i - 1].pipe)] / clock;
  return sample;
}

Times RowModel::TimeWhole(const Point& point) const { return Time(point, false).times; }

void RowModel::Anchor(const Point& point) {
  scale_.fill(1);
  const Sample part = Time(point, true);
  if (!part.is_of_beginning) return;
  const Times whole = TimeWhole(point);
  for (size_t i = 0; i < whole.size(); ++i) {
    const double fixed = i == 0 ? part.overhead_us : 0;
    if (part.times[i] > fixed) scale_[i] = (whole[i] - fixed) / (part.times[i] - fixed);
  }
}

Times RowModel::Approximate(const Point& point) const {
  Sample sample = Time(point, true);
  for (size_t i = 0; i < sample.times.size(); ++i) {
    const double fixed = i == 0 ? sample.overhead_us : 0;
    sample.times[i] = fixed + (sample.times[i] - fixed) * scale_[i];
  }
  return sample.times;
}

Linearisation RowModel::Linearise(const Point& point) const {
  Linearisation result = {Approximate(point)};
  FindSlopes(point, 0, kConstantCount, result);
  return result;
}

// Most constants do not matter to a given launch. One timing rules out a whole group, since all are changed in the
// direction that slows a kernel.
void RowModel::FindSlopes(const Point& point, size_t first, size_t end, Linearisation& result) const {
  const auto slower = [](size_t constant) { return kConstants[constant].is_rate ? -kProbe : kProbe; };
  Point probe = point;
  for (size_t constant = first; constant < end; ++constant) probe[constant] += slower(constant);
  const Times times = Approximate(probe);
  bool matters = false;
  for (size_t i = 0; i < times.size(); ++i) {
    if (row_.times[i] == 0 || result.times[i] == 0) continue;
    const double change = std::log(times[i] / result.times[i]);
    matters |= std::abs(change) > kProbe / (i == 0 ? 200 : 50);
    if (end - first == 1) result.slopes[i][first] = change / slower(first);
  }
  if (!matters || end - first == 1) return;
  constexpr size_t kParts = 4;
  const size_t step = (end - first + kParts - 1) / kParts;
  for (size_t part = first; part < end; part += step) FindSlopes(point, part, std::min(part + step, end), result);
}

}  // namespace belay::frontends::calibrate
