// The constants with which an operator declares the template arguments that its tiling key encodes.
#pragma once

// clang-format off
// Widths of a field, in bits.
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_1_BW 1

// How an unsigned field gives its values: one by one; as a count and that many ranges; or ranges and then a list.
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_MIX 2

// The cores that a combination runs on.
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

/// These tie a type or a format to that of an input, or of an output.
///@{
#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))
///@}
// clang-format on
