// The scalar unit's bit counts, where they differ from the host compiler's. Valid C and C++.
#pragma once

#include <stdint.h>

static inline int64_t belay_leading_zeros(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }
/// -1 if there is none.
static inline int64_t belay_lowest_one(uint64_t value) { return __builtin_ffsll((int64_t)value) - 1; }
/// How many bits after the sign repeat it, or -1 if all do.
static inline int64_t belay_sign_repeats(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}
