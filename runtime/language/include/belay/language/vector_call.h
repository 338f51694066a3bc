// Calls a vector function.
#pragma once

#include "belay/core/stride_loop.h"
#include "belay/core/threads.h"
#include "belay/language/thread_types.h"
#include "belay/language/vector_types.h"

/// Calls a `__simd_vf__` function, which computes on registers.
template <auto funcPtr, typename... Args, typename = std::enable_if_t<std::is_invocable_v<decltype(funcPtr), Args&...>>>
void asc_vf_call(Args&&... args) {
  __VEC_SCOPE__ { funcPtr(args...); }
}

/// On a block of threads.
template <auto funcPtr, typename... Args>
auto asc_vf_call(dim3 threadNums, Args&&... args) -> decltype(funcPtr(args...)) {
  belay::detail::CallThreads<funcPtr>(threadNums, args...);
}
