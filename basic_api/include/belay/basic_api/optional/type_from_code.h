// The element type for a number of type_codes.h, for an operator's kernel whose tiling key carries such numbers.
#pragma once

#include "belay/chip/target_features.h"

#ifdef ASCENDC_TPL_KERNEL

#include "belay/basic_api/optional/type_codes.h"
#include "belay/basic_api/types.h"

template <int dataTypeId>
struct TypeFromId {
  using type = void;
};

#define BELAY_TYPE_FROM_ID(code, T) \
  template <>                       \
  struct TypeFromId<code> {         \
    using type = T;                 \
  }

BELAY_TYPE_FROM_ID(DT_FLOAT16, half);
BELAY_TYPE_FROM_ID(DT_BF16, bfloat16_t);
BELAY_TYPE_FROM_ID(DT_FLOAT, float);
BELAY_TYPE_FROM_ID(DT_DOUBLE, double);
BELAY_TYPE_FROM_ID(DT_BOOL, bool);
BELAY_TYPE_FROM_ID(DT_INT4, AscendC::int4b_t);
BELAY_TYPE_FROM_ID(DT_INT8, int8_t);
BELAY_TYPE_FROM_ID(DT_UINT8, uint8_t);
BELAY_TYPE_FROM_ID(DT_INT16, int16_t);
BELAY_TYPE_FROM_ID(DT_UINT16, uint16_t);
BELAY_TYPE_FROM_ID(DT_INT32, int32_t);
BELAY_TYPE_FROM_ID(DT_UINT32, uint32_t);
BELAY_TYPE_FROM_ID(DT_INT64, int64_t);
BELAY_TYPE_FROM_ID(DT_UINT64, uint64_t);

#if BELAY_HAS_SMALL_FLOATS
BELAY_TYPE_FROM_ID(DT_HIFLOAT8, hifloat8_t);
BELAY_TYPE_FROM_ID(DT_FLOAT8_E4M3FN, fp8_e4m3fn_t);
BELAY_TYPE_FROM_ID(DT_FLOAT8_E5M2, fp8_e5m2_t);
BELAY_TYPE_FROM_ID(DT_FLOAT8_E8M0, fp8_e8m0_t);
BELAY_TYPE_FROM_ID(DT_FLOAT4_E1M2, fp4x2_e1m2_t);
BELAY_TYPE_FROM_ID(DT_FLOAT4_E2M1, fp4x2_e2m1_t);
BELAY_TYPE_FROM_ID(DT_COMPLEX32, complex32);
BELAY_TYPE_FROM_ID(DT_COMPLEX64, complex64);
#endif

#undef BELAY_TYPE_FROM_ID

#endif
