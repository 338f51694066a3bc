// Programs as data, and a model of their order that shares nothing with the checker: reachability in a graph.
#pragma once

#include <vector>

#include "belay/chip/architecture.h"

namespace belay::test {

using detail::Memory;
using detail::Pipe;

/// One 16 x 16 tile of a memory.
struct Slot {
  Memory memory;
  int index;
  bool operator==(const Slot&) const = default;
};

struct Step {
  enum class Kind { kWork, kSet, kWait, kBarrier, kBarrierAll, kSignal, kAwaitSignal };
  Kind kind;
  Pipe pipe;                  ///< The one that it runs on.
  Pipe peer = Pipe::kScalar;  ///< The other pipe of an event.
  int id = 0;
  std::vector<Slot> reads = {};
  std::vector<Slot> writes = {};
};

/// A vector core and a cube core, either of which may have no steps. A signal goes from one to the other.
struct Program {
  std::vector<Step> cores[2];
  bool auto_sync = false;
};

/// The index of the wait that consumes the set or signal at `at`, in its own core or in the other. -1 if there is none.
int PartnerOf(const Program& program, int core, int at);

struct Verdict {
  bool has_race = false;
  /// Two unordered writes to global memory or by MTE1, which are harmless if they store the same bytes.
  bool has_overwrite = false;
};

/// Each wait must follow its set.
Verdict Judge(const Program& program);

}  // namespace belay::test
