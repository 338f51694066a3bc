#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "belay/core/core_state.h"

namespace belay::detail {

/// Guesses, from samples of a core's activity, whether it waits in a loop for another core.
/// A wrong guess costs only a switch of fibers. A report of deadlock needs more, starting with repeats().
class SpinDetector {
 public:
  /// Takes a sample and starts the next interval. True if the core wrote no global memory and read none that is new.
  bool Sample(Activity& activity);

  /// To be called after a sample that was true, with the frames and registers of the kernel.
  void NoteState(std::span<const std::byte> stack);

  /// Whether it has come back to a state that it was in before, so that only a change in memory can end its loop.
  bool repeats() const { return repeats_; }
  /// Starts the search for a repeated state afresh.
  void ForgetStates();

 private:
  uintptr_t lowest_read_ = UINTPTR_MAX;
  uintptr_t highest_read_ = 0;
  uint64_t quiet_samples_ = 0;
  uint64_t states_ = 0;
  size_t remembered_state_ = 0;
  bool repeats_ = false;
  bool has_matched_ = false;  ///< Since the state was remembered.
};

}  // namespace belay::detail
