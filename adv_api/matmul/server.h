// The cube core's loop that serves its vector cores.
#pragma once

#include <span>

#include "belay/adv_api/matmul/detail/connection.h"

namespace belay::detail::gemm {

/// Carries out requests for these objects, until every vector core of the block has quit.
void Serve(std::span<Connection* const> objects);

}  // namespace belay::detail::gemm
