// What vector cores ask of their cube core, and how their data reaches it.
#pragma once

#include <variant>

#include "adv_api/matmul/engine.h"
#include "belay/adv_api/matmul/detail/matmul_core.h"
#include "belay/isa/copy.h"

namespace belay::detail::gemm {

struct ProductRequest {
  Product product;
  Work work;
};

struct Quit {};

struct Request {
  /// With none of these it only asks for a reply, or lets go of the cube core.
  std::variant<std::monostate, ProductRequest, BurstCopy, NdToNzCopy, Quit> body;
  uint8_t object = 0;
  uint8_t reply_to = 0;  ///< A bit for each peer.
  /// The cube core must serve this client next.
  bool holds = false;
  /// Where the client's TSCM buffers start.
  uint32_t l1_end = 0;
};

inline constexpr uint32_t kRequestChannel = 0;
constexpr uint32_t ReplyChannelOf(uint32_t object) { return 1 + object; }

/// It is ordered after the core's stores to global memory.
void Post(Request request);

/// A cube core cannot reach UB. Each vector core has a copy of its UB in the system workspace, and this is the place of
/// `in_ub` there.
Address MirrorOf(const LocalOperand& in_ub);

/// Copies an operand to its mirror, once the vector unit has written it.
Address CopyToMirror(const LocalOperand& in_ub);

}  // namespace belay::detail::gemm
