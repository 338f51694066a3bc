#include "runtime/core/cross_core_flags.h"

#include "runtime/core/core.h"
#include "runtime/core/launch_context.h"

namespace belay::detail {
namespace {

class FlagRaised final : public Condition {
 public:
  FlagRaised(const std::atomic<uint32_t>& counter, uint32_t flag) : counter_(counter), flag_(flag) {}
  bool Holds() const override { return counter_ != 0; }
  std::string Describe() const override { return NameOfCounter(flag_); }

 private:
  const std::atomic<uint32_t>& counter_;
  uint32_t flag_;
};

}  // namespace

std::string NameOfCounter(uint32_t counter) {
  if (counter < kCrossCoreFlagCount) return fmt::format("cross-core flag {}", counter);
  return fmt::format("cross-core flag {} of mode 4", counter - kCrossCoreFlagCount);
}

FlagRoute RouteOf(const CorePlace& sender, FlagScope scope, uint32_t flag) {
  const CoreRange cubes = {CoreKind::kCube, sender.block * sender.ratio.cube, sender.ratio.cube};
  const CoreRange vectors = {CoreKind::kVector, sender.block * sender.ratio.vector, sender.ratio.vector};
  const bool from_cube = sender.kind == CoreKind::kCube;
  const uint32_t counter = CounterOf(scope, flag, CoreKind::kVector);
  if (scope == FlagScope::kCubeAndOneVector) {
    if (!from_cube) return {{sender.kind, sender.index(), 1}, cubes, counter + sender.sub_block * kCrossCoreFlagCount};
    const uint32_t sub_block = flag / kCrossCoreFlagCount % 2;
    return {cubes, {CoreKind::kVector, vectors.first + sub_block, sub_block < vectors.count ? 1U : 0U}, counter};
  }
  if (scope == FlagScope::kCubeAndVectors) return {from_cube ? cubes : vectors, from_cube ? vectors : cubes, counter};
  CoreRange peers = {sender.kind, 0, sender.block_count * sender.cores_per_block()};
  if (scope == FlagScope::kVectorsOfGroup) {
    // Without a cube core each block has one vector core, and two neighbours share the hardware's group.
    const uint32_t pair = sender.index() / 2 * 2;
    peers = from_cube                ? cubes
            : sender.ratio.cube != 0 ? vectors
                                     : CoreRange{sender.kind, pair, std::min(2U, peers.count - pair)};
  }
  return {peers, peers, counter};
}

CrossCoreFlags::CrossCoreFlags(uint32_t blocks, CoreRatio ratio)
    : cores_{std::vector<PerCore>(size_t{blocks} * ratio.vector), std::vector<PerCore>(size_t{blocks} * ratio.cube)} {}

bool CrossCoreFlags::Set(const CorePlace& sender, FlagScope scope, uint32_t flag) {
  const auto [senders, receivers, counter] = RouteOf(sender, scope, flag);
  const auto pending = [&](uint32_t index) -> uint32_t& {
    return Of(sender.kind, index).pending[Index(scope)][flag % kCrossCoreFlagCount];
  };
  const std::lock_guard lock(mutex_);
  ++pending(sender.index());
  for (uint32_t i = senders.count; i-- > 0;) {
    if (pending(senders.first + i) == 0) return false;
  }
  for (uint32_t i = 0; i < senders.count; ++i) --pending(senders.first + i);
  // A counter's limit is not applied: here a core runs ahead of its peers in a way that says nothing about the device.
  for (uint32_t i = 0; i < receivers.count; ++i) ++Of(receivers.kind, receivers.first + i).received[counter];
  return true;
}

void Execute(const CrossCoreSet& insn) {
  Core& core = Core::Current();
  core.activity.wrote_global_memory = true;
  if (core.run().cross_core_flags().Set(core.place, insn.scope, insn.flag)) core.run().WakeWaiters();
  // The rest of the block takes the data while it is warm, and before a sender that counts on being slower overwrites
  // it.
  if (insn.scope == FlagScope::kCubeAndVectors || insn.scope == FlagScope::kCubeAndOneVector)
    core.Yield(Task::State::kReady);
}

void Execute(const CrossCoreWait& insn) {
  Core& core = Core::Current();
  const uint32_t number = CounterOf(insn.scope, insn.flag, core.place.kind);
  std::atomic<uint32_t>& counter = core.run().cross_core_flags().Counter(core.place, number);
  core.WaitFor(FlagRaised(counter, number));
  --counter;
  core.activity.has_outside_input = true;
}

}  // namespace belay::detail
