// The numbers of element types and layouts, as a source in the ASC language sees them. Any other kernel gets them as
// macros, from optional/type_codes.h.
#pragma once

#ifdef BELAY_LANGUAGE_ASC

namespace AscendC {

// The vendor's names for the two, DataType and Format, would hide Belay's own in these headers.
// clang-format off
/// As in the vendor's header, these differ from the macros and from ge::DataType after DT_UINT8.
enum {
  DT_FLOAT16 = 1, DT_BF16 = 26, DT_FLOAT = 0, DT_DOUBLE = 11,
  DT_HIFLOAT8 = 33, DT_FLOAT8_E4M3FN = 35, DT_FLOAT8_E5M2 = 34, DT_FLOAT8_E8M0 = 36,
  DT_FLOAT4_E1M2 = 40, DT_FLOAT4_E2M1 = 39,
  DT_COMPLEX32 = 32, DT_COMPLEX64 = 15, DT_COMPLEX128 = 16,
  DT_BOOL = 10, DT_UINT1 = 29, DT_INT2 = 30, DT_UINT2 = 31, DT_INT4 = 28, DT_INT8 = 2, DT_UINT8 = 4,
  DT_INT16 = 5, DT_UINT16 = 6, DT_INT32 = 3, DT_UINT32 = 8, DT_INT64 = 7, DT_UINT64 = 9,
  DT_UNDEFINED = 27, DT_MAX = 41,
};

enum {
  FORMAT_ND = 2, FORMAT_NC = 35, FORMAT_NCL = 47, FORMAT_NCHW = 0, FORMAT_NHWC = 1, FORMAT_HWCN = 16, FORMAT_CHWN = 14,
  FORMAT_NCDHW = 30, FORMAT_NDHWC = 27, FORMAT_DHWCN = 31,
  FORMAT_FRACTAL_NZ = 29, FORMAT_FRACTAL_Z = 4, FORMAT_FRACTAL_ZZ = 28, FORMAT_FRACTAL_Z_3D = 33,
  FORMAT_FRACTAL_Z_C04 = 13, FORMAT_NC1HWC0 = 3, FORMAT_NC1HWC0_C04 = 12, FORMAT_NDC1HWC0 = 32,
};
// clang-format on

}  // namespace AscendC

#endif
