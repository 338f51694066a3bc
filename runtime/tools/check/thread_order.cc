#include "runtime/tools/check/thread_order.h"

#include <algorithm>

#include "runtime/device/kernel_run.h"

namespace belay::detail::check {
namespace {

uint16_t Next(uint16_t epoch) { return epoch == ThreadOrder::kLastEpoch ? epoch : epoch + 1; }

}  // namespace

void ThreadOrder::Note(const Core& core, CoreClocks& clocks, const ThreadEvent& event) {
  Block& block = blocks_[core];
  const uint32_t warp = event.thread / warpSize;
  switch (event.kind) {
    case ThreadEvent::Kind::kBlockStart:
      block.now.fill(Next(std::ranges::max(block.now)));
      block.before_barrier = block.now;
      block.fenced_warps = 0;
      if (core.run().plan().kernel.max_threads == 0)
        pasts_[NumberOf(core)].functions.emplace_back(block.now[0], clocks.Issue(Pipe::kVector));
      return;
    case ThreadEvent::Kind::kBarrier:
      block.fenced_warps = 0;
      for (uint32_t each = warp; each * warpSize < event.thread + event.count; ++each)
        block.before_barrier[each] = block.now[each] = Next(block.now[each]);
      return;
    case ThreadEvent::Kind::kConverge:
      block.now[warp] = Next(block.now[warp]);
      block.fenced_warps &= ~(uint64_t{1} << warp);
      return;
    case ThreadEvent::Kind::kFence: {
      // A fence also covers what a barrier has put before it.
      Epochs& before_fence = pasts_[NumberOf(core)].before_fence;
      std::ranges::transform(before_fence, block.before_barrier, before_fence.begin(), std::ranges::max);
      before_fence[warp] = block.now[warp] = Next(block.now[warp]);
      block.fenced_warps |= uint64_t{1} << warp;
      return;
    }
    default:
      return;
  }
}

bool ThreadOrder::Orders(ThreadRecord earlier, const Core& core, const CoreClocks& clocks, uint32_t thread) {
  const Block& block = blocks_[core];
  const uint32_t warp = earlier.thread / warpSize;
  if (earlier.core == NumberOf(core)) {
    if (earlier.thread == thread ||
        earlier.epoch < (warp == thread / warpSize ? block.now : block.before_barrier)[warp])
      return true;
  }
  const auto past = pasts_.find(earlier.core);
  if (past == pasts_.end()) return false;
  if (block.has_acquired && earlier.epoch < past->second.before_fence[warp]) return true;
  const auto& functions = past->second.functions;
  const auto after = std::ranges::upper_bound(functions, earlier.epoch, {}, &std::pair<uint16_t, Moment>::first);
  return earlier.core != NumberOf(core) && after != functions.begin() && clocks.Orders(after[-1].second, Pipe::kVector);
}

}  // namespace belay::detail::check
