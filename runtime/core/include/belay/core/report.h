// How the API layers report what is wrong with a call. Messages leave out the call's name and place, which are added.
#pragma once

#include <cstdint>

#include "belay/core/core_state.h"
#include "belay/export.h"
#include "belay/isa/finding_kind.h"

namespace belay::detail {

/// Stops the launch: the device would fault or hang here. The core's stack is abandoned, not unwound.
[[noreturn]] BELAY_API void Fail(FindingKind kind, const char* format, ...) noexcept
    __attribute__((format(printf, 2, 3), cold));

/// Tells the observers of a mistake that the device runs through, such as a length rounded down. A plain run ignores
/// it.
BELAY_API void Remark(Severity severity, FindingKind kind, const char* format, ...) noexcept
    __attribute__((format(printf, 3, 4)));

/// Fails with bad-parameter unless low <= value <= high. `name` is the parameter as the vendor's documentation spells
/// it.
inline void CheckRange(const char* name, int64_t value, int64_t low, int64_t high) {
  if (value >= low && value <= high) return;
  Fail(FindingKind::kBadParameter, "%s is %ld, and must be from %ld to %ld", name, value, low, high);
}

}  // namespace belay::detail
