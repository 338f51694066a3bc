// Instructions that order other instructions. They touch no memory, and the machine itself executes them.
#pragma once

#include "belay/isa/instruction.h"

namespace belay::detail {

/// Where the device's queues use mutexes, Belay's use events. These IDs, which no kernel can name, are for those that
/// the chip's own do not suffice for.
inline constexpr int32_t kFirstSpareEventId = 1 << 24, kSpareEventIdCount = 24;

/// One of the flags between two pipes of a core.
struct Event {
  Pipe from, to;
  int32_t id;

  constexpr bool is_spare() const { return id >= kFirstSpareEventId && id < kFirstSpareEventId + kSpareEventIdCount; }
  /// Numbers the events of one pair of pipes without a gap.
  constexpr uint32_t number() const { return is_spare() ? kEventIdCount + (id - kFirstSpareEventId) : id; }

  /// The cores that have both pipes.
  constexpr Unit unit() const {
    if (from == Pipe::kVector || to == Pipe::kVector) return Unit::kVector;
    return HasPipe(CoreKind::kVector, from) && HasPipe(CoreKind::kVector, to) ? Unit::kAny : Unit::kCube;
  }
};

/// Raises the flag once the earlier instructions of `event.from` have finished.
struct SetEvent {
  Event event;
};

/// Holds back the later instructions of `event.to` until the flag is raised, and lowers it.
struct WaitEvent {
  Event event;
};

/// Finishes the earlier instructions of one pipe, or of all, before later ones start.
struct Barrier {
  static constexpr Unit kUnit = Unit::kAny;
  Pipe pipe;
  bool all_pipes;
};

/// Which cores a cross-core flag joins.
enum class FlagScope : uint8_t {
  kAllOfKind = 0,       ///< All cube cores, or all vector cores.
  kVectorsOfGroup = 1,  ///< The vector cores that share a cube core.
  kCubeAndVectors = 2,  ///< A cube core and its vector cores, in either direction.
  /// A cube core and one of its vector cores. These flags are apart from the others. The cube core numbers those of
  /// its second vector core from kCrossCoreFlagCount on.
  kCubeAndOneVector = 4,
};

inline constexpr uint32_t kCrossCoreFlagCount = 16;
/// The most signals that a flag's counter holds.
inline constexpr uint32_t kCrossCoreFlagLimit = 15;

/// The number of the counter that a flag stands for on a core, below kCrossCoreCounterCount.
constexpr uint32_t CounterOf(FlagScope scope, uint32_t flag, CoreKind kind) {
  if (scope != FlagScope::kCubeAndOneVector) return flag % kCrossCoreFlagCount;
  return kCrossCoreFlagCount + flag % (kind == CoreKind::kCube ? 2 * kCrossCoreFlagCount : kCrossCoreFlagCount);
}
inline constexpr uint32_t kCrossCoreCounterCount = 3 * kCrossCoreFlagCount;

/// Signals `flag` once the earlier instructions of `pipe` have finished. When every sender in `scope` has, each
/// receiver's counter gains one.
struct CrossCoreSet {
  static constexpr Unit kUnit = Unit::kAny;
  FlagScope scope;
  Pipe pipe;
  uint32_t flag;
};

/// Holds back `pipe`, and so with the scalar pipe the whole core, until the core's counter of `flag` is above zero, and
/// takes one from it.
struct CrossCoreWait {
  static constexpr Unit kUnit = Unit::kAny;
  uint32_t flag;
  FlagScope scope = FlagScope::kAllOfKind;
  Pipe pipe = Pipe::kScalar;
};

inline constexpr uint32_t kMutexCount = 32;

/// A lock holds back the later instructions of `pipe` until the unlock before it. An unlock takes effect once the
/// earlier instructions of its pipe have finished.
struct MutexStep {
  bool locks;
  Pipe pipe;
  uint32_t id;
  /// A lock that does not block lets its pipe run on before the earlier unlocks.
  bool blocks = true;
};

/// The cores of one block, for messages: its cube core is 0, and its vector cores are 1 and 2.
inline constexpr uint32_t kCubePeer = 0, kPeerCount = 3;
inline constexpr uint32_t kMessageChannelCount = 16;

/// Sends bytes to another core of the block, once the earlier instructions of `pipe` have finished. Messages with the
/// same sender, receiver and channel arrive in order. The device's library builds them from flags and global memory.
struct SendMessage {
  static constexpr Unit kUnit = Unit::kAny;
  uint32_t to;
  uint32_t channel;
  Pipe pipe;
  const void* payload = nullptr;
  uint32_t bytes = 0;
};

/// Holds back the whole core until there is a message on `channel` from one of `senders`, and takes it.
struct ReceiveMessage {
  static constexpr Unit kUnit = Unit::kAny;
  uint32_t senders;  ///< A bit for each peer.
  uint32_t channel;
  uint32_t* from;  ///< Is set to the sender.
  void* payload = nullptr;
  uint32_t capacity = 0;
};

constexpr Unit UnitOf(const MutexStep& insn) { return Event{insn.pipe, insn.pipe, 0}.unit(); }
constexpr Unit UnitOf(const SetEvent& insn) { return insn.event.unit(); }
constexpr Unit UnitOf(const WaitEvent& insn) { return insn.event.unit(); }

BELAY_API void Describe(const SetEvent& insn, Footprint& footprint);
BELAY_API void Describe(const WaitEvent& insn, Footprint& footprint);
BELAY_API void Describe(const Barrier& insn, Footprint& footprint);
BELAY_API void Describe(const CrossCoreSet& insn, Footprint& footprint);
BELAY_API void Describe(const CrossCoreWait& insn, Footprint& footprint);
BELAY_API void Describe(const SendMessage& insn, Footprint& footprint);
BELAY_API void Describe(const ReceiveMessage& insn, Footprint& footprint);
BELAY_API void Describe(const MutexStep& insn, Footprint& footprint);
BELAY_API void Execute(const MutexStep& insn);
BELAY_API void Execute(const SetEvent& insn);
BELAY_API void Execute(const WaitEvent& insn);
BELAY_API void Execute(const Barrier& insn);
BELAY_API void Execute(const CrossCoreSet& insn);
BELAY_API void Execute(const CrossCoreWait& insn);
BELAY_API void Execute(const SendMessage& insn);
BELAY_API void Execute(const ReceiveMessage& insn);

}  // namespace belay::detail
