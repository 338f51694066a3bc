#include "belay/isa/sync.h"

#include "runtime/isa/footprint.h"

namespace belay::detail {
namespace {

void RequireScope(FlagScope scope, const Footprint& footprint) {
  if (scope == FlagScope::kCubeAndOneVector)
    return footprint.RequireFeature(&Architecture::couples_cores, "cross-core mode 4");
  RequireRange("modeId", static_cast<int>(scope), 0, static_cast<int>(FlagScope::kCubeAndVectors));
}

}  // namespace

void Describe(const MutexStep& insn, Footprint& footprint) {
  footprint.RequireFeature(&Architecture::couples_cores, "mutexes");
  RequireRange("the mutex ID", insn.id, 0, kMutexCount - 1);
  footprint.pipe = insn.pipe;
  footprint.control = insn;
}

void Describe(const SetEvent& insn, Footprint& footprint) {
  if (!insn.event.is_spare()) RequireRange("the event ID", insn.event.id, 0, kEventIdCount - 1);
  footprint.pipe = insn.event.from;
  footprint.control = insn;
}

void Describe(const WaitEvent& insn, Footprint& footprint) {
  if (!insn.event.is_spare()) RequireRange("the event ID", insn.event.id, 0, kEventIdCount - 1);
  footprint.pipe = insn.event.to;
  footprint.control = insn;
}

void Describe(const Barrier& insn, Footprint& footprint) {
  footprint.pipe = insn.all_pipes ? Pipe::kScalar : insn.pipe;
  footprint.control = insn;
}

void Describe(const CrossCoreSet& insn, Footprint& footprint) {
  RequireScope(insn.scope, footprint);
  footprint.pipe = insn.pipe;
  footprint.control = insn;
}

void Describe(const CrossCoreWait& insn, Footprint& footprint) {
  RequireScope(insn.scope, footprint);
  footprint.pipe = insn.pipe;
  footprint.control = insn;
  footprint.waits_for_other_cores = true;
}

void Describe(const SendMessage& insn, Footprint& footprint) {
  footprint.reaches_outside_memory = true;
  RequireRange("the receiver", insn.to, 0, kPeerCount - 1);
  RequireRange("the channel", insn.channel, 0, kMessageChannelCount - 1);
  footprint.pipe = insn.pipe;
  footprint.control = insn;
}

void Describe(const ReceiveMessage& insn, Footprint& footprint) {
  footprint.waits_for_other_cores = true;
  RequireRange("the channel", insn.channel, 0, kMessageChannelCount - 1);
  footprint.control = insn;
}

}  // namespace belay::detail
