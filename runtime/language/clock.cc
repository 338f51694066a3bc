#include <chrono>

#include "belay/language/core_intrinsics.h"
#include "runtime/core/core.h"

namespace belay::detail {

int64_t SystemCycles() noexcept {
  CurrentCore().activity.has_outside_input = true;
  if (PeerContext* peers = Core::Current().run().plan().peers) return peers->ReadVirtualClock();
  const int64_t nanoseconds_per_cycle = CurrentCore().chip().system_cycle_nanoseconds;
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(nanoseconds_per_cycle);
}

}  // namespace belay::detail
