#include "tests/c_api/twins.h"

namespace belay::test {
namespace {

using namespace AscendC;

/// Leaves the first 20 lanes active.
void Mask20() { asc_set_vector_mask(0, (1 << 20) - 1); }

// Each checks the forms with a count, with _sync and with strides, and the intrinsic.
#define EXPECT_FORMS(name, intrinsic, Twin, pointers, tensors, strides, twin_strides)                             \
  EXPECT_TWINS((name(BELAY_C_UNPARENTHESISE pointers, 200)), (Twin(BELAY_C_UNPARENTHESISE tensors, 200)));        \
  EXPECT_TWINS((name##_sync(BELAY_C_UNPARENTHESISE pointers, 200)), (Twin(BELAY_C_UNPARENTHESISE tensors, 200))); \
  EXPECT_TWINS((Mask20(); name(BELAY_C_UNPARENTHESISE pointers, 3, BELAY_C_UNPARENTHESISE strides)),              \
               (Twin(BELAY_C_UNPARENTHESISE tensors, 20, 3, twin_strides)));                                      \
  EXPECT_TWINS((Mask20(); intrinsic(BELAY_C_UNPARENTHESISE pointers, 3, BELAY_C_UNPARENTHESISE strides)),         \
               (Twin(BELAY_C_UNPARENTHESISE tensors, 20, 3, twin_strides)))

constexpr BinaryRepeatParams kThreeStrides(2, 3, 1, 17, 9, 8);
constexpr UnaryRepeatParams kTwoStrides(2, 3, 17, 9);

#define EXPECT_BINARY(name, intrinsic, Twin, D, S)                                   \
  EXPECT_FORMS(name, intrinsic, Twin, (Pointer<D>(0), Pointer<S>(1), Pointer<S>(2)), \
               (Tensor<D>(0), Tensor<S>(1), Tensor<S>(2)), (2, 3, 1, 17, 9, 8), kThreeStrides)
#define EXPECT_UNARY(name, intrinsic, Twin, D, S, ...)                                           \
  EXPECT_FORMS(name, intrinsic, Twin, (Pointer<D>(0), Pointer<S>(1) __VA_OPT__(, ) __VA_ARGS__), \
               (Tensor<D>(0), Tensor<S>(1) __VA_OPT__(, ) __VA_ARGS__), (2, 3, 17, 9), kTwoStrides)

TEST(CApi, TwoSourcesGiveTheBitsOfBasicApi) {
  EXPECT_BINARY(asc_add, vadd, Add, half, half);
  EXPECT_BINARY(asc_sub, vsub, Sub, float, float);
  EXPECT_BINARY(asc_mul, vmul, Mul, int16_t, int16_t);
  EXPECT_BINARY(asc_div, vdiv, Div, float, float);
  EXPECT_BINARY(asc_max, vmax, Max, int32_t, int32_t);
  EXPECT_BINARY(asc_min, vmin, Min, half, half);
  EXPECT_BINARY(asc_and, vand, And, int16_t, int16_t);
  EXPECT_BINARY(asc_or, vor, Or, uint16_t, uint16_t);
  EXPECT_BINARY(asc_add_relu, vaddrelu, AddRelu, half, half);
  EXPECT_BINARY(asc_sub_relu, vsubrelu, SubRelu, float, float);
  EXPECT_BINARY(asc_add_relu, vaddrelu, AddReluCast, int8_t, half);
  EXPECT_BINARY(asc_sub_relu, vsubrelu, SubReluCast, half, float);
  EXPECT_BINARY(asc_mul_cast_half2int8, vmul, MulCast, int8_t, half);
  EXPECT_BINARY(asc_mul_cast_half2uint8, vmul, MulCast, uint8_t, half);
  EXPECT_BINARY(asc_fma, vmla, MulAddDst, float, half);
  EXPECT_BINARY(asc_mul_add, vmadd, FusedMulAdd, float, float);
  EXPECT_BINARY(asc_mul_add_relu, vmaddrelu, FusedMulAddRelu, half, half);
}

TEST(CApi, OneSourceGivesTheBitsOfBasicApi) {
  EXPECT_UNARY(asc_abs, vabs, Abs, half, half);
  EXPECT_UNARY(asc_relu, vrelu, Relu, int32_t, int32_t);
  EXPECT_UNARY(asc_not, vnot, Not, int16_t, int16_t);
  EXPECT_UNARY(asc_exp, vexp, Exp, half, half);
  EXPECT_UNARY(asc_log, vln, Ln, float, float);
  EXPECT_UNARY(asc_sqrt, vsqrt, Sqrt, float, float);
  EXPECT_UNARY(asc_rsqrt, vrsqrt, Rsqrt, half, half);
  EXPECT_UNARY(asc_rcp, vrec, Reciprocal, float, float);
  EXPECT_UNARY(asc_add_scalar, vadds, Adds, half, half, half{1.5});
  EXPECT_UNARY(asc_mul_scalar, vmuls, Muls, int16_t, int16_t, int16_t{-3});
  EXPECT_UNARY(asc_max_scalar, vmaxs, Maxs, float, float, 0.1F);
  EXPECT_UNARY(asc_min_scalar, vmins, Mins, int32_t, int32_t, -7);
  EXPECT_UNARY(asc_leakyrelu, vlrelu, LeakyRelu, float, float, 0.1F);
  EXPECT_UNARY(asc_axpy, vaxpy, Axpy, float, half, half{3});
  EXPECT_UNARY(asc_shiftleft, vshl, ShiftLeft, uint32_t, uint32_t, 3U);
  EXPECT_TWINS((asc_sub_scalar(Pointer<int16_t>(0), Pointer<int16_t>(1), 5, 200)),
               (Adds<int16_t>(Tensor<int16_t>(0), Tensor<int16_t>(1), -5, 200)));
  EXPECT_TWINS((asc_shiftright(Pointer<int32_t>(0), Pointer<int32_t>(1), 5, 200)),
               (ShiftRight(Tensor<int32_t>(0), Tensor<int32_t>(1), 5, 200)));
  EXPECT_TWINS((asc_shiftright_round(Pointer<int32_t>(0), Pointer<int32_t>(1), 5, 1, 1, 1, 8, 8)),
               (ShiftRight(Tensor<int32_t>(0), Tensor<int32_t>(1), 5, 64, 1, {}, true)));
  EXPECT_TWINS((vshr(Pointer<int32_t>(0), Pointer<int32_t>(1), 5, 1, 1, 1, 8, 8, true)),
               (ShiftRight(Tensor<int32_t>(0), Tensor<int32_t>(1), 5, 64, 1, {}, true)));
  EXPECT_TWINS((asc_duplicate(Pointer<uint32_t>(0), 0xFFFFFFFE, 200)),
               (Duplicate(Tensor<uint32_t>(0), 0xFFFFFFFE, 200)));
  EXPECT_TWINS((asc_duplicate(Pointer<bfloat16_t>(0), bfloat16_t{3}, 2, 2, 17)),
               (Duplicate(Tensor<bfloat16_t>(0), bfloat16_t{3}, 128, 2, 2, 17)));
  EXPECT_TWINS((vector_dup(static_cast<float*>(nullptr), 3, 2, 2, 1, 17, 0)),
               (Duplicate(Tensor<float>(0), 3.0F, 64, 2, 2, 17)));
  EXPECT_TWINS((asc_copy(Pointer<int32_t>(0), Pointer<int32_t>(1), 200)),
               (DataCopy(Tensor<int32_t>(0), Tensor<int32_t>(1), 200)));
  EXPECT_TWINS((asc_set_mask_count(); asc_set_vector_mask(0, 70);
                asc_copy(Pointer<int32_t>(0), Pointer<int32_t>(1), 2, 1, 2, 10, 20); asc_set_mask_norm()),
               (SetMaskCount(); Copy(Tensor<int32_t>(0), Tensor<int32_t>(1), 70, 2, {1, 2, 10, 20})));
}

#define EXPECT_CAST(name, intrinsic, D, S, mode)                                    \
  EXPECT_TWINS((name(Pointer<D>(0), Pointer<S>(1), 200)),                           \
               (Cast(Tensor<D>(0), Tensor<S>(1), RoundMode::CAST_##mode, 200)));    \
  EXPECT_TWINS((Mask20(); intrinsic(Pointer<D>(0), Pointer<S>(1), 3, 2, 3, 17, 9)), \
               (Cast(Tensor<D>(0), Tensor<S>(1), RoundMode::CAST_##mode, 20, 3, kTwoStrides)))
#define EXPECT_ROUNDED_CASTS(name, intrinsic, D, S)   \
  EXPECT_CAST(name##_rn, intrinsic##r, D, S, RINT);   \
  EXPECT_CAST(name##_rd, intrinsic##f, D, S, FLOOR);  \
  EXPECT_CAST(name##_ru, intrinsic##c, D, S, CEIL);   \
  EXPECT_CAST(name##_rna, intrinsic##a, D, S, ROUND); \
  EXPECT_CAST(name##_rz, intrinsic##z, D, S, TRUNC)

TEST(CApi, ConversionsGiveTheBitsOfCast) {
  EXPECT_ROUNDED_CASTS(asc_float2half, vconv_f322f16, half, float);
  EXPECT_ROUNDED_CASTS(asc_float2bfloat16, vconv_f322bf16, bfloat16_t, float);
  EXPECT_ROUNDED_CASTS(asc_float2float, vconv_f322f32, float, float);
  EXPECT_ROUNDED_CASTS(asc_float2int16, vconv_f322s16, int16_t, float);
  EXPECT_ROUNDED_CASTS(asc_float2int32, vconv_f322s32, int32_t, float);
  EXPECT_ROUNDED_CASTS(asc_float2int64, vconv_f322s64, int64_t, float);
  EXPECT_ROUNDED_CASTS(asc_half2int4, vconv_f162s4, int4b_t, half);
  EXPECT_ROUNDED_CASTS(asc_half2int8, vconv_f162s8, int8_t, half);
  EXPECT_ROUNDED_CASTS(asc_half2uint8, vconv_f162u8, uint8_t, half);
  EXPECT_ROUNDED_CASTS(asc_half2int16, vconv_f162s16, int16_t, half);
  EXPECT_ROUNDED_CASTS(asc_half2int32, vconv_f162s32, int32_t, half);
  EXPECT_ROUNDED_CASTS(asc_bfloat162int32, vconv_bf162s32, int32_t, bfloat16_t);
  EXPECT_ROUNDED_CASTS(asc_int162half, vconv_s162f16, half, int16_t);
  EXPECT_ROUNDED_CASTS(asc_int322float, vconv_s322f32, float, int32_t);
  EXPECT_ROUNDED_CASTS(asc_int642float, vconv_s642f32, float, int64_t);
  EXPECT_CAST(asc_float2half_ro, vconv_f322f16o, half, float, ODD);
  EXPECT_CAST(asc_float2half, vconv_f322f16, half, float, NONE);
  EXPECT_CAST(asc_half2float, vconv_f162f32, float, half, NONE);
  EXPECT_CAST(asc_half2int4, vconv_f162s4, int4b_t, half, NONE);
  EXPECT_CAST(asc_half2int8, vconv_f162s8, int8_t, half, NONE);
  EXPECT_CAST(asc_half2uint8, vconv_f162u8, uint8_t, half, NONE);
  EXPECT_CAST(asc_bfloat162float, vconv_bf162f32, float, bfloat16_t, NONE);
  EXPECT_CAST(asc_int42half, vconv_s42f16, half, int4b_t, NONE);
  EXPECT_CAST(asc_int82half, vconv_s82f16, half, int8_t, NONE);
  EXPECT_CAST(asc_uint82half, vconv_u82f16, half, uint8_t, NONE);
  EXPECT_CAST(asc_int162half, vconv_s162f16, half, int16_t, NONE);
  EXPECT_CAST(asc_int162float, vconv_s162f32, float, int16_t, NONE);
  EXPECT_CAST(asc_int322float, vconv_s322f32, float, int32_t, NONE);
  EXPECT_CAST(asc_int322int16, vconv_s322s16, int16_t, int32_t, NONE);
  EXPECT_CAST(asc_int322int64, vconv_s322s64, int64_t, int32_t, NONE);
  EXPECT_CAST(asc_int642int32, vconv_s642s32, int32_t, int64_t, NONE);
  EXPECT_CAST(asc_deq_int322half, vconv_deq, half, int32_t, NONE);
}

float scales[16] = {0.001F, 0.002F, 0.003F};
int16_t offsets[16] = {5, -5};
bool signs[16] = {true, false, true};

#define EXPECT_DEQUANTISATION(name, per_lane, high, set, twin_set)                              \
  EXPECT_TWINS((set; asc_sync(); name(Pointer<int8_t>(0), Pointer<int16_t>(1), 2, 1, 1, 8, 8)), \
               (twin_set; asc_sync(); CastDequant<int8_t, int16_t, true, per_lane, high>(       \
                    Tensor<int8_t>(0), Tensor<int16_t>(1), 128, 2, {})))

TEST(CApi, DequantisationGivesTheBitsOfCastDequant) {
  EXPECT_DEQUANTISATION(asc_deq_int162b8_l, false, false, asc_set_deq_scale(0.001F, -3, true),
                        SetDeqScale(0.001F, -3, true));
  EXPECT_DEQUANTISATION(asc_deq_int162b8_h, false, true, asc_set_deq_scale(0.001F, -3, true),
                        SetDeqScale(0.001F, -3, true));
  EXPECT_DEQUANTISATION(asc_vdeq_int162b8_l, true, false,
                        asc_set_deq_scale(Pointer<uint64_t>(2), scales, offsets, signs),
                        SetDeqScale(Tensor<uint64_t>(2), VdeqInfo(scales, offsets, signs)));
  EXPECT_DEQUANTISATION(asc_vdeq_int162b8_h, true, true,
                        asc_set_deq_scale(Pointer<uint64_t>(2), scales, offsets, signs),
                        SetDeqScale(Tensor<uint64_t>(2), VdeqInfo(scales, offsets, signs)));
}

#define EXPECT_COMPARISONS(relation, mode)                                                                             \
  EXPECT_TWINS((asc_##relation(Pointer<uint8_t>(0), Pointer<half>(1), Pointer<half>(2), 3, 2, 3, 1, 17, 9, 8)),        \
               (Compare(Tensor<uint8_t>(0), Tensor<half>(1), Tensor<half>(2), CMPMODE::mode, 128, 3, kThreeStrides))); \
  EXPECT_TWINS((asc_##relation##_scalar(Pointer<uint8_t>(0), Pointer<half>(1), 2, 3, 2, 3, 17, 9)),                    \
               (Compares(Tensor<uint8_t>(0), Tensor<half>(1), half{2}, CMPMODE::mode, 128, 3, kTwoStrides)));          \
  EXPECT_TWINS((asc_##relation##_sync(Pointer<half>(1), Pointer<half>(2), 1, 1, 1, 1, 8, 8, 8);                        \
                asc_get_cmp_mask(Pointer<void>(0))),                                                                   \
               (Compare(Tensor<half>(1), Tensor<half>(2), CMPMODE::mode, 128, {}); GetCmpMask(Tensor<uint8_t>(0))))

TEST(CApi, ComparisonsAndSelectionsGiveTheBitsOfBasicApi) {
  EXPECT_COMPARISONS(lt, LT);
  EXPECT_COMPARISONS(gt, GT);
  EXPECT_COMPARISONS(eq, EQ);
  EXPECT_COMPARISONS(le, LE);
  EXPECT_COMPARISONS(ge, GE);
  EXPECT_COMPARISONS(ne, NE);
  EXPECT_TWINS(
      (asc_set_cmp_mask(Pointer<void>(2)); asc_select(Pointer<float>(0), Pointer<float>(1), Pointer<float>(2), 200)),
      (Select(Tensor<float>(0), Tensor<uint8_t>(2), Tensor<float>(1), Tensor<float>(2), SELMODE::VSEL_CMPMASK_SPR,
              200)));
  EXPECT_TWINS((set_cmpmask(Pointer<void>(2));
                vsel(Pointer<float>(0), Pointer<float>(1), Pointer<uint8_t>(2), 2, 1, 1, 1, 8, 8, 8, 1)),
               (SetCmpMask(Tensor<float>(2)); Select(Tensor<float>(0), Tensor<uint8_t>(2), Tensor<float>(1), 2, {})));
}

}  // namespace
}  // namespace belay::test
