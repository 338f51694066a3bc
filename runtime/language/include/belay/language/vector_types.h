// The register types and words that the vendor's compiler provides for dav-3510. Valid C11 and C++17.
#pragma once

#include "belay/core/vector_function.h"
#include "belay/language/element_types.h"

/// Applies X to the compiler's name of each register type, and to its element type.
#define BELAY_VECTOR_TYPES(X)      \
  X(vector_s8, int8_t)             \
  X(vector_u8, uint8_t)            \
  X(vector_s16, int16_t)           \
  X(vector_u16, uint16_t)          \
  X(vector_s32, int32_t)           \
  X(vector_u32, uint32_t)          \
  X(vector_s64, int64_t)           \
  X(vector_u64, uint64_t)          \
  X(vector_f16, half)              \
  X(vector_bf16, bfloat16_t)       \
  X(vector_f32, float)             \
  X(vector_f8e4m3, fp8_e4m3fn_t)   \
  X(vector_f8e5m2, fp8_e5m2_t)     \
  X(vector_f8e8m0, fp8_e8m0_t)     \
  X(vector_hif8, hifloat8_t)       \
  X(vector_f4e2m1x2, fp4x2_e2m1_t) \
  X(vector_f4e1m2x2, fp4x2_e1m2_t) \
  X(vector_s4x2, int4x2_t)

#ifdef __cplusplus
/// A cast to another register type keeps the bits.
#define BELAY_VECTOR_CAST                                  \
  template <typename Other, size_t = sizeof(Other::lanes)> \
  explicit operator Other() const {                        \
    return __builtin_bit_cast(Other, *this);               \
  }
#else
#define BELAY_VECTOR_CAST
#endif

// A register starts a cache line of the host, whose widest loads and stores would otherwise each touch two.
#define BELAY_VECTOR_TYPE(name, T)                   \
  typedef struct __attribute__((aligned(64))) name { \
    T lanes[BELAY_REG_BYTES / sizeof(T)];            \
    BELAY_VECTOR_CAST                                \
  } name;
BELAY_VECTOR_TYPES(BELAY_VECTOR_TYPE)
#undef BELAY_VECTOR_TYPE
#undef BELAY_VECTOR_CAST

typedef hifloat8_t hifloat8;
typedef belay_mask vector_bool;
typedef belay_reg_address vector_address;
typedef belay_reg_stream vector_align;

/// Makes the statement that follows a vector function.
#define __VEC_SCOPE__                                                                                         \
  for (bool belay_entered __attribute__((cleanup(belay_leave_vector_function))) = belay_begin_vector_scope(), \
                          belay_runs = belay_entered;                                                         \
       belay_runs; belay_runs = false)

#ifdef __cplusplus
#include "belay/core/issue.h"

__attribute__((always_inline)) inline bool belay_begin_vector_scope() {
  belay::detail::MarkReaches<belay::detail::Unit::kVector>();
  return belay_enter_vector_function();
}
#else
#include "belay/core/c_support.h"

__attribute__((always_inline)) static inline bool belay_begin_vector_scope(void) {
  BELAY_C_REACHES(Vector);
  return belay_enter_vector_function();
}
#endif
