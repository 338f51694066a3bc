// What production kernels do, though the documentation does not offer it.
#include "belay/basic_api/copy/pointer_copy.h"
#include "belay/basic_api/pipe/queue.h"
#include "belay/basic_api/pipe/tpipe.h"
#include "tests/support/checking.h"
#include "tests/support/random.h"

namespace belay::test {
namespace {

using namespace AscendC;

TEST(PointerCopy, MovesBlocksAndExactLengths) {
  const DeviceBuffer<int32_t> in(Counting<int32_t>(16)), out(11);
  RunKernel([&] {
    auto* const ub = reinterpret_cast<int32_t*>(LocalTensor<int32_t>(TPosition::VECCALC, 64, 16).GetPhyAddr());
    DataCopyGM2UBImpl(ub, in.data() + 8, {1, 1, 0, 0});
    DataCopyPadGm2UBImpl(ub + 8, in.data(), DataCopyExtParams{1, 8, 0, 0, 0}, {true, 1, 0, 77});
    PipeBarrier<PIPE_ALL>();
    DataCopyUB2GMImpl(out.data(), ub, {1, 1, 0, 0});
    DataCopyPadUB2GMImpl(out.data() + 8, ub + 8, {1, 12, 0, 0, 0});
  });
  EXPECT_THAT(out.Read(), testing::ElementsAre(9, 10, 11, 12, 13, 14, 15, 16, 77, 1, 2));
}

TEST(Queue, OfDepthOneGivesItsLastTensorAgainAndIsReported) {
  const std::string findings = CheckKernel([] {
    TPipe pipe;
    TQue<TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 2, 32);
    queue.EnQue(queue.AllocTensor<float>());
    LocalTensor<float> first = queue.DeQue<float>();
    EXPECT_EQ(queue.DeQue<float>().GetPhyAddr(), first.GetPhyAddr());
    queue.FreeTensor(first);
  });
  EXPECT_THAT(findings, Finds("queue-misuse", "gives its last tensor again"));
}

}  // namespace
}  // namespace belay::test
