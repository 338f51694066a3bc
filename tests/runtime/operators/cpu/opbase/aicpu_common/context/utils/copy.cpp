#include "cpu_kernel_utils.h"
#include "securec.h"

void aicpu::CopyBytes(void* to, const void* from, size_t bytes) { memcpy_s(to, SECUREC_MEM_MAX_LEN, from, bytes); }
