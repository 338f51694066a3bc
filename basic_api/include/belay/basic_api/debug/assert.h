#pragma once

#include "belay/language/print.h"

/// The device's ASSERT is empty, so it needs no semicolon. By this name belay-cc knows where to add one.
inline constexpr bool belay_end_of_assert = false;

/// States a condition that only the checker tests. The device's compiler drops it, so a plain run does too.
#define ASSERT(...)                                                                                                   \
  do {                                                                                                                \
    if (!__builtin_is_constant_evaluated() && belay::detail::IsObserved() && !(__VA_ARGS__)) {                        \
      belay::detail::Remark(belay::detail::Severity::kError, belay::detail::FindingKind::kAssertion, "`%s` is false", \
                            #__VA_ARGS__);                                                                            \
    }                                                                                                                 \
  } while (belay_end_of_assert)
/// Is ASSERT. The further arguments are for the vendor's own CPU build, and are not used.
#define ASCENDC_ASSERT(condition, ...) ASSERT(condition)
/// Is ASSERT too.
#define ASCENDC_DEBUG_ASSERT(condition, ...) ASSERT(condition)
/// Does nothing, as on the device. It logs only in the vendor's own CPU build.
#define KERNEL_LOG(...)

namespace belay::detail {

inline bool IsObserved() { return current_core != nullptr && current_core->observed; }

}  // namespace belay::detail

/// Stops the launch.
[[noreturn]] inline void trap() { Fail(belay::detail::FindingKind::kAssertion, "the kernel stopped itself"); }

/// Stops the launch with an `assertion` finding.
[[noreturn]] inline void __trap() { trap(); }

namespace AscendC {

/// Stops the launch with an `assertion` finding.
[[noreturn]] inline void Trap() { trap(); }

/// Widens what the vendor's own bounds checks allow. Belay takes bounds from the allocations.
template <typename T>
void OOMCheckAddrRange(T* /*gmAddr*/, uint64_t /*gmSize*/) {}

}  // namespace AscendC
