#pragma once

#include "cpu_kernel_utils.h"

namespace aicpu {

struct CpuKernelRegister {
  using Kernel = uint32_t (*)(CpuKernelContext&);

  static CpuKernelRegister& Instance();
  Kernel GetCpuKernel(const std::string& type) { return kernels[type]; }
  uint32_t RunCpuKernel(CpuKernelContext& context) { return kernels[context.node->type](context); }
  bool IsRegisteredV2(const std::string& type) const { return newer_kernels.count(type) != 0; }
  uint32_t RunCpuKernelV2(CpuKernelContext& context) { return newer_kernels[context.node->type](context); }

  std::map<std::string, Kernel> kernels, newer_kernels;
};

}  // namespace aicpu
