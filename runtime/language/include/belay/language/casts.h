// What belay-cc puts around the operand of a cast to a `__ubuf__` pointer.
#pragma once

#include <type_traits>

#include "belay/core/issue.h"
#include "belay/core/on_chip_array.h"

namespace belay::detail {

/// On the device, a number that is cast to a `__ubuf__` pointer is an offset in UB, and the kernel may dereference it.
/// This gives that offset's address, whose low 32 bits are the offset again. A pointer or an address stays as it is,
/// and so does an offset on a cube core, where it can only name the UB of another core.
template <typename T>
__attribute__((always_inline)) constexpr auto UbOperand(T operand) {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    const auto number = static_cast<uintptr_t>(operand);
    if (number > UINT32_MAX || current_core == nullptr || !RunsHere(Unit::kVector)) return number;
    ExposeToRawPointers(Memory::kUb);
    return reinterpret_cast<uintptr_t>(OnChipAddress(Memory::kUb, static_cast<uint32_t>(number)).host);
  } else {
    return operand;
  }
}

}  // namespace belay::detail
