// Carries out Matmul's requests on a cube core.
#pragma once

#include "adv_api/matmul/plan.h"

namespace belay::detail::gemm {

/// Steps to multiply, to store, or both. A step that is only multiplied waits in L0C for the request that stores it.
struct Work {
  int64_t first_step = 0, end_step = 0;
  bool multiplies = false, stores = false;
  bool accumulates = false;
  Destination to = {};
  /// In L0C if the kernel manages that itself.
  Address accumulator = {};
};

/// Takes the part of L1 and L0C that a plan needs from the core's TPipe. All Matmuls of a core share one such part.
/// It includes `spare_bytes` more of L1 if there is room.
void ReserveBuffers(const ProductKind& kind, const Plan& plan, int64_t spare_bytes = 0);

/// Its last moves overlap the first of the next request, until SettleMatmul.
void Perform(const ProductKind& kind, const Product& product, const Work& work, Residency& residency);

}  // namespace belay::detail::gemm
