// The passing of time, for SIMT code.
#pragma once

#include <time.h>

#include "belay/language/core_intrinsics.h"

/// Does nothing.
inline void asc_nop() { __asm__ volatile(""); }

/// Cycles in a kernel. Host code gets the C library's clock, over which this overload is preferred.
inline clock_t clock() __attribute__((enable_if(true, ""))) {
  extern clock_t belay_host_clock() noexcept __asm__("clock");
  return belay::detail::current_core != nullptr ? belay::detail::SystemCycles() : belay_host_clock();
}
