// Cores that signal each other through flags in global memory.
//
// A read of a flag races with its write by design. It counts as a poll if it bypasses the cache, or if it stands in or
// just before a loop that may wait, with no write to global memory between. Reading a flag then acquires what its
// writer knew.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/tools/check/clocks.h"

namespace belay::detail::check {

/// A write to global memory of at most this many bytes may be a flag.
inline constexpr uint64_t kLargestFlagBytes = 64;

/// What each core knew when it wrote its latest flags.
class FlagWrites {
 public:
  /// Issues an instruction that writes a flag. If the pipe has learnt anything since its last flag, this one starts a
  /// new epoch, so that the earlier flag does not pass that on too.
  Timestamp Issue(CoreId core, Pipe pipe, CoreClocks& clocks);
  /// Whether Issue would start no new epoch.
  bool HasLearntNothing(CoreId core, Pipe pipe, const CoreClocks& clocks);
  /// Notes that a poll has seen a flag, and returns what had finished before it was written. A copy pipe may overlap
  /// its stores, so that leaves out those that no barrier has parted from the flag. Returns nothing for a write that is
  /// too old to be remembered.
  std::optional<VectorClock> See(const Timestamp& write);
  /// Whether a poll has seen this flag, or a later one of its pipe.
  bool HasBeenSeen(const Timestamp& write) const;
  void Clear() {
    writes_.clear();
    last_seen_.clear();
  }

 private:
  /// What a pipe knew at each of its flags from `first_epoch` on.
  struct Snapshot {
    Epoch first_epoch;
    PipeClock own;
    VectorClock remote;
  };

  std::map<std::pair<CoreId, Pipe>, std::vector<Snapshot>> writes_;
  std::map<std::pair<CoreId, Pipe>, Epoch> last_seen_;
};

}  // namespace belay::detail::check
