// A wait holds back only its own pipe.
#include "kernel_operator.h"
#include "tests/support/checking.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::AllOf;
using testing::Each;
using testing::HasSubstr;

constexpr uint32_t kCount = 64;

LocalTensor<float> Tile() { return {TPosition::VECCALC, 0, kCount}; }

TEST(PipeQueues, GiveTheDevicesResultWhenEachWaitIsWrittenBeforeItsSet) {
  const DeviceBuffer<float> in(kCount, 2), out(kCount);
  const auto kernel = [&] {
    WaitFlag<HardEvent::V_MTE3>(0);
    DataCopy(out.tensor(), Tile(), kCount);
    WaitFlag<HardEvent::MTE2_V>(0);
    Adds(Tile(), Tile(), 1.0f, kCount);
    SetFlag<HardEvent::V_MTE3>(0);
    DataCopy(Tile(), in.tensor(), kCount);
    SetFlag<HardEvent::MTE2_V>(0);
  };
  EXPECT_EQ(CheckKernel({.auto_sync = false}, kernel), "");
  EXPECT_THAT(out.Read(), Each(3));
  ASSERT_EQ(aclrtMemset(out.data(), out.bytes(), 0, out.bytes()), ACL_SUCCESS);
  WithoutChecker([&] { RunKernel({.auto_sync = false}, kernel); });
  EXPECT_THAT(out.Read(), Each(3));
}

TEST(PipeQueues, ReportACircularWaitWhoseCountsBalanceAtItsFirstWait) {
  const DeviceBuffer<float> out(kCount);
  constexpr int kLineOfWait = __LINE__ + 3;
  const auto kernel = [&] {
    for (int pass = 0; pass < 3; ++pass) {
      WaitFlag<HardEvent::MTE3_V>(0);
      Duplicate(Tile(), 1.0f, kCount);
      SetFlag<HardEvent::V_MTE3>(0);
      WaitFlag<HardEvent::V_MTE3>(0);
      DataCopy(out.tensor(), Tile(), kCount);
      SetFlag<HardEvent::MTE3_V>(0);
    }
  };
  const auto is_the_cycle =
      AllOf(HasSubstr("pipe_queues_test.cc:" + std::to_string(kLineOfWait) + ": error: [deadlock]"),
            HasSubstr("MTE3_V"), HasSubstr("V_MTE3"), HasSubstr("this very wait"));
  EXPECT_THAT(TryKernel(kernel), is_the_cycle);
  WithoutChecker([&] { EXPECT_THAT(TryKernel(kernel), is_the_cycle); });
}

TEST(PipeQueues, ReportAWaitOfTheScalarUnitWhoseSetComesLater) {
  EXPECT_THAT(TryKernel([] {
                WaitFlag<HardEvent::V_S>(0);
                SetFlag<HardEvent::V_S>(0);
              }),
              Finds("deadlock"));
}

}  // namespace
}  // namespace belay::test
