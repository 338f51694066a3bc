// Brings the scales of one block of an operand to L0A_MX or L0B_MX.
#pragma once

#include "adv_api/matmul/operand_feed.h"

namespace belay::detail::gemm {

/// `staging` is room in L1 for them, and `l0` is where the block itself goes.
void FeedScales(OperandFeed::Side side, const ProductKind& kind, const Product& product, const Plan& plan,
                int64_t outer, int64_t k, Address staging, Address l0);

}  // namespace belay::detail::gemm
