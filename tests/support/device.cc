#include "tests/support/device.h"

#include <hwy/targets.h>

#include "belay/core/core_state.h"
#include "belay/host/launch.h"
#include "runtime/host/process.h"
#include "tests/support/checking.h"

namespace belay::test {

std::string TryKernel(Cores cores, const std::function<void()>& body) {
  const detail::KernelRecord record = {.abi = BELAY_ABI,
                                       .name = "test_kernel",
                                       .signature = "",
                                       .file = __FILE__,
                                       .line = __LINE__,
                                       .arch = static_cast<uint32_t>(cores.arch),
                                       // A record of the cube pass serves both kinds of core.
                                       .is_cube_pass = true,
                                       .cube_cores = cores.cube,
                                       .vector_cores = cores.vector,
                                       .auto_sync = cores.auto_sync,
                                       .entry = [](const void* function) {
                                         // Many tests choose what saturates, and the checker would warn that they leave
                                         // it so.
                                         const detail::Saturation saturation = detail::CurrentCore().vector.saturation;
                                         (**static_cast<const std::function<void()>* const*>(function))();
                                         detail::CurrentCore().vector.saturation = saturation;
                                       }};
  detail::ConfigureLaunch(cores.blocks, 0, cores.stream);
  const std::function<void()>* const arguments = &body;
  belay_launch_here(&record, &arguments, sizeof(arguments));
  if (aclrtSynchronizeStream(cores.stream) == ACL_SUCCESS) return "";
  // A stopped launch is the result, so the checker's findings on it go with it.
  const std::string fault = aclGetRecentErrMsg();
  return fault + TakeFindings();
}

void RunKernel(Cores cores, const std::function<void()>& body) { EXPECT_EQ(TryKernel(cores, body), ""); }

void ForEachSimdTarget(const std::function<void()>& body) {
  for (int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    const int64_t target = targets & -targets;
    if ((target & (HWY_DISABLED_TARGETS)) != 0 || (target == HWY_SCALAR && !HWY_BROKEN_EMU128)) continue;
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
    hwy::SetSupportedTargetsForTest(0);
  }
}

void WithThreads(uint32_t threads, const std::function<void()>& body) {
  const uint32_t earlier = detail::CurrentDevice().SetThreads(threads);
  WithoutChecker(body);
  detail::CurrentDevice().SetThreads(earlier);
}

}  // namespace belay::test
