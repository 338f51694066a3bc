// The enumerations that the vendor's compiler provides, and that the C API and the intrinsics share.
#pragma once

#include "belay/c_api/detail/language.h"
#include "belay/chip/transfer_modes.h"

/// Each of these registers holds the addresses of eight blocks.
typedef enum { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 } ub_addr8_t;

typedef enum { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX } Order_t;
