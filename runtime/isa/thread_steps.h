// What the machine and its observers see of a block of SIMT threads. All of it counts as work of the vector pipe.
#pragma once

#include "belay/isa/instruction.h"
#include "runtime/isa/access.h"

namespace belay::detail {

/// Announces an access by one thread, which the thread then performs.
struct ThreadAccess {
  static constexpr Unit kUnit = Unit::kVector;
  AccessMode mode;
  Address at;
  uint32_t bytes;
  uint32_t thread;
  /// The address must be a multiple of this.
  uint32_t alignment = 1;
};

struct ThreadEvent {
  enum class Kind : uint8_t {
    kBlockStart,
    kThreadEnd,
    kArrival,   ///< One thread reaches the barrier of `count` threads.
    kBarrier,   ///< The last of `count` threads, from `thread` on, has arrived.
    kConverge,  ///< Lanes of the warp of `thread` have met.
    kFence,     ///< Likewise, at a fence.
    kBlockEnd,
  };

  static constexpr Unit kUnit = Unit::kVector;
  Kind kind;
  uint32_t thread = 0;
  uint32_t count = 0;
  /// At the end: the operations of each warp's busiest lane, summed over the warps.
  uint64_t work = 0;
  uint64_t threads_at_barriers = 0;  ///< At the end: one for each arrival.
  bool is_traced = false;            ///< At the end: the code was built to show its loads and stores.
};

void Describe(const ThreadAccess& insn, Footprint& footprint);
void Describe(const ThreadEvent& insn, Footprint& footprint);
inline void Execute(const ThreadAccess& /*insn*/) {}
inline void Execute(const ThreadEvent& /*insn*/) {}

}  // namespace belay::detail
