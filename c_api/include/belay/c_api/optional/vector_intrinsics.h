// The compiler's own spellings of the vector instructions and their registers, for C++.
//
// Each works on `repeat` repeats of 256 bytes, in the lanes that the mask register selects. Strides count 32-byte
// blocks. Auto-sync orders none of them.
#pragma once

#include "belay/c_api/detail/intrinsic_support.h"

#define BELAY_VECTOR_INTRINSIC(name, parameters, ...) \
  template <typename D = void, typename S = D>        \
  void name parameters {                              \
    BELAY_C_REACHES(Vector);                          \
    __VA_ARGS__;                                      \
  }
#define BELAY_OPERANDS(op, src0, src1, scalar) \
  (op, BELAY_TYPE_OF(D), BELAY_TYPE_OF(S), BELAY_AT(dst), src0, src1, scalar)

// The packed forms have the strides from bit 0 up, in the order of the other form, and the repeats in the top byte.
#define BELAY_PACKED_THREE_STRIDES                                                                              \
  BELAY_FIELD(config, 56, 8), BELAY_FIELD(config, 0, 8), BELAY_FIELD(config, 8, 8), BELAY_FIELD(config, 16, 8), \
      BELAY_FIELD(config, 24, 8), BELAY_FIELD(config, 32, 8), BELAY_FIELD(config, 40, 8)
#define BELAY_PACKED_TWO_STRIDES                                                                                   \
  BELAY_FIELD(config, 56, 8), BELAY_FIELD(config, 0, 16), BELAY_FIELD(config, 16, 16), BELAY_FIELD(config, 32, 8), \
      BELAY_FIELD(config, 40, 8)
#define BELAY_REQUIRE_NO_MODES belay_require_zero("the field of config from bit 48 to 55", BELAY_FIELD(config, 48, 8))

#define BELAY_BINARY_INTRINSIC(name, op)                                                                         \
  BELAY_VECTOR_INTRINSIC(name, (D * dst, const S* src0, const S* src1, BELAY_C_THREE_STRIDES),                   \
                         BELAY_C_BY_THREE_STRIDES(BELAY_OPERANDS(op, BELAY_AT(src0), BELAY_AT(src1), 0)))        \
  BELAY_VECTOR_INTRINSIC(name, (D * dst, const S* src0, const S* src1, uint64_t config), BELAY_REQUIRE_NO_MODES; \
                         name(dst, src0, src1, BELAY_PACKED_THREE_STRIDES))
#define BELAY_UNARY_INTRINSIC(name, op)                                                          \
  BELAY_VECTOR_INTRINSIC(name, (D * dst, const S* src, BELAY_C_TWO_STRIDES),                     \
                         BELAY_C_BY_TWO_STRIDES(BELAY_OPERANDS(op, BELAY_AT(src), nullptr, 0)))  \
  BELAY_VECTOR_INTRINSIC(name, (D * dst, const S* src, uint64_t config), BELAY_REQUIRE_NO_MODES; \
                         name(dst, src, BELAY_PACKED_TWO_STRIDES))
#define BELAY_SCALAR_INTRINSIC(name, op)                                                                              \
  BELAY_VECTOR_INTRINSIC(                                                                                             \
      name, (D * dst, const S* src, BELAY_LIKE(S) value, BELAY_C_TWO_STRIDES),                                        \
      BELAY_C_BY_TWO_STRIDES(BELAY_OPERANDS(op, BELAY_AT(src), nullptr, static_cast<double>(value))))                 \
  BELAY_VECTOR_INTRINSIC(name, (D * dst, const S* src, BELAY_LIKE(S) value, uint64_t config), BELAY_REQUIRE_NO_MODES; \
                         name(dst, src, value, BELAY_PACKED_TWO_STRIDES))
/// No page says what the last parameter of these does, and the vendor's own calls give it false.
#define BELAY_NARROWING_INTRINSIC(name, op)                                                            \
  BELAY_BINARY_INTRINSIC(name, op)                                                                     \
  BELAY_VECTOR_INTRINSIC(name, (D * dst, const S* src0, const S* src1, BELAY_C_THREE_STRIDES, bool h), \
                         belay_require_zero("the last parameter", h);                                  \
                         BELAY_C_BY_THREE_STRIDES(BELAY_OPERANDS(op, BELAY_AT(src0), BELAY_AT(src1), 0)))
/// `op` may read the parameter that follows the strides.
#define BELAY_REDUCE_INTRINSIC(name, op, ...)                                                              \
  BELAY_VECTOR_INTRINSIC(name, (BELAY_LIKE(D) * dst, const D* src, BELAY_C_REDUCE_STRIDES, ##__VA_ARGS__), \
                         BELAY_C_BY_REDUCE_STRIDES(BELAY_OPERANDS(op, BELAY_AT(src), nullptr, 0)))
#define BELAY_COMPARE_INTRINSICS(relation)                                                      \
  BELAY_BINARY_INTRINSIC(vcmpv_##relation, belay_##relation)                                    \
  BELAY_SCALAR_INTRINSIC(vcmpvs_##relation, belay_##relation##_scalar)                          \
  BELAY_VECTOR_INTRINSIC(                                                                       \
      vcmp_##relation, (const S* src0, const S* src1, BELAY_C_THREE_STRIDES), D* dst = nullptr; \
      BELAY_C_BY_THREE_STRIDES(BELAY_OPERANDS(belay_##relation##_register, BELAY_AT(src0), BELAY_AT(src1), 0)))

/// These compute src0 + src1, src0 - src1, src0 * src1, src0 / src1, the maximum, the minimum, src0 & src1 and src0 |
/// src1.
///@{
BELAY_BINARY_INTRINSIC(vadd, belay_add)
BELAY_BINARY_INTRINSIC(vsub, belay_sub)
BELAY_BINARY_INTRINSIC(vmul, belay_mul)
BELAY_BINARY_INTRINSIC(vdiv, belay_div)
BELAY_BINARY_INTRINSIC(vmax, belay_max)
BELAY_BINARY_INTRINSIC(vmin, belay_min)
BELAY_BINARY_INTRINSIC(vand, belay_and)
BELAY_BINARY_INTRINSIC(vor, belay_or)
///@}
/// These compute max(src0 + src1, 0) and max(src0 - src1, 0).
///@{
BELAY_BINARY_INTRINSIC(vaddrelu, belay_add_relu)
BELAY_BINARY_INTRINSIC(vsubrelu, belay_sub_relu)
///@}
/// Computes dst += src0 * src1.
BELAY_BINARY_INTRINSIC(vmla, belay_fma)
/// These compute dst = dst * src0 + src1. The second then applies ReLU.
///@{
BELAY_BINARY_INTRINSIC(vmadd, belay_mul_add)
BELAY_BINARY_INTRINSIC(vmaddrelu, belay_mul_add_relu)
///@}
/// These add or subtract, apply ReLU, and convert between the two types that the suffix names, such as f32 to f16.
///@{
BELAY_NARROWING_INTRINSIC(vaddreluconv_f322f16, belay_add_relu)
BELAY_NARROWING_INTRINSIC(vaddreluconv_f162s8, belay_add_relu)
BELAY_NARROWING_INTRINSIC(vaddreluconv_s162s8, belay_add_relu)
BELAY_NARROWING_INTRINSIC(vsubreluconv_f322f16, belay_sub_relu)
BELAY_NARROWING_INTRINSIC(vsubreluconv_f162s8, belay_sub_relu)
BELAY_NARROWING_INTRINSIC(vsubreluconv_s162s8, belay_sub_relu)
///@}
/// These multiply halves, and convert the product to int8_t or uint8_t.
///@{
BELAY_NARROWING_INTRINSIC(vmulconv_f162s8, belay_mul)
BELAY_NARROWING_INTRINSIC(vmulconv_f162u8, belay_mul)
///@}
/// These compute src + value, src * value, and the maximum and the minimum of the two.
///@{
BELAY_SCALAR_INTRINSIC(vadds, belay_add_scalar)
BELAY_SCALAR_INTRINSIC(vmuls, belay_mul_scalar)
BELAY_SCALAR_INTRINSIC(vmaxs, belay_max_scalar)
BELAY_SCALAR_INTRINSIC(vmins, belay_min_scalar)
///@}
/// Copies src, and multiplies its negative elements by `value`.
BELAY_SCALAR_INTRINSIC(vlrelu, belay_leakyrelu)
/// Computes dst += src * value.
BELAY_SCALAR_INTRINSIC(vaxpy, belay_axpy)
/// Shifts each element left by `value` bits.
BELAY_SCALAR_INTRINSIC(vshl, belay_shiftleft)
/// These compute |src|, max(src, 0), ~src, the exponential, the natural logarithm, the square root, its reciprocal, 1 /
/// src, and a copy.
///@{
BELAY_UNARY_INTRINSIC(vabs, belay_abs)
BELAY_UNARY_INTRINSIC(vrelu, belay_relu)
BELAY_UNARY_INTRINSIC(vnot, belay_not)
BELAY_UNARY_INTRINSIC(vexp, belay_exp)
BELAY_UNARY_INTRINSIC(vln, belay_log)
BELAY_UNARY_INTRINSIC(vsqrt, belay_sqrt)
BELAY_UNARY_INTRINSIC(vrsqrt, belay_rsqrt)
BELAY_UNARY_INTRINSIC(vrec, belay_rcp)
BELAY_UNARY_INTRINSIC(vcopy, belay_copy)
///@}
/// These scale int16_t elements, and convert them to bytes in the high (h) or low (l) half of each block. The `vdeq`
/// forms have a scale for each lane.
///@{
BELAY_UNARY_INTRINSIC(vconv_deqs162b8h, belay_deq_h)
BELAY_UNARY_INTRINSIC(vconv_deqs162b8l, belay_deq_l)
BELAY_UNARY_INTRINSIC(vconv_vdeqs162b8h, belay_vdeq_h)
BELAY_UNARY_INTRINSIC(vconv_vdeqs162b8l, belay_vdeq_l)
///@}
/// These compare by the relation in their name, and give a bit for each element. vcmpv stores the bits in UB, vcmpvs
/// does so for a scalar operand, and vcmp leaves them in the compare register.
///@{
BELAY_COMPARE_INTRINSICS(lt)
BELAY_COMPARE_INTRINSICS(gt)
BELAY_COMPARE_INTRINSICS(eq)
BELAY_COMPARE_INTRINSICS(le)
BELAY_COMPARE_INTRINSICS(ge)
BELAY_COMPARE_INTRINSICS(ne)
///@}
/// Adds each pair of neighbouring lanes.
BELAY_REDUCE_INTRINSIC(vcpadd, belay_pair_sum)
/// These store the sum, the maximum or the minimum of each 32-byte block.
///@{
BELAY_REDUCE_INTRINSIC(vcgadd, belay_block_sum)
BELAY_REDUCE_INTRINSIC(vcgmax, belay_block_max)
BELAY_REDUCE_INTRINSIC(vcgmin, belay_block_min)
///@}
/// Stores the sum of each repeat or, with `to_register`, leaves the total for get_acc_val.
BELAY_REDUCE_INTRINSIC(vcadd, to_register ? belay_total_sum : belay_repeat_sum, bool to_register = false)
/// These store the maximum or the minimum of each repeat, with its index as `order` says.
///@{
BELAY_REDUCE_INTRINSIC(vcmax, static_cast<belay_vector_op>(belay_max_value_index + int{order}),
                       Order_t order = VALUE_INDEX)
BELAY_REDUCE_INTRINSIC(vcmin, static_cast<belay_vector_op>(belay_min_value_index + int{order}),
                       Order_t order = VALUE_INDEX)
///@}

/// Shifts each element right by `distance` bits and, with `rounds`, rounds the result.
BELAY_VECTOR_INTRINSIC(vshr, (D * dst, const S* src, int32_t distance, BELAY_C_TWO_STRIDES, bool rounds),
                       BELAY_C_BY_TWO_STRIDES(BELAY_OPERANDS(rounds ? belay_shiftright_round : belay_shiftright,
                                                             BELAY_AT(src), nullptr, static_cast<double>(distance))))

/// Stores a value in the active lanes. There is no source, so its strides have no effect.
BELAY_VECTOR_INTRINSIC(vector_dup, (D * dst, BELAY_LIKE(D) value, BELAY_C_TWO_STRIDES),
                       BELAY_C_BY_TWO_STRIDES(BELAY_OPERANDS(belay_duplicate, nullptr, nullptr,
                                                             static_cast<double>(value))))

/// Takes each element from src0 or from src1, by a bit. In mode 0 the compare register holds the bits. In mode 1 src1
/// holds them, and the register a scalar. In mode 2 the register holds their address.
BELAY_VECTOR_INTRINSIC(vsel, (D * dst, const S* src0, const void* src1, BELAY_C_THREE_STRIDES, BELAY_MODE mode = 0),
                       BELAY_C_BY_THREE_STRIDES(BELAY_OPERANDS(mode == 0   ? belay_select
                                                               : mode == 1 ? belay_select_scalar
                                                                           : belay_select_advancing,
                                                               BELAY_AT(src0), BELAY_AT(src1), 0)))

/// Gathers elements from the byte offsets in `offsets`, which count from the offset `base` in UB.
BELAY_VECTOR_INTRINSIC(vgather,
                       (D * dst, const uint32_t* offsets, uint32_t base, uint16_t dst_repeat_stride, uint8_t repeat),
                       BELAY_C_REPEATED(BELAY_OPERANDS(belay_gather,
                                                       reinterpret_cast<void*>(belay_on_chip_address(base)),
                                                       BELAY_AT(offsets), 0),
                                        repeat, 1, 0, 0, dst_repeat_stride, 0, 0))
/// Gathers 32-byte blocks from the byte offsets in `offsets`, which count from the offset `base` in UB.
BELAY_VECTOR_INTRINSIC(vgatherb,
                       (D * dst, const uint32_t* offsets, uint32_t base, uint16_t dst_repeat_stride,
                        uint8_t dst_block_stride, uint8_t repeat),
                       belay_gather_blocks(BELAY_AT(dst), reinterpret_cast<void*>(belay_on_chip_address(base)),
                                           static_cast<uint32_t*>(BELAY_AT(offsets)), dst_repeat_stride,
                                           dst_block_stride, repeat))
/// Fills a 32-byte block with each of eight elements, in each repeat.
BELAY_VECTOR_INTRINSIC(vbrcb,
                       (D * dst, const S* src, uint16_t dst_block_stride, uint16_t dst_repeat_stride, uint8_t repeat),
                       belay_broadcast_blocks(BELAY_TYPE_OF(D), BELAY_AT(dst), BELAY_AT(src), dst_block_stride,
                                              dst_repeat_stride, repeat))
/// Packs the elements of src0 that a pattern or the bits in src1 select. get_rsvd_cnt gives their number.
BELAY_VECTOR_INTRINSIC(vreducev2,
                       (D * dst, const S* src0, const void* src1, uint16_t repeat, uint8_t src0_block_stride,
                        BELAY_MODE pattern, uint16_t src0_repeat_stride, uint8_t src1_repeat_stride),
                       belay_compress(BELAY_TYPE_OF(D), BELAY_AT(dst), BELAY_AT(src0), BELAY_AT(src1), repeat,
                                      src0_block_stride, pattern, src0_repeat_stride, src1_repeat_stride, true))
/// Transposes a 16 by 16 matrix of 16-bit elements.
BELAY_VECTOR_INTRINSIC(vtranspose, (D * dst, const S* src),
                       static_assert(sizeof(D) == 2, "vtranspose takes 16-bit elements");
                       belay_transpose(BELAY_AT(dst), BELAY_AT(src)))
/// Makes records of scores and indices, and sorts each group of 32 in descending order.
BELAY_VECTOR_INTRINSIC(vbitsort, (D * dst, const S* scores, const uint32_t* indices, uint8_t repeat),
                       belay_sort_groups(BELAY_TYPE_OF(D), BELAY_AT(dst), BELAY_AT(scores),
                                         static_cast<uint32_t*>(BELAY_AT(indices)), repeat))
/// Merges up to four sorted lists of records. `lengths` packs the records of each list in 16 bits. `config` has the
/// repeats in its low byte, a bit for each list that takes part from bit 8, and in bit 12 whether to stop when one is
/// exhausted.
BELAY_VECTOR_INTRINSIC(vmrgsort4, (D * dst, S* const* lists, uint64_t lengths, uint64_t config),
                       const void* located[4] = {};
                       for (int i = 0; i < 4; ++i) located[i] = BELAY_FIELD(config, 8 + i, 1) != 0 ? BELAY_AT(lists[i])
                                                                                                   : nullptr;
                       belay_merge_lists(BELAY_TYPE_OF(D), BELAY_AT(dst), located, BELAY_FIELD(config, 0, 8), lengths,
                                         BELAY_FIELD(config, 12, 1) != 0, BELAY_FIELD(config, 8, 4)))

/// Loads an address register with the addresses of eight blocks in UB.
BELAY_VECTOR_INTRINSIC(set_va_reg_sb, (ub_addr8_t which, const uint64_t* addresses), const void* located[8];
                       for (int i = 0; i < 8; ++i) located[i] = BELAY_AT(reinterpret_cast<void*>(addresses[i]));
                       belay_set_block_addresses(which, located))
#define BELAY_BLOCK_LISTS ub_addr8_t dst, ub_addr8_t src, uint8_t repeat, uint16_t dst_stride, uint16_t src_stride
/// These transpose between two lists of 16 blocks, whose addresses set_va_reg_sb has loaded. The suffix gives the bits
/// of an element.
///@{
BELAY_VECTOR_INTRINSIC(scatter_vnchwconv_b8, (BELAY_BLOCK_LISTS, bool dst_high, bool src_high),
                       belay_transpose_blocks(8, dst, src, repeat, dst_stride, src_stride, dst_high, src_high))
BELAY_VECTOR_INTRINSIC(scatter_vnchwconv_b16, (BELAY_BLOCK_LISTS),
                       belay_transpose_blocks(16, dst, src, repeat, dst_stride, src_stride, false, false))
BELAY_VECTOR_INTRINSIC(scatter_vnchwconv_b32, (BELAY_BLOCK_LISTS),
                       belay_transpose_blocks(32, dst, src, repeat, dst_stride, src_stride, false, false))
///@}
BELAY_C_REFUSE(vld_va_reg, "no page gives the layout of the addresses that it loads; use set_va_reg_sb")

/// Sets the mask register: a bit for each lane or, in counter mode, the number of elements in `low`.
inline void set_vector_mask(uint64_t high, uint64_t low) { belay_set_mask(high, low); }
/// These switch the mask register to counter mode, and back. The checker reports an error if the kernel ends in counter
/// mode.
///@{
inline void set_mask_count() { belay_set_ctrl_bit(BELAY_COUNTER_BIT, true); }
inline void set_mask_norm() { belay_set_ctrl_bit(BELAY_COUNTER_BIT, false); }
///@}
/// These move 16 bytes from UB into the compare register, and back.
///@{
inline void set_cmpmask(const void* src) { belay_move_compare_mask(BELAY_AT(src), true); }
inline void get_cmpmask(void* dst) { belay_move_compare_mask(BELAY_AT(dst), false); }
///@}
/// These write and read the whole control register.
///@{
inline void set_ctrl(uint64_t bits) { belay_set(BELAY_CTRL, bits); }
inline int64_t get_ctrl() { return static_cast<int64_t>(belay_read(BELAY_READ_CTRL)); }
///@}
/// Gives the bits of the sum that vcadd has left in its register.
inline int64_t get_acc_val() { return static_cast<int64_t>(belay_read(BELAY_READ_SUM)); }
/// Gives the bits of the last maximum or minimum, and its index.
inline int64_t get_max_min_cnt() { return static_cast<int64_t>(belay_read(BELAY_READ_EXTREME)); }
/// Gives the number of elements that the last vreducev2 kept.
inline int64_t get_rsvd_cnt() { return static_cast<int64_t>(belay_read(BELAY_READ_KEPT)); }
/// Gives the number of records that the last vmrgsort4 took from each list, in 16 bits each.
inline int64_t get_vms4_sr() { return static_cast<int64_t>(belay_read(BELAY_READ_MERGED)); }
/// Turns an offset on chip into a value that may be cast to a pointer.
inline uint64_t get_imm(uint64_t offset) { return belay_on_chip_address(offset); }

/// Sets the scale of later conversions, from a half or from the bits of the register.
template <typename T>
void set_deqscale(T scale) {
  belay_set(BELAY_DEQ_SCALE, belay::detail::Scalar::Of(scale).bits);
}

#undef BELAY_VECTOR_INTRINSIC
#undef BELAY_OPERANDS
#undef BELAY_PACKED_THREE_STRIDES
#undef BELAY_PACKED_TWO_STRIDES
#undef BELAY_REQUIRE_NO_MODES
#undef BELAY_NARROWING_INTRINSIC
#undef BELAY_BLOCK_LISTS
#undef BELAY_BINARY_INTRINSIC
#undef BELAY_UNARY_INTRINSIC
#undef BELAY_SCALAR_INTRINSIC
#undef BELAY_REDUCE_INTRINSIC
#undef BELAY_COMPARE_INTRINSICS
