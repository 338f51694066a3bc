#pragma once

#include <cstdint>

#include "runtime/isa/footprint.h"

namespace belay::detail {

class Core;

/// What the cores of a launch know of the other devices with which theirs shares memory.
class PeerContext {
 public:
  /// Brackets one instruction. In between, no other device's instruction touches the shared memory that this one does,
  /// so a reader never sees half of a copy. Enter raises a Fault for memory that is on another machine.
  virtual void Enter(Core& core, const Footprint& footprint) = 0;
  virtual void Leave() = 0;

  /// What GetSystemCycle reads. The host's own clock would make a slow peer look like a lost one to the kernel.
  virtual int64_t ReadVirtualClock() = 0;

 protected:
  ~PeerContext() = default;
};

}  // namespace belay::detail
