// Cores that signal each other through flags in global memory.
//
// A read of a flag races with its write by design. It counts as a poll if it bypasses the cache, or if it stands in or
// just before a loop that may wait, with no write to global memory between. Reading a flag then acquires what its
// writer knew.
#pragma once

#include <map>
#include <vector>

#include "runtime/tools/check/clocks.h"

namespace belay::detail::check {

/// A write to global memory of at most this many bytes may be a flag.
inline constexpr uint64_t kLargestFlagBytes = 64;

/// What each core knew when it wrote its latest flags.
class FlagWrites {
 public:
  void Add(const Moment& write, CoreClocks& clocks);
  /// Of a write too old to be remembered, what the writer knew somewhat later.
  VectorClock KnownAt(const Moment& write) const;
  void Clear() { writes_.clear(); }

 private:
  struct Write {
    Epoch epoch;
    PipeClock own;
    VectorClock remote;
  };

  std::map<std::pair<CoreId, Pipe>, std::vector<Write>> writes_;
};

}  // namespace belay::detail::check
