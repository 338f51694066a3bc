// TQueSync, the queries of queues and cores, scalar helpers, and the older spellings of vector calls.
#include "kernel_operator.h"
#include "tests/support/checking.h"
#include "tests/support/random.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::Each;
using testing::ElementsAre;

template <pipe_t kFrom, pipe_t kTo>
void Order() {
  TQueSync<kFrom, kTo> sync;
  sync.SetFlag(1);
  sync.WaitFlag(1);
}

TEST(TQueSync, OrdersTheTwoPipesThatItNames) {
  const DeviceBuffer<float> in(64, 2), out(64);
  const auto findings_with = [&](void (*order_the_store)()) {
    return CheckKernel({.auto_sync = false}, [&] {
      const LocalTensor<float> x(TPosition::VECCALC, 0, 64);
      DataCopy(x, in.tensor(), 64);
      Order<PIPE_MTE2, PIPE_V>();
      Muls(x, x, 4.0F, 64);
      order_the_store();
      DataCopy(out.tensor(), x, 64);
    });
  };
  EXPECT_EQ(findings_with(Order<PIPE_V, PIPE_MTE3>), "");
  EXPECT_THAT(out.Read(), Each(8));
  EXPECT_THAT(findings_with(Order<PIPE_MTE3, PIPE_V>), Finds("pipe-race"));
}

TEST(QueueQueries, FollowABufferThroughItsStates) {
  RunKernel([] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 64);
    EXPECT_TRUE(queue.HasIdleBuffer());
    LocalTensor<float> x = queue.AllocTensor<float>();
    EXPECT_FALSE(queue.HasIdleBuffer());
    EXPECT_EQ(x.GetPosition(), static_cast<int32_t>(TPosition::VECIN));
    EXPECT_EQ(queue.GetState(x), TBufState::OCCUPIED);
    queue.EnQue(x);
    EXPECT_EQ(queue.GetTensorCountInQue(), 1);
    EXPECT_EQ(queue.GetState(x), TBufState::ENQUE);
    x = queue.DeQue<float>();
    EXPECT_EQ(queue.GetTensorCountInQue(), 0);
    queue.FreeBuffer(x.GetBufferHandle());
    EXPECT_TRUE(queue.HasIdleBuffer());
    pipe.Destroy();
  });
}

TEST(CoreQueries, CountTheCoresOfEachKindInABlock) {
  RunKernel({.cube = 1, .vector = 2}, [] {
    const int64_t of_this_kind = detail::RunsHere(detail::Unit::kCube) ? 1 : 2;
    EXPECT_EQ(GetSubBlockNum(), of_this_kind);
    EXPECT_EQ(GetTaskRatio(), of_this_kind);
    uint32_t version = 0;
    GetArchVersion(version);
    EXPECT_EQ(version, 0x220);
  });
}

TEST(ScalarHelpers, RoundUpAndCountBits) {
  EXPECT_EQ(DivCeil(33, 16), 3);
  EXPECT_EQ(ConstCeil(32, 16), 2);
  EXPECT_EQ(AlignUp(33, 16), 48);
  EXPECT_EQ(ScalarCountLeadingZero(0x0FFF), 52);
  EXPECT_EQ(ScalarGetCountOfValue<1>(0xF0F0), 8);
  EXPECT_EQ(ScalarGetCountOfValue<0>(0xF0F0), 56);
  EXPECT_EQ(ScalarGetSFFValue<1>(0b101000), 3);
  EXPECT_EQ(ScalarGetSFFValue<0>(~uint64_t{0}), -1);
}

TEST(BypassingTheCache, CarriesAValueFromOneCoreToAnother) {
  const DeviceBuffer<int32_t> word(16);
  RunKernel({.blocks = 2}, [&] {
    if (GetBlockIdx() == 0) WriteGmByPassDCache(word.data(), 42);
    SyncAll();
    EXPECT_EQ(ReadGmByPassDCache(word.data()), 42);
  });
}

TEST(OlderReductions, TakeTheirRepeatsBeforeTheirMask) {
  RunKernel([] {
    const auto x = PlaceInUb(0, Counting<float>(128)), y = PlaceInUb(512, std::vector<float>(16));
    BlockReduceMax(y, x, 1, 64, 1, 1, 8);
    EXPECT_THAT(ReadOnChip(y, 8), ElementsAre(8, 16, 24, 32, 40, 48, 56, 64));
    BlockReduceMin(y, x, 1, 64, 1, 1, 8);
    EXPECT_THAT(ReadOnChip(y, 8), ElementsAre(1, 9, 17, 25, 33, 41, 49, 57));
    RepeatReduceSum(y, x, 2, 3, 0, 1, 1, 8);
    EXPECT_THAT(ReadOnChip(y, 2), ElementsAre(1 + 2 + 3, 65 + 66 + 67));
  });
}

TEST(ReductionRegisters, HoldTheLastSumAndExtreme) {
  RunKernel([] {
    const auto x = PlaceInUb(0, Counting<float>(128)), y = PlaceInUb(512, std::vector<float>(16));
    ReduceSum(y, x, y, 100);
    EXPECT_EQ(GetReduceRepeatSumSpr<float>(), 5050);
    WholeReduceMax(y, x, 64, 2, 1, 1, 8);
    float value = 0, index = 0;
    GetReduceRepeatMaxMinSpr(value, index);
    EXPECT_EQ(value, 128);
    EXPECT_EQ(std::bit_cast<uint32_t>(index), 127);
  });
}

TEST(ResetMask, SelectsEveryLaneAgain) {
  RunKernel([] {
    const auto x = PlaceInUb(0, std::vector<float>(64));
    SetVectorMask<float>(3);
    ResetMask();
    Adds<float, false>(x, x, 1.0F, MASK_PLACEHOLDER, 1, UnaryRepeatParams(1, 1, 8, 8));
    EXPECT_THAT(ReadOnChip(x), Each(1));
  });
}

}  // namespace
}  // namespace belay::test
