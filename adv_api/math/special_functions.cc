#include "belay/adv_api/detail/special_functions.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace belay::detail {

float ModifiedBessel(float x) noexcept {
  // The result has overflowed float well before this, and the library throws for much larger arguments.
  constexpr float kBeyondRange = 100;
  return std::isnan(x) ? x : static_cast<float>(std::cyl_bessel_i(0.0, std::min(std::abs(x), kBeyondRange)));
}

float NormalQuantile(float probability) noexcept {
  if (!(probability > 0 && probability < 1)) return probability == 0 ? -INFINITY : probability == 1 ? INFINITY : NAN;
  if (probability == 0.5F) return 0;
  const double tail = std::min<double>(probability, 1.0 - probability);
  // Newton's method on the logarithm of the tail, which is concave, so it closes in from any start that is too far out.
  double x = std::sqrt(-2 * std::log(tail));
  for (int step = 0; step < 8; ++step) {
    const double beyond = std::erfc(x / std::numbers::sqrt2) / 2;
    const double density = std::exp(-x * x / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    x += std::log(beyond / tail) * beyond / density;
  }
  return static_cast<float>(probability < 0.5F ? -x : x);
}

}  // namespace belay::detail
