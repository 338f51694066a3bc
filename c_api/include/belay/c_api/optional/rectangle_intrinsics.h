// The compiler's own spellings of the cube's loads on dav-3510, for C++. The units are those of asc_copy_l12l0a and
// asc_copy_l12l0a_mx.
#pragma once

#include "belay/c_api/dav3510/detail/library.h"
#include "belay/c_api/detail/intrinsic_support.h"

#define BELAY_RECTANGLE_INTRINSIC(name, to, type)                                                     \
  template <typename T>                                                                               \
  void name(T* dst, const T* src, uint16_t m_start, uint16_t k_start, uint8_t m_step, uint8_t k_step, \
            int16_t src_stride, uint16_t dst_stride, bool transposes) {                               \
    BELAY_C_REACHES(Cube);                                                                            \
    belay_load_rectangle(type, to, BELAY_AT(dst), BELAY_L1, BELAY_AT(src),                            \
                         {m_start, k_start, m_step, k_step, src_stride, dst_stride}, transposes, 0);  \
  }
#define BELAY_OPERAND_INTRINSICS(name, to)                                                                          \
  BELAY_RECTANGLE_INTRINSIC(name, to, BELAY_TYPE_OF(T))                                                             \
  BELAY_RECTANGLE_INTRINSIC(name##_s4, to, BELAY_int4b_t)                                                           \
  template <typename = void>                                                                                        \
  void name##_mx(uint64_t dst, const void* src, uint16_t x_start, uint16_t y_start, uint8_t x_step, uint8_t y_step, \
                 uint16_t src_stride, uint16_t dst_stride) {                                                        \
    BELAY_C_REACHES(Cube);                                                                                          \
    belay_load_scales(to, dst, BELAY_AT(src), {y_start, x_start, y_step, x_step, src_stride, dst_stride});          \
  }

/// These load a rectangle of fractals from L1 into L0A (ca) or L0B (cb). The `_s4` forms take 4-bit elements, and the
/// `_mx` forms load the scales.
///@{
BELAY_OPERAND_INTRINSICS(load_cbuf_to_ca, BELAY_L0A)
BELAY_OPERAND_INTRINSICS(load_cbuf_to_cb, BELAY_L0B)
///@}

#undef BELAY_RECTANGLE_INTRINSIC
#undef BELAY_OPERAND_INTRINSICS
