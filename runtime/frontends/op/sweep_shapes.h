// Chooses the shapes of a sweep, with the operator's tiling function alone.
#pragma once

#include <map>

#include "runtime/frontends/op/options.h"
#include "runtime/operators/operator.h"

namespace belay::frontends {

struct TilingOutcome {
  enum class Kind : uint8_t { kFaulted, kRefused, kAccepted };

  Kind kind = Kind::kFaulted;
  uint64_t key = 0;
  uint32_t blocks = 0;
};

struct SweepShapes {
  /// The values of the extents that vary, for each shape that the operator does not refuse.
  std::map<NamedExtents, TilingOutcome> cases;
  size_t refused = 0;
};

/// If no generated input has a named extent, this first gives a name to each distinct extent in `options`.
SweepShapes ChooseSweepShapes(const operators::Operator& op, OpOptions& options);

}  // namespace belay::frontends
