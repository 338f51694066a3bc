#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "belay/core/core_state.h"
#include "belay/isa/sync.h"

namespace belay::detail {

/// The cores of one kind whose CorePlace::index() is in [first, first + count).
struct CoreRange {
  CoreKind kind;
  uint32_t first;
  uint32_t count;
};

/// The cores that must all set a flag, and the cores whose counters then gain one.
struct FlagRoute {
  CoreRange senders;
  CoreRange receivers;
  uint32_t counter;  ///< As CounterOf numbers it for the receivers.
};

FlagRoute RouteOf(const CorePlace& sender, FlagScope scope, uint32_t flag);

std::string NameOfCounter(uint32_t counter);

/// The counters with which the cores of one launch signal each other. Thread-safe.
class CrossCoreFlags {
 public:
  CrossCoreFlags(uint32_t blocks, CoreRatio ratio);

  /// Returns whether any counter has gained.
  bool Set(const CorePlace& sender, FlagScope scope, uint32_t flag);
  /// Only its own core takes from a counter.
  std::atomic<uint32_t>& Counter(const CorePlace& receiver, uint32_t counter) {
    return Of(receiver.kind, receiver.index()).received[counter];
  }

 private:
  static constexpr size_t kScopeCount = 5;

  struct PerCore {
    std::array<std::atomic<uint32_t>, kCrossCoreCounterCount> received{};
    /// Sets that still wait for the other senders.
    std::array<std::array<uint32_t, kCrossCoreFlagCount>, kScopeCount> pending{};
  };

  PerCore& Of(CoreKind kind, uint32_t index) { return cores_[Index(kind)][index]; }

  std::mutex mutex_;
  std::array<std::vector<PerCore>, 2> cores_;
};

}  // namespace belay::detail
