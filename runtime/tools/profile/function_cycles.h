// How long the vector pipe works on the parts of a vector or SIMT function.
#pragma once

#include <algorithm>

#include "runtime/tools/profile/chip_costs.h"
#include "runtime/tools/profile/op.h"

namespace belay::detail::profile {

inline constexpr double kFloatLanes = double{kRepeatBytes} / sizeof(float);

inline double OperationsOf(const RegisterWork& work) {
  return kFloatLanes * (work.plain + work.iterative + work.reductions + work.wide + work.wide_divisions);
}

/// Loads and stores have units of their own, which work beside the arithmetic.
inline double CyclesOf(const RegisterWork& work, const FittedCosts& costs) {
  const double arithmetic = work.plain * costs.register_step + work.iterative * costs.register_iteration +
                            work.reductions * costs.register_reduction + work.wide * costs.register_wide_step +
                            work.wide_divisions * costs.register_wide_division + work.dependent * costs.register_stall;
  return std::max(arithmetic, work.transfers * costs.register_transfer) + work.barriers * costs.register_barrier;
}

inline double CyclesOf(const WarpSteps& steps, const FittedCosts& costs) {
  return steps.warps * costs.warp_start + steps.steps * costs.warp_step + steps.barriers * costs.thread_barrier;
}

inline double CyclesOf(const WarpAccesses& accesses, const FittedCosts& costs) {
  const double requests = accesses.requests * costs.warp_request;
  switch (accesses.kind) {
    case WarpAccesses::Kind::kLoad:
      return requests + accesses.pieces * costs.sector_hit + accesses.misses * costs.sector_miss;
    case WarpAccesses::Kind::kStore:
      return requests + accesses.pieces * costs.sector_store;
    case WarpAccesses::Kind::kAtomic:
      // A warp waits only for the lanes that come after another at the same address.
      return requests + (accesses.pieces - accesses.requests) * costs.warp_atomic;
    case WarpAccesses::Kind::kInUb:
      return accesses.pieces * costs.ub_pass;
    case WarpAccesses::Kind::kAtomicInUb:
      return accesses.pieces * costs.ub_atomic;
  }
  __builtin_unreachable();
}

/// The same accesses, had neighbouring lanes used neighbouring elements.
inline WarpAccesses IfAdjoining(WarpAccesses accesses) {
  accesses.pieces = accesses.least_pieces;
  accesses.misses = std::min(accesses.misses, accesses.pieces);
  return accesses;
}

}  // namespace belay::detail::profile
