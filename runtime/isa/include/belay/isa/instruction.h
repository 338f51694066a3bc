// What every instruction descriptor is made from.
//
// A descriptor `D` is plain data that holds everything its result depends on, register values included. It comes with:
//   static constexpr Unit kUnit             or an overload of UnitOf, if the operands decide
//   void Describe(const D&, Footprint&)     in isa/: checks the parameters, then lists the pipe and the bytes touched
//   void Execute(const D&)                  in execute/: runs only once the machine has admitted that footprint
// Both may throw Fault.
#pragma once

#include <cstddef>
#include <cstdint>

#include "belay/chip/architecture.h"
#include "belay/export.h"

namespace belay::detail {

class Footprint;

/// The cores on which an instruction has an effect. On any other it does nothing, as on the device.
enum class Unit : uint8_t { kVector, kCube, kAny };

constexpr Unit UnitOf(CoreKind kind) { return kind == CoreKind::kVector ? Unit::kVector : Unit::kCube; }

template <typename Instruction>
constexpr Unit UnitOf(const Instruction& /*instruction*/) {
  return Instruction::kUnit;
}

/// Where an operand starts.
struct Address {
  std::byte* host = nullptr;
  /// For on-chip operands, the offset at which the buffer that it came from ends; 0 if unknown.
  uint32_t buffer_end = 0;
  Memory memory = Memory::kGlobal;
  /// Whether a tensor named it. The compiler's auto-sync does not see raw pointers.
  bool from_tensor = false;
  /// A hint that transfers should leave no copy in L2. It changes only their time.
  bool bypasses_l2 = false;
  /// Padding would be copied in pieces, and the host stalls when it reads those back as one word.
  uint8_t filler = 0;

  Address operator+(int64_t bytes) const {
    Address moved = *this;
    moved.host += bytes;
    return moved;
  }

  template <typename T>
  T* As() const {
    return reinterpret_cast<T*>(host);
  }
};

/// A scalar operand of any element type, as the bits of that type.
struct Scalar {
  template <typename T>
  static Scalar Of(const T& value) {
    static_assert(sizeof(T) <= sizeof(uint64_t));
    Scalar scalar;
    __builtin_memcpy(&scalar.bits, &value, sizeof(T));
    return scalar;
  }

  template <typename T>
  T As() const {
    T value;
    __builtin_memcpy(&value, &bits, sizeof(T));
    return value;
  }

  uint64_t bits = 0;
};

}  // namespace belay::detail
