// What vector cores ask of their cube core.
#pragma once

#include <variant>

#include "adv_api/matmul/engine.h"
#include "belay/adv_api/matmul/detail/connection.h"
#include "belay/isa/copy.h"

namespace belay::detail::gemm {

struct ProductRequest {
  Product product;
  Work work;
};

/// It only asks for a reply, or lets go of the cube core.
struct NoWork {};

struct Quit {};

struct Request {
  using Body = std::variant<NoWork, ProductRequest, Hf32Setting, BurstCopy, NdToNzCopy, Quit>;

  Body body;
  uint8_t object = 0;
  uint8_t reply_to = 0;  ///< A bit for each peer.
  /// The cube core must serve this client next.
  bool holds = false;
  /// Where the client's TSCM buffers start.
  uint32_t l1_end = 0;
};

inline constexpr uint32_t kRequestChannel = 0;
constexpr uint32_t ReplyChannelOf(uint32_t object) { return 1 + object; }

/// A bit for the peer number of each vector core in the block.
constexpr uint32_t VectorPeersOf(const CorePlace& place) { return ((1U << place.ratio.vector) - 1) << 1; }

/// It is ordered after the core's stores to global memory.
void Post(Request request);

/// Waits for a message from one peer on the channel of an object's replies.
void WaitForReply(uint32_t peer, uint32_t object);

}  // namespace belay::detail::gemm
