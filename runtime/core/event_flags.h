#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "belay/isa/sync.h"
#include "runtime/report/call_stack.h"

namespace belay::detail {

class Core;

/// The flags between the pipes of one core. Instructions run in program order, so flags are kept only to find a wait
/// that nothing will end. A wait holds back just its own pipe, so its set may still follow it in the program.
class EventFlags {
 public:
  static constexpr size_t kSlotCount = kPipeCount * kPipeCount * kEventIdCount;
  static size_t SlotOf(const Event& event) {
    return (Index(event.from) * kPipeCount + Index(event.to)) * kEventIdCount + event.id;
  }

  void Reset();
  void Set(const Event& event);
  void Wait(Core& core, const Event& event);
  /// Fails the core if a pipe is still held back. For when the scalar unit waits for every pipe.
  void RequireNoWaiters(Core& core) const;

 private:
  struct Waiter {
    Event event;
    CallStack calls;
  };

  [[noreturn]] static void FailAt(Core& core, const Waiter& waiter);

  std::array<uint8_t, kSlotCount> raised_{};
  std::vector<Waiter> waiters_;
};

/// As HardEvent spells it, such as "MTE2_V".
std::string NameOf(const Event& event);

}  // namespace belay::detail
