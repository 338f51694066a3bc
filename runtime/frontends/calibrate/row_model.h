// The model's times for one measured launch, as a function of the constants.
#pragma once

#include <array>

#include "runtime/frontends/calibrate/measurement.h"

namespace belay::frontends::calibrate {

inline constexpr size_t kConstantCount = std::size(detail::profile::kConstants);
/// The logarithms of the constants, so that each stays above 0 and a step is a factor.
using Point = std::array<double, kConstantCount>;

Point PointOf(const detail::profile::FittedCosts& costs);
detail::profile::FittedCosts CostsAt(const Point& point);

/// The times at a point, and how the logarithm of each follows that of each constant.
struct Linearisation {
  Times times;
  std::array<Point, std::tuple_size_v<Times>> slopes;
};

/// A fit asks for hundreds of timings of each launch. For most of them only its beginning is timed, and scaled up by
/// the ratio that the last whole timing showed.
class RowModel {
 public:
  explicit RowModel(const Measurement& row) : row_(row) {}

  const Measurement& row() const { return row_; }

  Times TimeWhole(const Point& point) const;
  /// Times the whole launch, and renews the scale.
  void Anchor(const Point& point);
  Times Approximate(const Point& point) const;
  Linearisation Linearise(const Point& point) const;

 private:
  struct Sample {
    Times times;
    double overhead_us;
    bool is_of_beginning;
  };

  Sample Time(const Point& point, bool only_beginning) const;
  void FindSlopes(const Point& point, size_t first, size_t end, Linearisation& result) const;

  const Measurement& row_;
  Times scale_ = {};
};

}  // namespace belay::frontends::calibrate
