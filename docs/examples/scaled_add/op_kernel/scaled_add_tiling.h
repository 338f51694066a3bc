// What the host tells the kernel. Both sides include this file.
#pragma once

#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

struct ScaledAddTiling {
  uint64_t total;     // Elements in each tensor.
  uint64_t per_core;  // The last core may get fewer.
  uint32_t tile;      // The most that are in UB at once.
  float scale;
};

// The tiling key holds the kernel's template argument: one buffer for a single tile, and two to overlap many.
ASCENDC_TPL_ARGS_DECL(ScaledAdd, ASCENDC_TPL_UINT_DECL(kBuffers, ASCENDC_TPL_1_BW, ASCENDC_TPL_UI_LIST, 1, 2));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(kBuffers, ASCENDC_TPL_UI_LIST, 1, 2)));
