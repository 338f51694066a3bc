// What lets one text declare the API for both C11 and C++17.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "belay/chip/target_features.h"
#include "belay/export.h"
#include "belay/language/barrier_scopes.h"
#include "belay/language/element_types.h"

#ifdef __cplusplus
#include "belay/core/issue.h"
#include "belay/isa/target.h"

#define BELAY_C_EXPORT extern "C" BELAY_API
#define BELAY_C_INLINE inline
#define BELAY_C_CONSTANT constexpr
#define BELAY_C_DEFAULT(value) = value
#define BELAY_C_OUT(T, name) T& name
#define BELAY_C_STORE(name) name
#define BELAY_C_SCALAR(T) T
#define BELAY_C_REACHES(Kind) belay::detail::MarkReaches<belay::detail::Unit::k##Kind>()
#else
#include "belay/core/c_support.h"

#define BELAY_C_EXPORT BELAY_API

#define BELAY_C_CONSTANT BELAY_C_INLINE
#define BELAY_C_INLINE static inline __attribute__((overloadable, unused))
#define BELAY_C_DEFAULT(value)
/// C has no references, so a result that C++ takes by reference goes through a pointer.
#define BELAY_C_OUT(T, name) T* name
#define BELAY_C_STORE(name) (*name)
/// C would let a scalar of another type outvote the pointers when it picks an overload. A double holds every scalar.
#define BELAY_C_SCALAR(T) double

#endif

/// The element types, under names that a macro can make from a type's own. The order is that of DataType.
typedef enum {
  BELAY_int4b_t,
  BELAY_int8_t,
  BELAY_uint8_t,
  BELAY_int16_t,
  BELAY_uint16_t,
  BELAY_int32_t,
  BELAY_uint32_t,
  BELAY_int64_t,
  BELAY_uint64_t,
  BELAY_half,
  BELAY_bfloat16_t,
  BELAY_float,
  BELAY_double,
  BELAY_bool,
  BELAY_fp8_e4m3fn_t,
  BELAY_fp8_e5m2_t,
  BELAY_fp8_e8m0_t,
  BELAY_hifloat8_t,
  BELAY_fp4x2_e2m1_t,
  BELAY_fp4x2_e1m2_t,
  BELAY_int4x2_t,
} belay_type;

BELAY_C_EXPORT void belay_barrier(pipe_t pipe);
BELAY_C_EXPORT void belay_data_barrier(enum mem_dsb_t scope);

#define BELAY_C_REFUSE(name, reason) \
  void name(int, ...) __attribute__((unavailable("Belay does not support " #name ": " reason)));
