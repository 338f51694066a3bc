// All of SIMT's C-style calls, which each of the vendor's headers in simt_api/ brings in.
#pragma once

#if __NPU_ARCH__ != 3510
#error "SIMT exists only on dav-3510; compile with --npu-arch=dav-3510"
#endif

#include "belay/c_api/optional/simt/bits.h"
#include "belay/c_api/optional/simt/clock.h"
#include "belay/c_api/optional/simt/constants.h"
#include "belay/c_api/optional/simt/math.h"
#include "belay/c_api/optional/simt/memory.h"
#include "belay/c_api/optional/simt/narrow_floats.h"
#include "belay/c_api/optional/simt/threads.h"
#include "belay/c_api/sync.h"
