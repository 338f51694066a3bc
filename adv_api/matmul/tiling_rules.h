// The rules of a TCubeTiling that Belay's own engine could do without, and the device cannot.
#pragma once

#include "adv_api/matmul/plan.h"

namespace belay::detail::gemm {

/// Tells the checker of each rule that the product breaks. Belay goes on to compute it as it was meant.
void RemarkOnTiling(const ProductKind& kind, const Product& product, const Plan& plan);

}  // namespace belay::detail::gemm
