// The global types that come with the SDK's headers. A source that has only the intrinsics may define its own int4b_t.
#pragma once

#include "belay/c_api/detail/intrinsic_types.h"

#ifdef __cplusplus
using int4b_t = belay::detail::Int4;
#else
/// Two of these share a byte, low nibble first.
typedef struct {
  uint8_t storage;
} int4b_t;
#endif
