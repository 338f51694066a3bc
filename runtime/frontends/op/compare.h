#pragma once

#include <optional>

#include "runtime/frontends/op/array.h"

namespace belay::frontends {

/// An element matches if |actual - expected| <= absolute + relative * |expected|. What is missing has a default,
/// which follows the type and the size of the expected values.
struct Tolerance {
  std::optional<double> relative, absolute;
};

struct Comparison {
  bool matches;
  std::string report;  ///< One line, and then one for each of the worst mismatches.
};

/// The types may differ. A NaN matches a NaN, and an infinity only itself.
Comparison Compare(const Array& actual, const Array& expected, const Tolerance& tolerance);

}  // namespace belay::frontends
