// Every conversion, as X(name in the C API, name of the intrinsic, belay_vector_op, type of dst, type of src).
#pragma once

#define BELAY_C_ROUNDED(X, name, intrinsic, D, S)   \
  X(name##_rn, intrinsic##r, belay_cast_rn, D, S)   \
  X(name##_rd, intrinsic##f, belay_cast_rd, D, S)   \
  X(name##_ru, intrinsic##c, belay_cast_ru, D, S)   \
  X(name##_rna, intrinsic##a, belay_cast_rna, D, S) \
  X(name##_rz, intrinsic##z, belay_cast_rz, D, S)
#define BELAY_C_PLAIN(X, name, intrinsic, D, S) X(name, intrinsic, belay_cast, D, S)
#define BELAY_C_PLAIN_AND_ROUNDED(...) BELAY_C_PLAIN(__VA_ARGS__) BELAY_C_ROUNDED(__VA_ARGS__)

#define BELAY_C_CONVERSIONS(X)                                       \
  BELAY_C_PLAIN_AND_ROUNDED(X, float2half, f322f16, half, float)     \
  X(float2half_ro, f322f16o, belay_cast_ro, half, float)             \
  BELAY_C_ROUNDED(X, float2bfloat16, f322bf16, bfloat16_t, float)    \
  BELAY_C_ROUNDED(X, float2float, f322f32, float, float)             \
  BELAY_C_ROUNDED(X, float2int16, f322s16, int16_t, float)           \
  BELAY_C_ROUNDED(X, float2int32, f322s32, int32_t, float)           \
  BELAY_C_ROUNDED(X, float2int64, f322s64, int64_t, float)           \
  BELAY_C_PLAIN(X, half2float, f162f32, float, half)                 \
  BELAY_C_PLAIN_AND_ROUNDED(X, half2int4, f162s4, int4b_t, half)     \
  BELAY_C_PLAIN_AND_ROUNDED(X, half2int8, f162s8, int8_t, half)      \
  BELAY_C_PLAIN_AND_ROUNDED(X, half2uint8, f162u8, uint8_t, half)    \
  BELAY_C_ROUNDED(X, half2int16, f162s16, int16_t, half)             \
  BELAY_C_ROUNDED(X, half2int32, f162s32, int32_t, half)             \
  BELAY_C_PLAIN(X, bfloat162float, bf162f32, float, bfloat16_t)      \
  BELAY_C_ROUNDED(X, bfloat162int32, bf162s32, int32_t, bfloat16_t)  \
  BELAY_C_PLAIN(X, int42half, s42f16, half, int4b_t)                 \
  BELAY_C_PLAIN(X, int82half, s82f16, half, int8_t)                  \
  BELAY_C_PLAIN(X, uint82half, u82f16, half, uint8_t)                \
  BELAY_C_PLAIN_AND_ROUNDED(X, int162half, s162f16, half, int16_t)   \
  BELAY_C_PLAIN(X, int162float, s162f32, float, int16_t)             \
  BELAY_C_PLAIN_AND_ROUNDED(X, int322float, s322f32, float, int32_t) \
  BELAY_C_PLAIN(X, int322int16, s322s16, int16_t, int32_t)           \
  BELAY_C_PLAIN(X, int322int64, s322s64, int64_t, int32_t)           \
  BELAY_C_PLAIN(X, deq_int322half, deq, half, int32_t)               \
  BELAY_C_PLAIN(X, int642int32, s642s32, int32_t, int64_t)           \
  BELAY_C_ROUNDED(X, int642float, s642f32, float, int64_t)
