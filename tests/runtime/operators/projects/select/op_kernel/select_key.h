#pragma once

#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

struct SelectTiling {
  int64_t length, limit;
};

// int16 cannot be negated.
ASCENDC_TPL_ARGS_DECL(Select, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_INT32, C_DT_INT16),
                      ASCENDC_TPL_BOOL_DECL(kNegates, 0, 1));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY),
                                     ASCENDC_TPL_DATATYPE_SEL(T, C_DT_INT32), ASCENDC_TPL_BOOL_SEL(kNegates, 0, 1),
                                     ASCENDC_TPL_TILING_STRUCT_SEL(SelectTiling)),
                ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY),
                                     ASCENDC_TPL_DATATYPE_SEL(T, C_DT_INT16), ASCENDC_TPL_BOOL_SEL(kNegates, 0),
                                     ASCENDC_TPL_TILING_STRUCT_SEL(SelectTiling)));
