#include <cstdio>

#include "cpu_kernel_register.h"

namespace aicpu {

/// y[i] = the last start + step * i + the last of the extras + the last of the rows.
uint32_t Ramp(CpuKernelContext& context) {
  float start = *static_cast<const float*>(context.Input(context.Attribute<int64_t>("N") - 1)->data);
  start += context.Attribute<std::vector<int64_t>>("extras").back();
  start += context.Attribute<std::vector<std::vector<int64_t>>>("rows").back().back();
  auto* y = static_cast<float*>(context.Output(0)->data);
  CpuKernelUtils::ParallelFor(context.Output(0)->shape.GetDimSizes()[0], 2, [&](int64_t first, int64_t end) {
    std::printf("shard %ld to %ld\n", first, end);
    for (int64_t i = first; i < end; ++i) y[i] = start + context.Attribute<float>("step") * i;
  });
  return 0;
}

const bool is_registered = CpuKernelRegister::Instance().newer_kernels.emplace("Ramp", Ramp).second;

}  // namespace aicpu
