#include "runtime/machine/cross_core_flags.h"

#include "runtime/machine/core.h"
#include "runtime/machine/kernel_run.h"

namespace belay::detail {
namespace {

class FlagRaised final : public Condition {
 public:
  FlagRaised(const std::atomic<uint32_t>& counter, uint32_t flag) : counter_(counter), flag_(flag) {}
  bool Holds() const override { return counter_ != 0; }
  std::string Describe() const override { return fmt::format("cross-core flag {}", flag_); }

 private:
  const std::atomic<uint32_t>& counter_;
  uint32_t flag_;
};

}  // namespace

FlagRoute RouteOf(const CorePlace& sender, FlagScope scope) {
  const CoreRange cubes = {CoreKind::kCube, sender.block * sender.ratio.cube, sender.ratio.cube};
  const CoreRange vectors = {CoreKind::kVector, sender.block * sender.ratio.vector, sender.ratio.vector};
  const bool from_cube = sender.kind == CoreKind::kCube;
  if (scope == FlagScope::kCubeAndVectors) return from_cube ? FlagRoute{cubes, vectors} : FlagRoute{vectors, cubes};
  CoreRange peers = {sender.kind, 0, sender.block_count * sender.cores_per_block()};
  if (scope == FlagScope::kVectorsOfGroup) {
    // Without a cube core each block has one vector core, and two neighbours share the hardware's group.
    const uint32_t pair = sender.index() / 2 * 2;
    peers = from_cube                ? cubes
            : sender.ratio.cube != 0 ? vectors
                                     : CoreRange{sender.kind, pair, std::min(2U, peers.count - pair)};
  }
  return {peers, peers};
}

CrossCoreFlags::CrossCoreFlags(uint32_t blocks, CoreRatio ratio)
    : cores_{std::vector<PerCore>(size_t{blocks} * ratio.vector), std::vector<PerCore>(size_t{blocks} * ratio.cube)} {}

bool CrossCoreFlags::Set(const CorePlace& sender, FlagScope scope, uint32_t flag) {
  const auto [senders, receivers] = RouteOf(sender, scope);
  const auto pending = [&](uint32_t index) -> uint32_t& { return Of(sender.kind, index).pending[Index(scope)][flag]; };
  const std::lock_guard lock(mutex_);
  ++pending(sender.index());
  for (uint32_t i = senders.count; i-- > 0;) {
    if (pending(senders.first + i) == 0) return false;
  }
  for (uint32_t i = 0; i < senders.count; ++i) --pending(senders.first + i);
  // A counter's limit is not applied: here a core runs ahead of its peers in a way that says nothing about the device.
  for (uint32_t i = 0; i < receivers.count; ++i) ++Of(receivers.kind, receivers.first + i).received[flag];
  return true;
}

void Execute(const CrossCoreSet& insn) {
  Core& core = Core::Current();
  core.activity.wrote_global_memory = true;
  if (core.run().cross_core_flags().Set(core.place, insn.scope, insn.flag % kCrossCoreFlagCount))
    core.run().scheduler().Notify();
}

void Execute(const CrossCoreWait& insn) {
  Core& core = Core::Current();
  const uint32_t flag = insn.flag % kCrossCoreFlagCount;
  std::atomic<uint32_t>& counter = core.run().cross_core_flags().Counter(core.place, flag);
  core.Wait(FlagRaised(counter, flag));
  --counter;
}

}  // namespace belay::detail
