// A System is a value like any other: a caller can make one, and collect what its devices find.
#include "runtime/device/system.h"

#include <thread>

#include "belay/host/launch.h"
#include "kernel_operator.h"
#include "runtime/tools/check/checker.h"
#include "tests/support/checking.h"

namespace belay::test {
namespace {

using namespace AscendC;
using namespace detail;
using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

void Launch(Device& device, uint32_t blocks, const std::function<void()>& body) {
  const KernelRecord kernel = {
      .abi = BELAY_ABI,
      .name = "body",
      .file = __FILE__,
      .arch = static_cast<uint32_t>(device.part().arch),
      .vector_cores = 1,
      .entry = [](const void* function) { (*static_cast<const std::function<void()>*>(function))(); }};
  device.Launch({.kernel = kernel, .arguments = &body, .config = {.blocks = blocks}});
}

constexpr int kRacingLine = __LINE__ + 6;
void StoreWithoutWaiting(const Allocation& out, float value) {
  GlobalTensor<float> global;
  global.SetGlobalBuffer(reinterpret_cast<float*>(out.start));
  const LocalTensor<float> tile(TPosition::VECCALC, 0, 8);
  Duplicate(tile, value, 8);
  DataCopy(global, tile, 8);
}

TEST(System, RunsDevicesOfDifferentPartsAtOnceAndChecksOnlyTheOneAskedFor) {
  const DeviceConfig configs[] = {{.part = FindPart("Ascend910B4")}, {.part = FindPart("Ascend950PR_9579")}};
  FindingList stops, checked;
  System system(configs, stops);
  const check::Checker checker(system.device(1), checked, check::Faults::kAreSkipped);

  // Neither launch can end until the other has begun.
  std::atomic<int> begun = 0;
  std::vector<float> results(2);
  const auto work = [&](uint32_t id) {
    const Allocation& out = *system.device(id).Allocate(32, MemoryKind::kDevice);
    Launch(system.device(id), 1, [&] {
      for (++begun; begun < 2;) std::this_thread::yield();
      StoreWithoutWaiting(out, static_cast<float>(10 + id));
    });
    system.Copy({reinterpret_cast<std::byte*>(&results[id]), out.start, sizeof(float)});
  };
  std::thread other(work, 1);
  work(0);
  other.join();
  EXPECT_THAT(results, ElementsAre(10, 11));
  EXPECT_THAT(stops.findings, testing::IsEmpty());
  ASSERT_THAT(checked.findings, ElementsAre(AllOf(Field(&Finding::kind, FindingKind::kPipeRace),
                                                  Field(&Finding::severity, Severity::kError))));
  EXPECT_EQ(checked.findings[0].site.frames.at(0).line, kRacingLine);

  // A barrier over 48 blocks fits the 56 vector cores of the one part, and not the 40 of the other.
  for (Device& device : system.devices()) Launch(device, 48, [] { SyncAll(); });
  EXPECT_EQ(checked.findings.size(), 1);
  ASSERT_THAT(stops.findings, ElementsAre(Field(&Finding::kind, FindingKind::kDeadlock)));
  EXPECT_THAT(Format(stops.findings[0]), HasSubstr("8 of the 48 blocks cannot start"));
}

TEST(Launch, RefusesAKernelOfAnotherAbi) {
  const KernelRecord stale = {.abi = BELAY_ABI + 1};
  ConfigureLaunch(1);
  belay_launch_here(&stale, nullptr, 0);
  EXPECT_NE(aclrtSynchronizeDevice(), ACL_SUCCESS);
  EXPECT_THAT(TakeFindings(), Finds("unsupported", "rebuild"));
}

}  // namespace
}  // namespace belay::test
