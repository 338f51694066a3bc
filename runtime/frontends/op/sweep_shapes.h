// Chooses the shapes of a sweep, with the operator's tiling function alone.
#pragma once

#include <map>

#include "runtime/frontends/op/options.h"
#include "runtime/operators/operator.h"

namespace belay::frontends {

struct TilingOutcome {
  enum class Kind : uint8_t { kFaulted, kHung, kRefused, kAccepted };

  Kind kind = Kind::kFaulted;
  uint64_t key = 0;
  uint32_t blocks = 0;  ///< 0 if no kernel runs.
  bool asks_determinism = false;
};

/// By the values of the extents that vary.
using ShapeOutcomes = std::map<NamedExtents, TilingOutcome>;

struct SweepShapes {
  /// Those that the operator does not refuse.
  ShapeOutcomes cases;
  /// The same, of those near 2^31 and 2^32 elements. They are for the tiling function alone.
  ShapeOutcomes huge_cases;
  size_t refused = 0;
};

/// If no generated input has a named extent, this first gives a name to each distinct extent in `options`.
SweepShapes ChooseSweepShapes(const operators::Operator& op, OpOptions& options);

}  // namespace belay::frontends
