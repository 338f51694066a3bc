// All of SIMT's C-style calls, which each of the vendor's headers in simt_api/ brings in.
#pragma once

#if __NPU_ARCH__ != 3510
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
