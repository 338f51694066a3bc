// Lets the profiler see which accesses the lanes of a warp make together.
#pragma once

#include "runtime/isa/thread_steps.h"

namespace belay::detail {

class Core;

class ThreadWatcher {
 public:
  /// `instruction` is the place in the host's code, which is the same for every thread that makes this access.
  /// `may_merge` is for an atomic that the device combines with the other lanes' before it leaves the core.
  virtual void OnThreadAccess(const Core& core, const ThreadAccess& access, const void* instruction,
                              bool may_merge) = 0;

 protected:
  ~ThreadWatcher() = default;
};

}  // namespace belay::detail
