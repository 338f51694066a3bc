// What the hardware and the vendor compiler's auto-sync order within one core, without any event in the kernel's
// source. docs/ordering.md describes the model.
//
// These functions state facts about the device, and every part of Belay that needs such a fact asks them. Races that
// are real and that the checker merely tolerates do not belong here.
#pragma once

#include "belay/chip/architecture.h"

namespace belay::detail {

/// What the rules need to know about an access to memory.
struct AccessTraits {
  Pipe pipe;
  bool writes;
  /// Auto-sync can see the access. See IsSeenByAutoSync.
  bool is_seen_by_auto_sync = false;
  /// The access takes part in the unit-flag handshake for its blocks of L0C.
  bool uses_unit_flag = false;
  /// The access belongs to an Mmad for which NeedsCubeBarrier holds.
  bool needs_cube_barrier = false;
};

/// What keeps two accesses of one core to the same bytes apart.
enum class ImplicitOrder : uint8_t {
  /// Nothing does, so the kernel needs an event or a barrier.
  kNone,
  /// The earlier access ends first. That says nothing about any other access.
  kPairOnly,
  /// The later pipe waits for all that the earlier pipe has been given, as it would for an event.
  kWaitsForPipe,
};

/// Auto-sync works only on vector cores, and it cannot follow raw pointers.
constexpr bool IsSeenByAutoSync(CoreKind core, bool kernel_has_auto_sync, bool is_named_by_tensor) {
  return core == CoreKind::kVector && kernel_has_auto_sync && is_named_by_tensor;
}

/// Whether auto-sync orders dependent accesses of these two pipes. It leaves copies unordered against vector
/// instructions and against each other.
constexpr bool AutoSyncCovers(Pipe earlier, Pipe later) {
  return earlier == Pipe::kScalar || later == Pipe::kScalar || (earlier == Pipe::kVector && later == Pipe::kVector);
}

/// Whether an Mmad with a result of `m` x `n` elements is too small for the hardware to keep it apart from the Mmad
/// that it depends on.
constexpr bool NeedsCubeBarrier(uint32_t m, uint32_t n) {
  constexpr uint32_t kFractalSide = 16;
  constexpr uint32_t kSelfOrderingFractals = 10;
  return (m / kFractalSide) * (n / kFractalSide) < kSelfOrderingFractals;
}

/// The order between two accesses of one core that touch the same bytes, at least one of which writes.
constexpr ImplicitOrder ImplicitOrderOf(const Architecture& chip, const AccessTraits& earlier,
                                        const AccessTraits& later) {
  // The scalar unit keeps its own order, and has the value of a load before it issues anything more.
  if (earlier.pipe == Pipe::kScalar && (later.pipe == Pipe::kScalar || !earlier.writes))
    return ImplicitOrder::kPairOnly;
  if (earlier.pipe == Pipe::kCube && later.pipe == Pipe::kCube) {
    return later.needs_cube_barrier ? ImplicitOrder::kNone : ImplicitOrder::kPairOnly;
  }
  const bool by_hardware =
      earlier.pipe == Pipe::kVector && later.pipe == Pipe::kVector && chip.orders_vector_instructions;
  const bool by_unit_flag = earlier.uses_unit_flag && later.uses_unit_flag && earlier.pipe != later.pipe;
  const bool by_auto_sync =
      earlier.is_seen_by_auto_sync && later.is_seen_by_auto_sync && AutoSyncCovers(earlier.pipe, later.pipe);
  return by_hardware || by_unit_flag || by_auto_sync ? ImplicitOrder::kWaitsForPipe : ImplicitOrder::kNone;
}

/// Whether a wait on `pipe` holds back every pipe of its core. The scalar unit issues all instructions, so whatever it
/// has waited for precedes all that follows.
constexpr bool HoldsBackAllPipes(Pipe pipe) { return pipe == Pipe::kScalar; }

/// Whether an event leads straight from one of a core's pipes to another. A cube core has none that involves its scalar
/// unit, and none between M and MTE3.
constexpr bool HasEvent(CoreKind core, Pipe from, Pipe to) {
  if (from == to) return false;
  if (core == CoreKind::kVector) return true;
  const auto involves = [=](Pipe pipe) { return from == pipe || to == pipe; };
  return !involves(Pipe::kScalar) && !(involves(Pipe::kCube) && involves(Pipe::kMte3));
}

}  // namespace belay::detail
