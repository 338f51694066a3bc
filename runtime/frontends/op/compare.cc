#include "runtime/frontends/op/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "runtime/operators/elements.h"

namespace belay::frontends {

using operators::Elements;

namespace {

constexpr size_t kMismatchesShown = 5;

/// About a unit in the last place of the 16-bit floats, and a short sum's error in the others.
double DefaultRelativeTolerance(ge::DataType type) {
  const Elements elements(type);
  if (elements.is_integer() || elements.bits_per_number() <= 8) return 0;
  if (elements.bits_per_number() == 16) return type == ge::DT_BF16 ? 8e-3 : 1e-3;
  return elements.bits_per_number() == 32 ? 1e-5 : 1e-12;
}

/// The median magnitude of the finite values other than zero, or 1 if there are none. Unlike the mean or the largest,
/// it is not moved by the peak of a softmax.
double TypicalMagnitude(const Array& array) {
  const Elements elements(array.type);
  std::vector<double> magnitudes;
  for (size_t i = 0, numbers = array.count() * elements.numbers_per_element(); i < numbers; ++i) {
    const double magnitude = std::abs(static_cast<double>(elements.At(array.bytes.data(), i)));
    if (magnitude != 0 && std::isfinite(magnitude)) magnitudes.push_back(magnitude);
  }
  if (magnitudes.empty()) return 1;
  const auto median = magnitudes.begin() + (std::ssize(magnitudes) - 1) / 2;
  std::ranges::nth_element(magnitudes, median);
  return *median;
}

/// Allows for terms of a typical size that cancel. It shrinks with the expected values, down to the type's smallest
/// step. It does not grow with them, because a mask of large numbers would then hide errors in all the rest.
double DefaultAbsoluteTolerance(ge::DataType type, const Array& expected) {
  const double relative = DefaultRelativeTolerance(type);
  if (relative == 0) return 0;
  const uint64_t lowest_bit = 1;
  const auto smallest_step = static_cast<double>(Elements(type).At(&lowest_bit, 0));
  return std::max(relative * std::min(TypicalMagnitude(expected), 1.0), smallest_step);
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
  const double relative = tolerance.relative.value_or(DefaultRelativeTolerance(actual.type));
  const double absolute = tolerance.absolute ? *tolerance.absolute : DefaultAbsoluteTolerance(actual.type, expected);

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

  const std::string limits = fmt::format("rtol {:g}, atol {:.3g}", relative, absolute);
  if (mismatches == 0)
    return {true, fmt::format("matches; the largest error is {:.3g} ({})", static_cast<double>(largest), limits)};
  std::string report = fmt::format("differs in {} of {} values ({}); the worst are", mismatches, numbers, limits);
  for (const auto& [excess, i] : worst) {
    report += fmt::format(
        "\n    [{}] is {}, and should be {}", fmt::join(actual.IndexOf(i / ours.numbers_per_element()), ", "),
        Spell(ours.At(actual.bytes.data(), i), ours), Spell(theirs.At(expected.bytes.data(), i), theirs));
  }
  return {false, report};
}

}  // namespace belay::frontends
