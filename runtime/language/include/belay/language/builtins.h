// The types, constants and variables that the vendor's compiler provides without any header.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "belay/export.h"

typedef _Float16 half;
typedef __bf16 bfloat16_t;

typedef enum {
  PIPE_S = 0,
  PIPE_V = 1,
  PIPE_M = 2,
  PIPE_MTE1 = 3,
  PIPE_MTE2 = 4,
  PIPE_MTE3 = 5,
  PIPE_ALL = 6,
  PIPE_FIX = 10,
} pipe_t;

#ifdef __cplusplus
// A fixed underlying type makes any integer a valid value, so that a wrong ID is reported and not undefined.
enum event_t : int {
#else
typedef int event_t;
enum {
#endif
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7,
};

// Variables and never macros, since programs reuse these names. In a mixed kernel the cores of a block share block_idx.
BELAY_EXPORT extern __thread int64_t block_idx __asm__("belay_block_idx") __attribute__((tls_model("initial-exec")));
BELAY_EXPORT extern __thread int64_t block_num __asm__("belay_block_num") __attribute__((tls_model("initial-exec")));

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
/// Tells the host's queries about the chip which one the program is for.
BELAY_EXPORT __attribute__((weak)) char belay_has_dav3510_code = 1;  // NOLINT(misc-definitions-in-headers): it is weak
#endif
