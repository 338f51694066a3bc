#include "runtime/frontends/op/compare.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <utility>

#include "runtime/operators/elements.h"

namespace belay::operators {
namespace {

constexpr size_t kMismatchesShown = 5;

/// Serves as both tolerances: about a unit in the last place of the 16-bit floats, and a short sum's error in the
/// others.
double DefaultTolerance(ge::DataType type) {
  const Elements elements(type);
  if (elements.is_integer() || elements.bits_per_number() <= 8) return 0;
  if (elements.bits_per_number() == 16) return type == ge::DT_BF16 ? 8e-3 : 1e-3;
  return elements.bits_per_number() == 32 ? 1e-5 : 1e-12;
}

std::vector<int64_t> IndexOf(size_t element, std::vector<int64_t> shape) {
  for (size_t axis = shape.size(); axis-- > 0;) element /= std::exchange(shape[axis], element % shape[axis]);
  return shape;
}

std::string Spell(long double value, const Elements& elements) {
  return elements.is_integer() ? fmt::format("{:.0f}", value) : fmt::format("{:.8g}", static_cast<double>(value));
}

}  // namespace

Comparison Compare(const Array& actual, const Array& expected, const Tolerance& tolerance) {
  const Elements ours(actual.type), theirs(expected.type);
  if (actual.shape != expected.shape)
    return {false, fmt::format("should have the shape [{}]", fmt::join(expected.shape, ", "))};
  if (ours.numbers_per_element() != theirs.numbers_per_element())
    return {false, "cannot be compared, since only one of the two is complex"};
  const double relative = tolerance.relative.value_or(DefaultTolerance(actual.type));
  const double absolute = tolerance.absolute.value_or(DefaultTolerance(actual.type));

  const size_t numbers = actual.count() * ours.numbers_per_element();
  size_t mismatches = 0;
  long double largest = 0;
  std::multimap<long double, size_t, std::greater<>> worst;
  for (size_t i = 0; i < numbers; ++i) {
    const long double got = ours.At(actual.bytes.data(), i), wanted = theirs.At(expected.bytes.data(), i);
    if (got == wanted || (std::isnan(got) && std::isnan(wanted))) continue;
    const bool are_finite = std::isfinite(got) && std::isfinite(wanted);
    const long double error = are_finite ? std::abs(got - wanted) : INFINITY;
    const long double allowed = are_finite ? absolute + relative * std::abs(wanted) : 0;
    largest = std::max(largest, error);
    if (error <= allowed) continue;
    ++mismatches;
    worst.emplace(error - allowed, i);
    if (worst.size() > kMismatchesShown) worst.erase(std::prev(worst.end()));
  }

  const std::string limits = fmt::format("rtol {:g}, atol {:g}", relative, absolute);
  if (mismatches == 0)
    return {true, fmt::format("matches; the largest error is {:.3g} ({})", static_cast<double>(largest), limits)};
  std::string report = fmt::format("differs in {} of {} values ({}); the worst are", mismatches, numbers, limits);
  for (const auto& [excess, i] : worst) {
    report += fmt::format(
        "\n    [{}] is {}, and should be {}", fmt::join(IndexOf(i / ours.numbers_per_element(), actual.shape), ", "),
        Spell(ours.At(actual.bytes.data(), i), ours), Spell(theirs.At(expected.bytes.data(), i), theirs));
  }
  return {false, report};
}

}  // namespace belay::operators
