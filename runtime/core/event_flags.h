#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "belay/isa/sync.h"
#include "runtime/report/call_stack.h"

namespace belay::detail {

class Core;

/// The flags between the pipes of one core.
class EventFlags {
 public:
  static constexpr size_t kSlotCount = kPipeCount * kPipeCount * (kEventIdCount + kSpareEventIdCount);
  static size_t SlotOf(const Event& event) {
    return (event.number() * kPipeCount + Index(event.from)) * kPipeCount + Index(event.to);
  }

  void Reset() { raised_.fill(0); }
  bool IsRaised(const Event& event) const { return raised_[SlotOf(event)] != 0; }
  void Raise(const Event& event);
  void Lower(const Event& event) { --raised_[SlotOf(event)]; }

  /// Fails the core, at a wait for `event` that no set will end.
  [[noreturn]] static void FailUnset(Core& core, const Event& event, const CallStack& calls);

 private:
  std::array<uint8_t, kSlotCount> raised_{};
};

/// As HardEvent spells it, such as "MTE2_V".
std::string NameOf(const Event& event);

}  // namespace belay::detail
