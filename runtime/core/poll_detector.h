#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_set>
#include <utility>

#include "belay/core/core_state.h"

namespace belay::detail {

/// Takes the place of SpinDetector in a launch that shares memory with other devices. There a core waits for other
/// threads of the host, so it must be recognised within a few turns of its loop and then left asleep.
class PollDetector {
 public:
  /// The core reads something that another device may change.
  void NoteSharedRead(const void* address, Activity& activity);

  /// Takes a sample and starts the next interval. True if the core wrote no global memory and read no shared memory
  /// that is new to it. `stack` holds the frames and registers of the kernel.
  bool Sample(Activity& activity, std::span<const std::byte> stack);

  /// Whether it has come back to an earlier state since Recheck, so that only a change in memory can end its loop.
  bool repeats() const { return repeats_; }
  void Recheck();

  /// False for a loop that may only be computing.
  bool seems_to_wait() const { return knows_cycle_ || is_watching_; }
  /// Whether it has written global memory or settled into another loop since the last call.
  bool TakeNews() { return std::exchange(has_news_, false); }
  const void* last_shared_read() const { return last_shared_read_; }

 private:
  void NoteState(std::span<const std::byte> stack);
  void ForgetCycle();

  /// The shared addresses that it has read since it last wrote.
  std::unordered_set<const void*> seen_;
  const void* last_shared_read_ = nullptr;
  bool has_read_shared_ = false, has_read_new_ = false;
  bool is_watching_ = false, has_news_ = false;
  uint64_t quiet_samples_ = 0;

  size_t remembered_state_ = 0;
  uint64_t steps_ = 0, window_ = 1;
  bool repeats_ = false, knows_cycle_ = false;
};

}  // namespace belay::detail
