#include "runtime/core/poll_detector.h"

#include <algorithm>
#include <string_view>

namespace belay::detail {
namespace {

/// A core that reads shared memory is sampled often, and any other no more than in an ordinary launch.
constexpr int32_t kPollsWhileWatching = 4, kPollsOtherwise = 256;
/// Hashing a stack costs far more than a sample, so a loop that may be computing pays for one in this many.
constexpr uint64_t kSamplesPerState = 8;
constexpr size_t kMostSeen = size_t{1} << 16;

}  // namespace

void PollDetector::NoteSharedRead(const void* address, Activity& activity) {
  if (seen_.size() == kMostSeen) seen_.clear();
  has_read_shared_ = true;
  has_read_new_ |= seen_.insert(address).second;
  last_shared_read_ = address;
  activity.polls_left = std::min(activity.polls_left, kPollsWhileWatching);
}

bool PollDetector::Sample(Activity& activity, std::span<const std::byte> stack) {
  const bool wrote = activity.wrote_global_memory, has_outside_input = activity.has_outside_input;
  activity = {.polls_left = kPollsOtherwise, .has_looped = activity.has_looped};
  is_watching_ = std::exchange(has_read_shared_, false);
  if (wrote) {
    has_news_ = true;
    if (!seen_.empty()) seen_.clear();
  }
  if (std::exchange(has_read_new_, false) || wrote) {
    ForgetCycle();
    quiet_samples_ = 0;
    return false;
  }
  ++quiet_samples_;
  // A loop that watches the clock or takes signals ends without any change in its own state.
  if (has_outside_input) {
    ForgetCycle();
  } else if (is_watching_ || quiet_samples_ % kSamplesPerState == 0) {
    NoteState(stack);
  }
  return true;
}

// This is Brent's search for a cycle. A match does not end it, so that Recheck can ask for the same state again.
void PollDetector::NoteState(std::span<const std::byte> stack) {
  const size_t state = std::hash<std::string_view>()({reinterpret_cast<const char*>(stack.data()), stack.size()});
  if (state == remembered_state_) {
    // The core may have stored through a raw pointer on its way here, which nothing else would announce.
    if (!std::exchange(knows_cycle_, true)) has_news_ = true;
    repeats_ = true;
    steps_ = 0;
  } else if (++steps_ >= window_) {
    remembered_state_ = state;
    steps_ = 0;
    window_ *= 2;
    repeats_ = knows_cycle_ = false;
  }
}

void PollDetector::Recheck() { repeats_ = false; }

void PollDetector::ForgetCycle() {
  remembered_state_ = steps_ = 0;
  window_ = 1;
  repeats_ = knows_cycle_ = false;
}

}  // namespace belay::detail
