// What lets one text declare the register calls for both C11 and C++17.
#pragma once

#include "belay/c_api/dav3510/reg/types.h"

#ifdef __cplusplus
#define BELAY_C_IN(T, name) const T& name
#else
#define BELAY_C_IN(T, name) T name
#endif

#ifndef __cplusplus
// In C, `bool` has become `_Bool` by the time that a macro pastes it.
#define vector__Bool vector_bool
#define BELAY__Bool BELAY_bool
#endif

// A register operand, and its address.
#define BELAY_C_DST(T, name) BELAY_C_OUT(vector_##T, name)
#define BELAY_C_SRC(T, name) BELAY_C_IN(vector_##T, name)
#define BELAY_C_MASK BELAY_C_IN(vector_bool, mask)
#define BELAY_C_AT(name) (&BELAY_C_STORE(name))

/// Defines a call that only a vector function can make.
#define BELAY_C_REG(name, parameters, ...) \
  BELAY_C_INLINE void name parameters { __VA_ARGS__; }

static inline belay_reg_form belay_form(int op, belay_type type, int flags, int option) {
  const belay_reg_form form = {(uint8_t)op, (uint8_t)type, (uint8_t)flags, (uint8_t)option};
  return form;
}

#define BELAY_C_COMPUTE(op, T, flags, option, dst, a, b, mask) \
  belay_reg_compute(belay_form(op, BELAY_##T, flags, option), BELAY_C_AT(dst), a, b, mask)

#define BELAY_C_SHIFTED(pointer, bytes) ((void*)((uintptr_t)(pointer) + (intptr_t)(bytes)))
#define BELAY_C_ADVANCE(T, pointer, bytes) BELAY_C_STORE(pointer) = (T*)BELAY_C_SHIFTED(BELAY_C_STORE(pointer), bytes)

// More lists of types, like those of detail/language.h.
#define BELAY_C_ALL_FLOATS(X, ...) BELAY_C_FLOATS(X, __VA_ARGS__) X(__VA_ARGS__, bfloat16_t)
#define BELAY_C_ALL_INTEGERS(X, ...) BELAY_C_8_BITS(X, __VA_ARGS__) BELAY_C_INTEGERS(X, __VA_ARGS__)
#define BELAY_C_SIGNED(X, ...) X(__VA_ARGS__, int8_t) BELAY_C_ARITHMETIC(X, __VA_ARGS__)
#define BELAY_C_REDUCIBLE(X, ...) BELAY_C_INTEGERS(X, __VA_ARGS__) BELAY_C_FLOATS(X, __VA_ARGS__)
#define BELAY_C_FP8(X, ...) \
  X(__VA_ARGS__, fp8_e4m3fn_t) X(__VA_ARGS__, fp8_e5m2_t) X(__VA_ARGS__, fp8_e8m0_t) X(__VA_ARGS__, hifloat8_t)
#define BELAY_C_PATTERNS(X, ...) BELAY_C_ELEMENTS(X, __VA_ARGS__) BELAY_C_FP8(X, __VA_ARGS__)
// By the width of an element in UB.
#define BELAY_C_B8(X, ...)       \
  BELAY_C_8_BITS(X, __VA_ARGS__) \
  BELAY_C_FP8(X, __VA_ARGS__) X(__VA_ARGS__, fp4x2_e2m1_t) X(__VA_ARGS__, fp4x2_e1m2_t) X(__VA_ARGS__, int4b_t)
#define BELAY_C_B16(X, ...) BELAY_C_16_BITS(X, __VA_ARGS__) X(__VA_ARGS__, half) X(__VA_ARGS__, bfloat16_t)
#define BELAY_C_B32(X, ...) BELAY_C_32_BITS(X, __VA_ARGS__) X(__VA_ARGS__, float)
#define BELAY_C_B64(X, ...) X(__VA_ARGS__, int64_t) X(__VA_ARGS__, uint64_t)
#define BELAY_C_UP_TO_B16(X, ...) BELAY_C_B8(X, __VA_ARGS__) BELAY_C_B16(X, __VA_ARGS__)
#define BELAY_C_UP_TO_B32(X, ...) BELAY_C_UP_TO_B16(X, __VA_ARGS__) BELAY_C_B32(X, __VA_ARGS__)
#define BELAY_C_UP_TO_B64(X, ...) BELAY_C_UP_TO_B32(X, __VA_ARGS__) BELAY_C_B64(X, __VA_ARGS__)
