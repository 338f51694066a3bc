// The global types that come with the SDK's headers. A source that has only the intrinsics may define its own int4b_t.
#pragma once

#include "belay/c_api/detail/intrinsic_types.h"

typedef float8_e4m3_t __fp8e4m3;      // NOLINT(bugprone-reserved-identifier)
typedef float4_e2m1x2_t __fp4e2m1x2;  // NOLINT(bugprone-reserved-identifier)

#ifdef __cplusplus
using int4b_t = belay::detail::Int4;
#else
/// Two of these share a byte, low nibble first.
typedef struct {
  uint8_t storage;
} int4b_t;
#endif
