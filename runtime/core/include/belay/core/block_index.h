// The variables that tell a kernel which block it runs. Valid C11 and C++17.
#pragma once

#include <stdint.h>

#include "belay/export.h"

// Variables and never macros, since programs reuse these names. In a mixed kernel the cores of a block share block_idx.
BELAY_EXPORT extern __thread int64_t block_idx __asm__("belay_block_idx") __attribute__((tls_model("initial-exec")));
BELAY_EXPORT extern __thread int64_t block_num __asm__("belay_block_num") __attribute__((tls_model("initial-exec")));
