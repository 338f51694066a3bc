// What ties one Matmul object to the cube core that computes for it.
#pragma once

#include "belay/adv_api/matmul/detail/product.h"

namespace belay::detail::gemm {

/// When a call that computes returns.
enum class Waiting : uint8_t {
  kNow,    ///< Once its results are stored.
  kLater,  ///< At once. A later call waits for the cube core's reply.
  kNever,  ///< At once, and the cube core sends no reply.
};

/// How work reaches the cube core. There is one implementation for each role that an object can have.
class CubeLink;

/// For an object that computes on the cube core that calls it, and does nothing on a vector core.
BELAY_API const CubeLink& DirectLink() noexcept;
/// For an object that REGIST_MATMUL_OBJ has yet to see. To call it on a vector core is a mistake.
BELAY_API const CubeLink& UnregisteredLink() noexcept;

/// The links themselves hold nothing, so that an object stays plain data which a kernel may copy. This is their state.
struct Connection {
  const ProductKind* kind;
  const CubeLink* link;
  uint8_t index = 0;         ///< The object's place among those that were registered together.
  bool holds_cube = false;   ///< A block waits in L0C, so the cube core serves nobody else.
  bool unconfirmed = false;  ///< The cube core may still be at work on a request that has no reply.
  uint32_t replies_due = 0;
  int32_t modules_offset = 0;  ///< From here to the policy's own modules, which lie in the same object.
  Residency residency = {};    ///< Only the cube core's object uses it.
};

}  // namespace belay::detail::gemm
