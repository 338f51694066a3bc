// What lets one text declare the register calls for both C11 and C++17.
#pragma once

#include "belay/c_api/dav3510/reg/types.h"

#ifdef __cplusplus
#define BELAY_C_IN(T, name) const T& name
#else
#define BELAY_C_IN(T, name) T name
#endif

/// The address of a parameter that was declared with BELAY_C_OUT.
#define BELAY_C_AT(name) (&BELAY_C_STORE(name))

static inline belay_reg_form belay_form(int op, belay_type type, int flags, int option) {
  const belay_reg_form form = {(uint8_t)op, (uint8_t)type, (uint8_t)flags, (uint8_t)option};
  return form;
}

#define BELAY_C_SHIFTED(pointer, bytes) ((void*)((uintptr_t)(pointer) + (intptr_t)(bytes)))

/// The flag that --cce-ftz=false gives to the iterative operations.
#define BELAY_C_SUBNORMALS (BELAY_VECTORS_KEEP_SUBNORMALS ? BELAY_REG_SUBNORMALS : 0)
