// All that the timing model knows of an instruction. It holds amounts, never times, so that one run can be timed in
// several ways.
#pragma once

#include <cstdint>
#include <variant>

#include "runtime/device/site_table.h"
#include "runtime/isa/work.h"

namespace belay::detail::profile {

/// Keeps a pipe busy without touching global memory.
struct Compute {
  float cycles;         ///< Steps, for Effort::kRegisters and kThreads.
  float extra_cycles;   ///< Lost to bank conflicts; for those two, the cycles of iterative operations.
  uint32_t operations;  ///< Arithmetic on elements.
  Effort effort;
};

/// Moves runs of bytes to or from global memory.
struct Transfer {
  uint64_t address;
  uint64_t pitch;
  uint32_t run_bytes, runs;
  bool writes, bypasses_l2;
  bool continues;  ///< It is more of the instruction before.
};

/// Loads and stores of the scalar unit.
struct ScalarAccesses {
  uint32_t count, cache_misses;
};

/// Numbers the signals of one meaning that a core sends: an event, a cross-core flag, the replies of a Matmul.
using Channel = uint16_t;

/// Sends the channel's next signal, once the pipe's earlier instructions have finished.
struct Signal {
  Channel channel;
};

/// Holds back the pipe until a signal is sent.
struct Await {
  static constexpr uint32_t kOwnCore = UINT32_MAX, kNext = 0;

  uint32_t core = kOwnCore;
  uint32_t ordinal = kNext;  ///< Counted from 1. kNext takes the core's own signals in turn.
  Channel channel;
  /// Unit flags: the next instruction may start with the sender's last, and cannot end before it.
  bool trails = false;
};

/// Holds back the pipe, or if that is the scalar unit the whole core, until the earlier instructions have finished.
struct Drain {};

/// Stands for all the events of a kernel.
inline constexpr SiteId kEventSite = Index(Pipe::kScalar);

struct Op {
  SiteId site;
  Pipe pipe;
  /// The hardware or the compiler adds it, so the scalar unit spends nothing on it.
  bool is_implied;
  std::variant<Compute, Transfer, ScalarAccesses, Signal, Await, Drain> action;
};

}  // namespace belay::detail::profile
