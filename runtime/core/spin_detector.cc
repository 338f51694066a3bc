#include "runtime/core/spin_detector.h"

#include <algorithm>
#include <bit>
#include <string_view>
#include <utility>

namespace belay::detail {
namespace {

constexpr int32_t kPollsPerSample = 256;
/// The widest range of flags that a waiting core is taken to watch: a block for each core of the largest chip.
constexpr uintptr_t kWatchedBytes = 4096;
/// Hashing a stack costs far more than a sample, so it is done for one in this many.
constexpr uint64_t kSamplesPerState = 16;

}  // namespace

bool SpinDetector::Sample(Activity& activity) {
  const auto read = reinterpret_cast<uintptr_t>(activity.last_global_read);
  const bool wrote = activity.wrote_global_memory;
  // A loop that watches the clock or takes signals ends without any change in its own state.
  if (activity.has_outside_input) ForgetStates();
  activity = {.polls_left = kPollsPerSample, .has_looped = activity.has_looped};
  if (read != 0) {
    lowest_read_ = std::min(lowest_read_, read);
    highest_read_ = std::max(highest_read_, read);
  }
  if (wrote || (read != 0 && highest_read_ - lowest_read_ > kWatchedBytes)) {
    *this = {};
    if (read != 0) lowest_read_ = highest_read_ = read;
    return false;
  }
  return ++quiet_samples_ > 1;
}

void SpinDetector::NoteState(std::span<const std::byte> stack) {
  if (quiet_samples_ % kSamplesPerState != 0) return;
  // Brent's search for a cycle: compare each state with the one at the last power of two.
  const size_t state = std::hash<std::string_view>()({reinterpret_cast<const char*>(stack.data()), stack.size()});
  if (state == remembered_state_) repeats_ = has_matched_ = true;
  if (!std::has_single_bit(++states_)) return;
  repeats_ = std::exchange(has_matched_, false);
  remembered_state_ = state;
}

void SpinDetector::ForgetStates() {
  states_ = remembered_state_ = 0;
  repeats_ = has_matched_ = false;
}

}  // namespace belay::detail
