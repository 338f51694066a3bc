#pragma once

#include "cpu_kernel_utils.h"

namespace aicpu {

struct CustCpuKernelUtils {
  using Log = void(CpuKernelContext&, const char*, ...);
  static Log CustLogDebug, CustLogInfo, CustLogWarning, CustLogError;
};

}  // namespace aicpu
