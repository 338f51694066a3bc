// Comparisons, which give a bit for each lane, and the selection that those bits steer.
#pragma once

#include "belay/c_api/detail/vector_forms.h"

/// Without dst, one repeat goes to the compare register.
#define BELAY_C_COMPARISON_TO_REGISTER(name, T)                                  \
  BELAY_C_CALL_AND_SYNC(                                                         \
      Vector, asc_##name, (const T* src0, const T* src1, BELAY_C_THREE_STRIDES), \
      BELAY_C_BY_THREE_STRIDES((belay_##name##_register, BELAY_uint8_t, BELAY_##T, 0, src0, src1, 0)))

/// Every lane is compared, whatever the mask, and the bits of the repeats adjoin.
#define BELAY_C_COMPARISON_TO_MEMORY(name, T)                                                                    \
  BELAY_C_CALL_AND_SYNC(Vector, asc_##name, (uint8_t* dst, const T* src0, const T* src1, BELAY_C_THREE_STRIDES), \
                        BELAY_C_BY_THREE_STRIDES((belay_##name, BELAY_uint8_t, BELAY_##T, dst, src0, src1, 0)))  \
  BELAY_C_CALL_AND_SYNC(                                                                                         \
      Vector, asc_##name##_scalar, (uint8_t* dst, const T* src, BELAY_C_SCALAR(T) value, BELAY_C_TWO_STRIDES),   \
      BELAY_C_BY_TWO_STRIDES((belay_##name##_scalar, BELAY_uint8_t, BELAY_##T, dst, src, 0, (double)value)))

#define BELAY_C_COMPARISON(name) \
  BELAY_C_FLOATS(BELAY_C_COMPARISON_TO_REGISTER, name) BELAY_C_FLOATS(BELAY_C_COMPARISON_TO_MEMORY, name)

BELAY_C_COMPARISON(lt)
BELAY_C_COMPARISON(gt)
BELAY_C_COMPARISON(eq)
BELAY_C_COMPARISON(le)
BELAY_C_COMPARISON(ge)
BELAY_C_COMPARISON(ne)
BELAY_C_COMPARISON_TO_MEMORY(eq, int32_t)

/// src0 where the compare register has a 1, and src1 elsewhere. Every repeat uses the same bits.
BELAY_C_FLOATS(BELAY_C_BINARY, select)

BELAY_C_CALL(Vector, asc_get_cmp_mask, (void* dst), belay_move_compare_mask(dst, false))
BELAY_C_CALL(Vector, asc_set_cmp_mask, (const void* sel_mask), belay_move_compare_mask(sel_mask, true))
