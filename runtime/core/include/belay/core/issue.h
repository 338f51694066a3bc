// How the API layers hand an instruction to the running core.
#pragma once

#include "belay/core/core_state.h"
#include "belay/isa/instruction.h"
#include "belay/isa/scalar.h"

namespace belay::detail {

using DescribeFunction = void (*)(const void* instruction, Footprint& footprint);
using ExecuteFunction = void (*)(const void* instruction);

/// Describes, checks, shows to the observers and executes one instruction, or queues a copy of it. After a fault it
/// does not return.
BELAY_API void Dispatch(const void* instruction, size_t bytes, DescribeFunction describe,
                        ExecuteFunction execute) noexcept;

inline bool RunsHere(Unit unit) { return unit == Unit::kAny || unit == UnitOf(CurrentCore().place.kind); }

inline const char kVectorMark __asm__("belay_reaches_vector") __attribute__((visibility("hidden"))) = 0;
inline const char kCubeMark __asm__("belay_reaches_cube") __attribute__((visibility("hidden"))) = 0;

/// Leaves a reference to a mark in the object file. From the marks that a kernel reaches, belay-cc infers the cores for
/// a kernel that names none.
template <Unit kUnit>
__attribute__((always_inline)) inline void MarkReaches() {
  if constexpr (kUnit != Unit::kAny) asm volatile("" : : "r"(kUnit == Unit::kVector ? &kVectorMark : &kCubeMark));
}

template <typename Instruction, typename = void>
inline constexpr Unit kFixedUnitOf = Unit::kAny;
template <typename Instruction>
inline constexpr Unit kFixedUnitOf<Instruction, decltype(void(Instruction::kUnit))> = Instruction::kUnit;

template <typename Instruction>
void DescribeErased(const void* instruction, Footprint& footprint) {
  Describe(*static_cast<const Instruction*>(instruction), footprint);
}

template <typename Instruction>
void ExecuteErased(const void* instruction) {
  Execute(*static_cast<const Instruction*>(instruction));
}

template <typename Instruction>
void Issue(const Instruction& instruction) {
  MarkReaches<kFixedUnitOf<Instruction>>();
  if (!RunsHere(UnitOf(instruction))) return;
  Dispatch(&instruction, sizeof(instruction), &DescribeErased<Instruction>, &ExecuteErased<Instruction>);
}

/// Gives the instructions that are issued during its life another origin.
class OriginScope {
 public:
  explicit OriginScope(Origin origin) : outer_(CurrentCore().origin) { CurrentCore().origin = origin; }
  OriginScope(const OriginScope&) = delete;
  OriginScope& operator=(const OriginScope&) = delete;
  ~OriginScope() { CurrentCore().origin = outer_; }

 private:
  Origin outer_;
};

/// Lets other cores run if this one seems to spin.
BELAY_API void YieldIfSpinning() noexcept;

inline void CountPoll(CoreState& core) {
  if (__builtin_expect(--core.activity.polls_left < 0, 0)) YieldIfSpinning();
}

/// Belongs in every loop that may wait for another core to write memory, before or right after the read.
inline void Poll() {
  CoreState* core = current_core;
  if (core == nullptr) return;
  core->activity.has_looped = true;
  CountPoll(*core);
}

/// What belay-cc adds to device loops, which may be in constexpr functions.
constexpr void PollInLoop() {
  if (!__builtin_is_constant_evaluated()) Poll();
}

/// What belay-cc adds to a counted loop that can end early. It may be a wait with a limit on its tries, so other cores
/// get a turn; but most such loops are searches, so the checker does not take their reads for polls.
constexpr void GiveWayInLoop() {
  if (!__builtin_is_constant_evaluated() && current_core != nullptr) CountPoll(*current_core);
}

/// Tells the scheduler of a scalar access to global memory, since a loop may be waiting with it.
inline void NoteGlobalScalar(CoreState& core, ScalarAccess::Kind kind, const volatile void* element) {
  if (kind == ScalarAccess::Kind::kStore) {
    core.activity.wrote_global_memory = true;
  } else {
    core.activity.last_global_read = const_cast<const void*>(element);
    CountPoll(core);
  }
}

/// Whether a scalar access to these bytes of the core's UB may go ahead without a word to the runtime.
inline bool IsUncheckedInUb(const CoreState& core, uint64_t offset, uint64_t bytes) {
  return !core.tracks_order && offset + bytes <= core.dirty_ends[Index(Memory::kUb)];
}

/// Checks and announces a scalar access, which the caller then performs.
/// A cube core has no UB: the caller must not ask for it there.
BELAY_API void CheckScalarAccess(ScalarAccess::Kind kind, Address at, uint32_t bytes, bool bypasses_cache) noexcept;

/// The same, and returns the element.
template <typename T>
__attribute__((always_inline)) inline T& ScalarElement(ScalarAccess::Kind kind, Address at,
                                                       bool bypasses_cache = false) {
  CheckScalarAccess(kind, at, sizeof(T), bypasses_cache);
  return *at.As<T>();
}

}  // namespace belay::detail
