#pragma once

#include "belay/language/print.h"

// The device's compiler drops these two, so a plain run does too. The checker tests them.
#define ASSERT(...)                                                                                                   \
  do {                                                                                                                \
    if (!__builtin_is_constant_evaluated() && belay::detail::IsObserved() && !(__VA_ARGS__)) {                        \
      belay::detail::Remark(belay::detail::Severity::kError, belay::detail::FindingKind::kAssertion, "`%s` is false", \
                            #__VA_ARGS__);                                                                            \
    }                                                                                                                 \
  } while (false)
#define ASCENDC_ASSERT(condition, ...) ASSERT(condition)
// What these do on failure exists only in the vendor's own CPU build.
#define ASCENDC_DEBUG_ASSERT(condition, ...) ASSERT(condition)
#define KERNEL_LOG(...)

namespace belay::detail {

inline bool IsObserved() { return current_core != nullptr && current_core->observed; }

}  // namespace belay::detail

/// Stops the launch.
[[noreturn]] inline void trap() { Fail(belay::detail::FindingKind::kAssertion, "the kernel stopped itself"); }

[[noreturn]] inline void __trap() { trap(); }

namespace AscendC {

[[noreturn]] inline void Trap() { trap(); }

/// Widens what the vendor's own bounds checks allow. Belay takes bounds from the allocations.
template <typename T>
void OOMCheckAddrRange(T* /*gmAddr*/, uint64_t /*gmSize*/) {}

}  // namespace AscendC
