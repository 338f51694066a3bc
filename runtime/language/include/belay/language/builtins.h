// The types, constants and variables that the vendor's compiler provides without any header.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "belay/core/block_index.h"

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
