// The C API's names for registers, and the compiler's constants that its calls take.
#pragma once

#include "belay/c_api/detail/compiler_types.h"
#include "belay/language/vector_types.h"

#define BELAY_C_VECTOR_TYPE(name, T) typedef name vector_##T;
BELAY_VECTOR_TYPES(BELAY_C_VECTOR_TYPE)
/// A pointer to int4b_t goes with a register of int4x2_t.
BELAY_C_VECTOR_TYPE(vector_s4x2, int4b_t)
#undef BELAY_C_VECTOR_TYPE

typedef vector_align vector_load_unalign, vector_store_unalign;
typedef vector_address addr_reg, iter_reg;

// clang-format off
typedef enum {
  PAT_ALL, PAT_VL1, PAT_VL2, PAT_VL3, PAT_VL4, PAT_VL8, PAT_VL16, PAT_VL32, PAT_VL64, PAT_VL128,
  PAT_M3, PAT_M4, PAT_H, PAT_Q, PAT_ALLF = 15
} belay_mask_pattern;
// clang-format on

#define BELAY_C_ORDER(earlier, later) (BELAY_##earlier << 4 | BELAY_##later)
/// The kinds of access to UB that a barrier orders: those before the underscore, against those after it.
typedef enum {
  VV_ALL = BELAY_C_ORDER(VECTOR_ACCESSES, VECTOR_ACCESSES),
  VST_VLD = BELAY_C_ORDER(VECTOR_STORES, VECTOR_LOADS),
  VLD_VST = BELAY_C_ORDER(VECTOR_LOADS, VECTOR_STORES),
  VST_VST = BELAY_C_ORDER(VECTOR_STORES, VECTOR_STORES),
  VS_ALL = BELAY_C_ORDER(VECTOR_ACCESSES, SCALAR_ACCESSES),
  VST_LD = BELAY_C_ORDER(VECTOR_STORES, SCALAR_LOADS),
  VLD_ST = BELAY_C_ORDER(VECTOR_LOADS, SCALAR_STORES),
  VST_ST = BELAY_C_ORDER(VECTOR_STORES, SCALAR_STORES),
  SV_ALL = BELAY_C_ORDER(SCALAR_ACCESSES, VECTOR_ACCESSES),
  ST_VLD = BELAY_C_ORDER(SCALAR_STORES, VECTOR_LOADS),
  LD_VST = BELAY_C_ORDER(SCALAR_LOADS, VECTOR_STORES),
  ST_VST = BELAY_C_ORDER(SCALAR_STORES, VECTOR_STORES),
  SS_ALL = BELAY_C_ORDER(SCALAR_ACCESSES, SCALAR_ACCESSES),
  ST_LD = BELAY_C_ORDER(SCALAR_STORES, SCALAR_LOADS),
  LD_ST = BELAY_C_ORDER(SCALAR_LOADS, SCALAR_STORES),
  ST_ST = BELAY_C_ORDER(SCALAR_STORES, SCALAR_STORES),
} MEM_TYPE;
#undef BELAY_C_ORDER
