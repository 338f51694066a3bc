// Conversions between registers, named asc_SRC2DST[_ROUNDING][_sat][_v2|_v3|_v4].
//
// The last suffix is the part of each wide lane that the narrower type takes. _sat has an effect only while bit 60 of
// CTRL is clear. The mask selects among the elements of src.
#pragma once

#include "belay/c_api/dav3510/reg/detail/forms.h"

#define BELAY_C_CAST(name, D, S, rounding, flags, part)                                               \
  BELAY_C_REG(asc_##name, (BELAY_C_DST(D, dst), BELAY_C_SRC(S, src), BELAY_C_MASK),                   \
              const belay_reg_conversion how = {BELAY_##D, BELAY_##S, flags, BELAY_##rounding, part}; \
              belay_reg_convert(how, BELAY_C_AT(dst), &src, &mask))
#define BELAY_C_PARTS_1(name, ...) BELAY_C_CAST(name, __VA_ARGS__, 0)
#define BELAY_C_PARTS_2(name, ...) BELAY_C_PARTS_1(name, __VA_ARGS__) BELAY_C_CAST(name##_v2, __VA_ARGS__, 1)
#define BELAY_C_PARTS_4(name, ...) \
  BELAY_C_PARTS_2(name, __VA_ARGS__) BELAY_C_CAST(name##_v3, __VA_ARGS__, 2) BELAY_C_CAST(name##_v4, __VA_ARGS__, 3)

#define BELAY_C_REG_PLAIN(name, parts, ...) BELAY_C_PARTS_##parts(name, __VA_ARGS__, 0)
#define BELAY_C_OR_SAT(name, parts, ...) \
  BELAY_C_REG_PLAIN(name, parts, __VA_ARGS__) BELAY_C_PARTS_##parts(name##_sat, __VA_ARGS__, BELAY_REG_SATURATES)

#define BELAY_C_UNROUNDED(Forms, name, ...) Forms(name, __VA_ARGS__, RN)
#define BELAY_C_REG_ROUNDED(Forms, name, ...)                                                           \
  Forms(name##_rn, __VA_ARGS__, RN) Forms(name##_rd, __VA_ARGS__, RD) Forms(name##_ru, __VA_ARGS__, RU) \
      Forms(name##_rna, __VA_ARGS__, RNA) Forms(name##_rz, __VA_ARGS__, RZ)

// The forms, the name, the number of parts, and the types of dst and src.
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, int4x22int16, 4, int16_t, int4x2_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, int4x22half, 4, half, int4x2_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, int4x22bfloat16, 4, bfloat16_t, int4x2_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, int82int16, 2, int16_t, int8_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, int82int32, 4, int32_t, int8_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, int82half, 2, half, int8_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, uint82uint16, 2, uint16_t, uint8_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, uint82uint32, 4, uint32_t, uint8_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, uint82half, 2, half, uint8_t)
BELAY_C_UNROUNDED(BELAY_C_OR_SAT, int162uint8, 2, uint8_t, int16_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, int162int32, 2, int32_t, int16_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, int162uint32, 2, uint32_t, int16_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, int162float, 2, float, int16_t)
BELAY_C_REG_ROUNDED(BELAY_C_REG_PLAIN, int162half, 1, half, int16_t)
BELAY_C_UNROUNDED(BELAY_C_OR_SAT, uint162uint8, 2, uint8_t, uint16_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, uint162uint32, 2, uint32_t, uint16_t)
BELAY_C_UNROUNDED(BELAY_C_OR_SAT, int322uint8, 4, uint8_t, int32_t)
BELAY_C_UNROUNDED(BELAY_C_OR_SAT, int322int16, 2, int16_t, int32_t)
BELAY_C_UNROUNDED(BELAY_C_OR_SAT, int322uint16, 2, uint16_t, int32_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, int322int64, 2, int64_t, int32_t)
BELAY_C_REG_ROUNDED(BELAY_C_REG_PLAIN, int322float, 1, float, int32_t)
BELAY_C_UNROUNDED(BELAY_C_OR_SAT, uint322uint8, 4, uint8_t, uint32_t)
BELAY_C_UNROUNDED(BELAY_C_OR_SAT, uint322int16, 2, int16_t, uint32_t)
BELAY_C_UNROUNDED(BELAY_C_OR_SAT, uint322uint16, 2, uint16_t, uint32_t)
BELAY_C_UNROUNDED(BELAY_C_OR_SAT, int642int32, 2, int32_t, int64_t)
BELAY_C_REG_ROUNDED(BELAY_C_REG_PLAIN, int642float, 2, float, int64_t)

BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, e2m1x22bfloat16, 4, bfloat16_t, fp4x2_e2m1_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, e1m2x22bfloat16, 4, bfloat16_t, fp4x2_e1m2_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, e4m32float, 4, float, fp8_e4m3fn_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, e5m22float, 4, float, fp8_e5m2_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, hif82half, 2, half, hifloat8_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, hif82float, 4, float, hifloat8_t)

BELAY_C_REG_ROUNDED(BELAY_C_OR_SAT, half2int4x2, 4, int4x2_t, half)
BELAY_C_REG_ROUNDED(BELAY_C_OR_SAT, half2int8, 2, int8_t, half)
BELAY_C_REG_ROUNDED(BELAY_C_OR_SAT, half2uint8, 2, uint8_t, half)
BELAY_C_REG_ROUNDED(BELAY_C_OR_SAT, half2int16, 1, int16_t, half)
BELAY_C_REG_ROUNDED(BELAY_C_REG_PLAIN, half2int32, 2, int32_t, half)
BELAY_C_REG_ROUNDED(BELAY_C_REG_PLAIN, half2bfloat16, 1, bfloat16_t, half)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, half2float, 2, float, half)
BELAY_C_OR_SAT(half2hif8_rna, 2, hifloat8_t, half, RNA)
BELAY_C_OR_SAT(half2hif8_rh, 2, hifloat8_t, half, RH)

BELAY_C_REG_ROUNDED(BELAY_C_REG_PLAIN, bfloat162e2m1x2, 4, fp4x2_e2m1_t, bfloat16_t)
BELAY_C_REG_ROUNDED(BELAY_C_REG_PLAIN, bfloat162e1m2x2, 4, fp4x2_e1m2_t, bfloat16_t)
BELAY_C_REG_ROUNDED(BELAY_C_OR_SAT, bfloat162int32, 2, int32_t, bfloat16_t)
BELAY_C_REG_ROUNDED(BELAY_C_OR_SAT, bfloat162half, 1, half, bfloat16_t)
BELAY_C_UNROUNDED(BELAY_C_REG_PLAIN, bfloat162float, 2, float, bfloat16_t)

BELAY_C_REG_ROUNDED(BELAY_C_OR_SAT, float2int16, 2, int16_t, float)
BELAY_C_REG_ROUNDED(BELAY_C_OR_SAT, float2int32, 1, int32_t, float)
BELAY_C_REG_ROUNDED(BELAY_C_OR_SAT, float2int64, 2, int64_t, float)
BELAY_C_REG_ROUNDED(BELAY_C_OR_SAT, float2bfloat16, 2, bfloat16_t, float)
BELAY_C_REG_ROUNDED(BELAY_C_OR_SAT, float2half, 2, half, float)
BELAY_C_OR_SAT(float2half_ro, 2, half, float, RO)
BELAY_C_OR_SAT(float2e4m3_rn, 4, fp8_e4m3fn_t, float, RN)
BELAY_C_OR_SAT(float2e5m2_rn, 4, fp8_e5m2_t, float, RN)
BELAY_C_OR_SAT(float2hif8_rna, 4, hifloat8_t, float, RNA)
BELAY_C_OR_SAT(float2hif8_rh, 4, hifloat8_t, float, RH)
