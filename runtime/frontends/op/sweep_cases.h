// Chooses what a sweep runs: its shapes, and some of those again with other types, values and settings.
#pragma once

#include "runtime/frontends/op/sweep_shapes.h"

namespace belay::frontends {

struct SweepCase {
  /// The options of one run. Every extent has its value.
  OpOptions options;
  /// What sets it apart from the command line, such as "N=300, deterministic".
  std::string label;
  TilingOutcome tiling;
};

struct SweepCases {
  std::vector<SweepCase> cases;
  size_t refused = 0;
};

SweepCases ChooseSweepCases(const operators::Operator& op, OpOptions options);

}  // namespace belay::frontends
