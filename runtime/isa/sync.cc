#include "belay/isa/sync.h"

#include "runtime/isa/footprint.h"

namespace belay::detail {

void Describe(const SetEvent& insn, Footprint& footprint) {
  RequireRange("the event ID", insn.event.id, 0, kEventIdCount - 1);
  footprint.pipe = insn.event.from;
  footprint.control = insn;
}

void Describe(const WaitEvent& insn, Footprint& footprint) {
  RequireRange("the event ID", insn.event.id, 0, kEventIdCount - 1);
  footprint.pipe = insn.event.to;
  footprint.control = insn;
}

void Describe(const Barrier& insn, Footprint& footprint) {
  footprint.pipe = insn.all_pipes ? Pipe::kScalar : insn.pipe;
  footprint.control = insn;
}

void Describe(const CrossCoreSet& insn, Footprint& footprint) {
  RequireRange("modeId", static_cast<int>(insn.scope), 0, static_cast<int>(FlagScope::kCubeAndVectors));
  footprint.pipe = insn.pipe;
  footprint.control = insn;
}

void Describe(const CrossCoreWait& insn, Footprint& footprint) {
  footprint.control = insn;
  footprint.waits_for_other_cores = true;
}

void Describe(const SendMessage& insn, Footprint& footprint) {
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
