#pragma once

#include <cstdint>

namespace belay::detail {

enum class Severity : uint8_t { kWarning, kError };

enum class FindingKind : uint8_t {
  kPipeRace,
  kCoreRace,
  kThreadRace,
  kCacheCoherence,
  kOutOfBounds,
  kUninitialized,
  kMisaligned,
  kCapacity,
  kBadParameter,
  kQueueMisuse,
  kUnpairedEvent,
  kDeadlock,
  kAssertion,
  kUnsupported,
  kCrash,
  kIncomplete,
  kStreamRace,
  kLeak,
  kRankRace,
};

/// As findings print them, in the order of the enumerators.
inline constexpr const char* kFindingKindNames[] = {
    "pipe-race",      "core-race",   "thread-race", "cache-coherence", "out-of-bounds",
    "uninitialized",  "misaligned",  "capacity",    "bad-parameter",   "queue-misuse",
    "unpaired-event", "deadlock",    "assertion",   "unsupported",     "crash",
    "incomplete",     "stream-race", "leak",        "rank-race"};

constexpr const char* NameOf(FindingKind kind) { return kFindingKindNames[static_cast<int>(kind)]; }

}  // namespace belay::detail
