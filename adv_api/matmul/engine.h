// Carries out Matmul's requests on a cube core.
#pragma once

#include "adv_api/matmul/plan.h"
#include "belay/adv_api/matmul/detail/connection.h"

namespace belay::detail::gemm {

/// Steps to multiply, to store, or both. A step that is only multiplied waits in L0C for the request that stores it.
struct Work {
  static Work Multiply(int64_t step, bool adds_to_l0c, Address own_accumulator) {
    return {.first_step = step,
            .end_step = step + 1,
            .multiplies = true,
            .accumulates = adds_to_l0c,
            .accumulator = own_accumulator};
  }
  static Work Store(int64_t step, const Destination& place) {
    return {.first_step = step, .end_step = step + 1, .stores = true, .to = place};
  }
  static Work MultiplyAndStore(int64_t first, int64_t end, const Destination& place, bool adds_to_l0c = false) {
    return {.first_step = first,
            .end_step = end,
            .multiplies = true,
            .stores = true,
            .accumulates = adds_to_l0c,
            .to = place};
  }

  int64_t first_step = 0, end_step = 0;
  bool multiplies = false, stores = false;
  bool accumulates = false;
  Destination to = {};
  /// In L0C if the kernel manages that itself.
  Address accumulator = {};
  /// Afterwards a policy's own modules let go of their operands.
  bool ends_product = false;
};

struct Hf32Setting {
  bool enabled, ties_to_zero;
};

/// Writes the cube core's control register.
void Apply(Hf32Setting setting);

/// Grows the regions of L1 and L0C that all Matmuls of this core share, until they have room for the plan.
/// It includes `spare_bytes` more of L1 if there is room.
void ReserveBuffers(const ProductKind& kind, const Plan& plan, int64_t spare_bytes = 0);

/// Its last moves overlap the first of the next request, until SharedBuffers::Settle.
void Perform(Connection& connection, const Product& product, const Work& work);

}  // namespace belay::detail::gemm
