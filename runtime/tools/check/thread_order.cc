#include "runtime/tools/check/thread_order.h"

#include <algorithm>

#include "runtime/base/assert.h"
#include "runtime/device/kernel_run.h"

namespace belay::detail::check {

void ThreadOrder::Join(WarpClock& clock, const WarpClock& other) {
  std::ranges::transform(clock, other, clock.begin(), std::ranges::max);
}

Epoch ThreadOrder::NextEpoch(const Core& core, Block& block) {
  const bool has_epochs_left = block.latest != 0 && (block.latest + 1) % kEpochsPerRange != 0;
  if (has_epochs_left) return ++block.latest;
  if (core_of_range_.size() > UINT32_MAX / kEpochsPerRange) {
    has_overflowed_ = true;
    return block.latest;
  }
  block.latest = core_of_range_.size() * kEpochsPerRange;
  core_of_range_.push_back(NumberOf(core));
  return block.latest;
}

void ThreadOrder::Note(const Core& core, CoreClocks& clocks, const ThreadEvent& event) {
  Block& block = blocks_[core];
  const uint32_t warp = event.thread / warpSize;
  switch (event.kind) {
    case ThreadEvent::Kind::kBlockStart:
      BELAY_ASSERT(event.count <= kMaxThreads);
      block.threads = event.count;
      NoteBlockBarrier(block, NextEpoch(core, block));
      if (core.run().plan().kernel.max_threads == 0)
        published_[NumberOf(core)].calls.push_back({block.latest, clocks.Issue(Pipe::kVector)});
      return;
    case ThreadEvent::Kind::kBarrier:
      if (event.count == block.threads) return NoteBlockBarrier(block, NextEpoch(core, block));
      return NoteGroupBarrier(block, event, NextEpoch(core, block));
    case ThreadEvent::Kind::kConverge:
      block.now[warp] = NextEpoch(core, block);
      block.fenced_warps &= ~(uint64_t{1} << warp);
      return;
    case ThreadEvent::Kind::kFence:
      return NoteFence(core, block, warp);
    case ThreadEvent::Kind::kThreadEnd:
    case ThreadEvent::Kind::kArrival:
    case ThreadEvent::Kind::kBlockEnd:
      return;
  }
}

void ThreadOrder::NoteBlockBarrier(Block& block, Epoch epoch) {
  block.now.fill(epoch);
  block.before_barrier = block.now;
  block.fenced_warps = 0;
}

void ThreadOrder::NoteGroupBarrier(Block& block, const ThreadEvent& barrier, Epoch epoch) {
  const uint32_t first = barrier.thread / warpSize;
  const uint32_t end = CeilDivide<uint32_t>(barrier.thread + barrier.count, warpSize);
  BELAY_ASSERT(end <= kMaxWarps);
  block.before_group_barrier.resize(kMaxWarps);
  WarpClock known = {};
  for (uint32_t warp = first; warp < end; ++warp) {
    Join(known, block.before_group_barrier[warp]);
    known[warp] = block.now[warp] = epoch;
    block.fenced_warps &= ~(uint64_t{1} << warp);
  }
  std::fill(block.before_group_barrier.begin() + first, block.before_group_barrier.begin() + end, known);
}

void ThreadOrder::NoteFence(const Core& core, Block& block, uint32_t warp) {
  // A fence also covers what barriers have put before it.
  WarpClock& before_fence = published_[NumberOf(core)].before_fence;
  Join(before_fence, block.before_barrier);
  if (!block.before_group_barrier.empty()) Join(before_fence, block.before_group_barrier[warp]);
  before_fence[warp] = block.now[warp] = NextEpoch(core, block);
  block.fenced_warps |= uint64_t{1} << warp;
}

bool ThreadOrder::Orders(ThreadRecord earlier, const Core& core, const CoreClocks& clocks, uint32_t thread) {
  const Block& block = blocks_[core];
  const uint32_t earlier_core = CoreOf(earlier);
  const uint32_t earlier_warp = earlier.thread / warpSize;
  const uint32_t warp = thread / warpSize;
  const auto epoch = static_cast<Epoch>(earlier.epoch);
  const bool is_same_core = earlier_core == NumberOf(core);
  if (is_same_core) {
    if (earlier.thread == thread || epoch < block.before_barrier[earlier_warp]) return true;
    if (earlier_warp == warp && epoch < block.now[warp]) return true;
    if (!block.before_group_barrier.empty() && epoch < block.before_group_barrier[warp][earlier_warp]) return true;
  }
  const auto published = published_.find(earlier_core);
  if (published == published_.end()) return false;
  if (block.has_acquired && epoch < published->second.before_fence[earlier_warp]) return true;
  if (is_same_core) return false;
  const std::vector<Call>& calls = published->second.calls;
  const auto next_call = std::ranges::upper_bound(calls, epoch, {}, &Call::first_epoch);
  return next_call != calls.begin() && clocks.Orders(std::prev(next_call)->on_vector_pipe, Pipe::kVector);
}

void ThreadOrder::EndLaunch() {
  published_.clear();
  core_of_range_.resize(1);
  has_overflowed_ = false;
}

}  // namespace belay::detail::check
