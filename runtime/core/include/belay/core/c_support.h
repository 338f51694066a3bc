// What belay-cc rewrites the loops and on-chip arrays of a C source into.
#pragma once

#include <stddef.h>

#include "belay/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/// See belay::detail::PollInLoop and GiveWayInLoop.
BELAY_API void belay_poll(void);
BELAY_API void belay_give_way(void);

/// The core's storage for one declaration, which `site` identifies. It is reserved on first use, and lasts until the
/// core ends. On a core without that memory the result must not be dereferenced. A size of 0 asks for dynamic UB.
BELAY_API void* belay_on_chip_array(const void* site, int memory, size_t bytes, size_t alignment);

#ifdef __cplusplus
}
#endif

#ifndef __cplusplus
// The marks of MarkReaches.
__attribute__((weak, visibility("hidden"))) const char belay_kVectorMark __asm__("belay_reaches_vector") = 0;
__attribute__((weak, visibility("hidden"))) const char belay_kCubeMark __asm__("belay_reaches_cube") = 0;
#define BELAY_C_REACHES(Kind) __asm__ volatile("" : : "r"(&belay_k##Kind##Mark))
#endif
