// The numbers by which host code and kernels name element types and layouts.
#pragma once

// clang-format off
/// F(NAME, code, bits, its name in `belay op`, its name in a kernel)
#define BELAY_ELEMENT_TYPES(F)                                                                                         \
  F(FLOAT, 0, 32, "float32", "float")                 F(FLOAT16, 1, 16, "float16", "half")                             \
  F(BF16, 27, 16, "bfloat16", "bfloat16_t")           F(DOUBLE, 11, 64, "float64", "double")                           \
  F(INT8, 2, 8, "int8", "int8_t")                     F(UINT8, 4, 8, "uint8", "uint8_t")                               \
  F(INT16, 6, 16, "int16", "int16_t")                 F(UINT16, 7, 16, "uint16", "uint16_t")                           \
  F(INT32, 3, 32, "int32", "int32_t")                 F(UINT32, 8, 32, "uint32", "uint32_t")                           \
  F(INT64, 9, 64, "int64", "int64_t")                 F(UINT64, 10, 64, "uint64", "uint64_t")                          \
  F(BOOL, 12, 8, "bool", "bool")                      F(COMPLEX32, 33, 32, "complex32", "complex32")                   \
  F(COMPLEX64, 16, 64, "complex64", "complex64")      F(COMPLEX128, 17, 128, "complex128", "complex128")               \
  F(INT4, 29, 4, "int4", "AscendC::int4b_t")          F(UINT1, 30, 1, "uint1", "AscendC::uint1b_t")                    \
  F(INT2, 31, 2, "int2", "AscendC::int2b_t")          F(UINT2, 32, 2, "uint2", "AscendC::uint2b_t")                    \
  F(HIFLOAT8, 34, 8, "hifloat8", "hifloat8_t")        F(FLOAT8_E5M2, 35, 8, "float8_e5m2", "fp8_e5m2_t")               \
  F(FLOAT8_E4M3FN, 36, 8, "float8_e4m3fn", "fp8_e4m3fn_t")    F(FLOAT8_E8M0, 37, 8, "float8_e8m0", "fp8_e8m0_t")       \
  F(FLOAT4_E2M1, 40, 4, "float4_e2m1", "fp4x2_e2m1_t")        F(FLOAT4_E1M2, 41, 4, "float4_e1m2", "fp4x2_e1m2_t")

/// Types that only graphs have. F(NAME, code, bits or 0)
#define BELAY_GRAPH_ELEMENT_TYPES(F)                                                                                   \
  F(STRING, 13, 0) F(DUAL_SUB_INT8, 14, 8) F(DUAL_SUB_UINT8, 15, 8) F(QINT8, 18, 8) F(QINT16, 19, 16)                  \
  F(QINT32, 20, 32) F(QUINT8, 21, 8) F(QUINT16, 22, 16) F(RESOURCE, 23, 64) F(STRING_REF, 24, 0) F(DUAL, 25, 40)       \
  F(VARIANT, 26, 64) F(UNDEFINED, 28, 0) F(FLOAT6_E3M2, 38, 6) F(FLOAT6_E2M3, 39, 6) F(HIFLOAT4, 42, 4) F(MAX, 43, 0)

/// F(NAME, code)
#define BELAY_TENSOR_FORMATS(F)                                                                                        \
  F(NCHW, 0) F(NHWC, 1) F(ND, 2) F(NC1HWC0, 3) F(FRACTAL_Z, 4) F(NC1C0HWPAD, 5) F(NHWC1C0, 6) F(FSR_NCHW, 7)           \
  F(FRACTAL_DECONV, 8) F(C1HWNC0, 9) F(FRACTAL_DECONV_TRANSPOSE, 10) F(FRACTAL_DECONV_SP_STRIDE_TRANS, 11)             \
  F(NC1HWC0_C04, 12) F(FRACTAL_Z_C04, 13) F(CHWN, 14) F(FRACTAL_DECONV_SP_STRIDE8_TRANS, 15) F(HWCN, 16)               \
  F(NC1KHKWHWC0, 17) F(BN_WEIGHT, 18) F(FILTER_HWCK, 19) F(HASHTABLE_LOOKUP_LOOKUPS, 20) F(HASHTABLE_LOOKUP_KEYS, 21)  \
  F(HASHTABLE_LOOKUP_VALUE, 22) F(HASHTABLE_LOOKUP_OUTPUT, 23) F(HASHTABLE_LOOKUP_HITS, 24) F(C1HWNCoC0, 25) F(MD, 26) \
  F(NDHWC, 27) F(FRACTAL_ZZ, 28) F(FRACTAL_NZ, 29) F(NCDHW, 30) F(DHWCN, 31) F(NDC1HWC0, 32) F(FRACTAL_Z_3D, 33)       \
  F(CN, 34) F(NC, 35) F(DHWNC, 36) F(FRACTAL_Z_3D_TRANSPOSE, 37) F(FRACTAL_ZN_LSTM, 38) F(FRACTAL_Z_G, 39)             \
  F(RESERVED, 40) F(ALL, 41) F(NULL, 42) F(ND_RNN_BIAS, 43) F(FRACTAL_ZN_RNN, 44) F(NYUV, 45) F(NYUV_A, 46) F(NCL, 47) \
  F(FRACTAL_Z_WINO, 48) F(C1HWC0, 49) F(FRACTAL_NZ_C0_16, 50) F(FRACTAL_NZ_C0_32, 51) F(FRACTAL_NZ_C0_2, 52)           \
  F(FRACTAL_NZ_C0_4, 53) F(FRACTAL_NZ_C0_8, 54) F(END, 55) F(MAX, 255)
// clang-format on

#define BELAY_C_DATA_TYPE(name, code, ...) C_DT_##name = code,
enum C_DataType { BELAY_ELEMENT_TYPES(BELAY_C_DATA_TYPE) BELAY_GRAPH_ELEMENT_TYPES(BELAY_C_DATA_TYPE) };
#undef BELAY_C_DATA_TYPE

#define BELAY_C_FORMAT(name, code) C_FORMAT_##name = code,
enum C_Format { BELAY_TENSOR_FORMATS(BELAY_C_FORMAT) };
#undef BELAY_C_FORMAT

namespace belay::detail {

/// A type that kernels can have.
struct ElementType {
  const char* enumerator;
  int code;
  int bits;
  const char* name;
  const char* in_kernel;
};

#define BELAY_ELEMENT_TYPE(name, ...) {"DT_" #name, __VA_ARGS__},
inline constexpr ElementType kElementTypes[] = {BELAY_ELEMENT_TYPES(BELAY_ELEMENT_TYPE)};
#undef BELAY_ELEMENT_TYPE

struct TensorFormat {
  const char* name;
  int code;
};

#define BELAY_TENSOR_FORMAT(name, code) {#name, code},
inline constexpr TensorFormat kTensorFormats[] = {BELAY_TENSOR_FORMATS(BELAY_TENSOR_FORMAT)};
#undef BELAY_TENSOR_FORMAT

/// Null if kernels have no such type.
constexpr const ElementType* FindElementType(int code) {
  for (const ElementType& type : kElementTypes) {
    if (type.code == code) return &type;
  }
  return nullptr;
}

}  // namespace belay::detail
