// Turns a pass for the device into one for the host. It follows the prelude, which has by then noted the chip's
// features, so the SDK declares the same in both.
#pragma once

#define __NPU_HOST__ 1
#undef __NPU_DEVICE__
#undef __NPU_ARCH__
#undef __CCE_AICORE__
#undef __DAV_VEC__
#undef __DAV_C220_VEC__
#undef __DAV_C310_VEC__
#undef __DAV_C310__
