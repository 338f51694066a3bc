// How an instruction stops a launch.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <utility>

#include "belay/isa/finding_kind.h"

namespace belay::detail {

/// Something on which the device would fault or hang. The machine catches it and adds the place and the call's name.
struct Fault {
  FindingKind kind;
  std::string message;
  /// The device does nothing for this instruction and goes on, so only the checker has anything to say.
  bool is_ignored_by_device = false;
};

template <typename... Args>
[[noreturn, gnu::cold, gnu::noinline]] void Raise(FindingKind kind, fmt::format_string<Args...> format,
                                                  Args&&... args) {
  throw Fault{kind, fmt::format(format, std::forward<Args>(args)...)};
}

/// Raises bad-parameter unless low <= value <= high. `name` is the parameter as the vendor's documentation spells it.
inline void RequireRange(const char* name, int64_t value, int64_t low, int64_t high) {
  if (value < low || value > high) {
    Raise(FindingKind::kBadParameter, "{} is {}, and must be from {} to {}", name, value, low, high);
  }
}

}  // namespace belay::detail
