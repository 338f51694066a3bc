// What the rules' plug-in adds to device code under --sanitizer, to find numbers and mask registers that are read
// before they are set.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "belay/core/unset.h"
#include "belay/export.h"

extern "C" BELAY_API void belay_hook_unset_scalar();

/// These are defined in their class, since clang then emits them for calls that the source does not hold.
struct BelayUnsetScalars {
  __attribute__((always_inline)) static void Mark(void* object, size_t bytes) {
    __builtin_memset(object, belay::detail::kUnsetByte, bytes);
  }

  __attribute__((always_inline)) static uint64_t ReadWatchedInteger(uint64_t value, uint64_t pattern) {
    if (__builtin_expect(value == pattern, 0)) belay_hook_unset_scalar();
    return value;
  }

  __attribute__((always_inline)) static float ReadWatchedFloat(float value, float pattern) {
    if (__builtin_expect(value == pattern, 0)) belay_hook_unset_scalar();
    return value;
  }
};
