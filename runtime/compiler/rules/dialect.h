// What the device language allows in one build.
#pragma once

#include <cstdint>

#include "belay/chip/architecture.h"

namespace belay::compiler::rules {

struct Dialect {
  /// An explicit cast may convert between an unsigned variable and a float.
  bool casts_unsigned_floats = false;
  /// The compiler accepts scalar arithmetic on half outside SIMT code.
  bool accepts_half_arithmetic = false;
  /// A pointer without an address space may point into any memory. Otherwise it points to the stack.
  bool has_generic_pointers = false;
  /// --enable-simt: all device code is run by threads.
  bool is_all_threads = false;
  uint64_t core_stack_bytes = 32 * 1024;
  uint64_t thread_stack_bytes = 1152;
};

constexpr Dialect DialectOf(detail::Arch arch) {
  switch (arch) {
    case detail::Arch::kDav2201:
      return {};
    case detail::Arch::kDav3510:
      return {.casts_unsigned_floats = true, .accepts_half_arithmetic = true, .has_generic_pointers = true};
  }
  __builtin_unreachable();
}

}  // namespace belay::compiler::rules
