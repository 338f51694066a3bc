// Address spaces are erased, so belay-cc joins overloads that differ only by them, and chooses by the address.
#pragma once

#include "belay/core/issue.h"
#include "belay/core/report.h"

namespace belay::detail {

/// The first parameter that belay-cc gives each such overload but the first.
template <int kNumber>
struct OverloadTag {};

/// Whether a pointer that is either global or on chip is the latter. A small number is an offset on chip.
inline bool IsOnChip(const volatile void* pointer) {
  if (pointer == nullptr) {
    Fail(FindingKind::kUnsupported,
         "this function's overloads differ only in address space, and Belay cannot tell which a null pointer is for");
  }
  const uintptr_t region = reinterpret_cast<uintptr_t>(pointer) >> 32;
  bool is_on_chip = region == 0;
  for (const std::byte* memory : CurrentCore().memories)
    is_on_chip = is_on_chip || reinterpret_cast<uintptr_t>(memory) >> 32 == region;
  return is_on_chip;
}

}  // namespace belay::detail
