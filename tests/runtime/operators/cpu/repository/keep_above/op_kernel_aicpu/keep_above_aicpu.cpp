#include <stdexcept>

#include "cpu_kernel_register.h"
#include "cust_cpu_utils.h"
#include "statuses.h"

namespace aicpu {

uint32_t KeepAbove(CpuKernelContext& context) {
  const auto mistake = context.Attribute<std::string>("mistake");
  if (mistake == "throw") throw std::runtime_error("no luck");
  if (context.Input(0)->type != DT_INT32) {
    CustCpuKernelUtils::CustLogError(context, "%s must hold integers", context.Input(0)->name.c_str());
    return kRefused;
  }
  const auto* x = static_cast<const int32_t*>(context.Input(0)->data);
  auto* y = static_cast<int32_t*>(context.Output(0)->data);
  const int32_t limit = context.Input(2) != nullptr ? *static_cast<const int32_t*>(context.Input(2)->data) : 0;
  const size_t count = context.Input(0)->bytes / sizeof(int32_t) + (mistake == "overrun" ? 100 : 0);
  int64_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    if (x[i] > limit) CopyBytes(y + kept++, x + i, sizeof(int32_t));
  }
  context.Output(0)->shape.SetDimSizes({kept + (mistake == "grow" ? 100 : mistake == "gap" ? 1 : 0)});
  return kDone;
}

const bool is_registered = CpuKernelRegister::Instance().kernels.emplace("KeepAbove", KeepAbove).second;

}  // namespace aicpu
