// Mutexes, which hand a buffer from pipe to pipe in the order of the program.
#pragma once

#include "belay/core/report.h"
#include "belay/language/core_intrinsics.h"

namespace AscendC {

using MutexID = uint8_t;
/// The IDs above it belong to the vendor's library.
inline constexpr MutexID MAX_MUTEXID = 27;

class Mutex {
 public:
  /// Holds back `pipe` until the last Unlock of `id` has taken effect, unless that was on the same pipe.
  template <pipe_t pipe>
  static void Lock(MutexID id) {
    static_assert(pipe != PIPE_ALL, "a mutex is locked by one pipe");
    get_buf(pipe, id, false);
  }

  /// Unlocks the mutex, once `pipe` has finished its earlier instructions. The checker reports an unlock without a
  /// lock.
  template <pipe_t pipe>
  static void Unlock(MutexID id) {
    static_assert(pipe != PIPE_ALL, "a mutex is unlocked by one pipe");
    rls_buf(pipe, id, false);
  }
};

/// Reserves the lowest free mutex, of 28. The launch stops if none is free.
inline MutexID AllocMutexID() {
  using namespace belay::detail;
  uint32_t& allocated = CurrentCore().allocated_mutexes;
  const int id = __builtin_ctz(~allocated);
  if (id > MAX_MUTEXID) Fail(FindingKind::kCapacity, "all %d mutex IDs are taken; call ReleaseMutexID", id);
  allocated |= 1U << id;
  return static_cast<MutexID>(id);
}

/// Gives back a mutex that AllocMutexID has reserved.
inline void ReleaseMutexID(MutexID id) {
  belay::detail::CheckRange("id", id, 0, MAX_MUTEXID);
  belay::detail::CurrentCore().allocated_mutexes &= ~(1U << id);
}

}  // namespace AscendC
