// All of SIMT's C-style calls, which each of the vendor's headers in simt_api/ brings in.
#pragma once

#include "belay/chip/target_features.h"

#if !BELAY_HAS_SIMT
#error "SIMT exists only on dav-3510; compile with --npu-arch=dav-3510"
#endif

#include "belay/c_api/simt/bits.h"
#include "belay/c_api/simt/clock.h"
#include "belay/c_api/simt/constants.h"
#include "belay/c_api/simt/math.h"
#include "belay/c_api/simt/memory.h"
#include "belay/c_api/simt/narrow_floats.h"
#include "belay/c_api/simt/threads.h"
#include "belay/c_api/sync.h"
