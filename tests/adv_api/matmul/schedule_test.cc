// The configurations that change only the schedule, judged by the moves that the documentation gives each.
#include "runtime/device/observer.h"
#include "runtime/host/process.h"
#include "tests/adv_api/matmul/product_case.h"

namespace belay::test {
namespace {

using namespace belay::detail;
using namespace belay::detail::gemm;

/// Spells a kernel's moves: L into L1, a and b into L0A and L0B, M for Mmad, F for Fixpipe, and | for a wait of the
/// fixpipe for the cube. A run of one letter stands once, except for L. Lower case marks a unit flag that flips.
class Moves final : public Observer {
 public:
  Moves() { CurrentDevice().Attach(*this); }
  ~Moves() override { CurrentDevice().Detach(*this); }

  void OnInstruction(const Core& /*core*/, const Footprint& footprint) override {
    const auto* wait = std::get_if<WaitEvent>(&footprint.control);
    if (wait != nullptr && wait->event.from == Pipe::kCube && wait->event.to == Pipe::kFixpipe) text += '|';
    if (footprint.accesses().empty()) return;
    const bool flips =
        std::ranges::any_of(footprint.accesses(), [](const Access& each) { return each.unit_flag == UnitFlag::kFlip; });
    const Memory to = footprint.accesses().back().start.memory;
    const char letter = to == Memory::kL1    ? 'L'
                        : to == Memory::kL0A ? 'a'
                        : to == Memory::kL0B ? 'b'
                        : to == Memory::kL0C ? "Mm"[flips]
                                             : "Ff"[flips];
    if ((letter != 'a' && letter != 'b') || !text.ends_with(letter)) text += letter;
  }

  std::string text;
};

/// Blocks of 16 halves each way, of which L1 and L0 have room for two of each.
TCubeTiling Blocks(int32_t m, int32_t n, int32_t k) {
  TCubeTiling tiling;
  tiling.M = tiling.singleCoreM = 16 * m;
  tiling.N = tiling.singleCoreN = 16 * n;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = 16 * k;
  tiling.baseM = tiling.baseN = tiling.baseK = 16;
  tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = 1;
  tiling.depthA1 = tiling.depthB1 = tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = 2;
  return tiling;
}

std::string MovesOf(const MatmulConfig& config, const TCubeTiling& tiling, uint32_t batch = 1, bool by_rows = false) {
  const MatrixKind operand = {DataType::kHalf, CubeFormat::ND, LayoutMode::NORMAL, Memory::kGlobal};
  const MatrixKind result = {DataType::kFloat, CubeFormat::ND, LayoutMode::NORMAL, Memory::kGlobal};
  const ProductKind kind = {
      .a = operand, .b = operand, .c = result, .bias = result, .config = config, .loads_a_by_rows = by_rows};
  const DeviceBuffer<half> ones(size_t{1} << 14, half{1});
  const DeviceBuffer<float> c(size_t{batch} * tiling.M * tiling.N);
  Moves moves;
  RunKernel(kCubeCore, [&] {
    const AscendC::TPipe pipe;
    MatmulObject matmul(kind, DirectLink());
    matmul.Init(tiling);
    matmul.SetInput(&Product::a, AddressOf(ones.tensor()), false);
    matmul.SetInput(&Product::b, AddressOf(ones.tensor()), true);
    const Destination to = {AddressOf(c.tensor())};
    if (batch == 1) {
      matmul.IterateAll(to, Waiting::kNow);
    } else {
      matmul.IterateBatch(to, {batch, batch}, Waiting::kNow);
    }
  });
  EXPECT_THAT(c.Read(), testing::Each(static_cast<float>(tiling.Ka)));
  return moves.text;
}

TEST(MatmulSchedule, UnitFlagsFlipOnTheLastMmadAndReplaceTheEvent) {
  EXPECT_EQ(MovesOf(CFG_NORM, Blocks(1, 1, 2)), "LaLbMLaLbmf");
  EXPECT_EQ(MovesOf(CFG_MDL, Blocks(1, 1, 2)), "LaLbMLaLbM|F");
}

TEST(MatmulSchedule, PreloadFetchesTheNextBlockBeforeThisOneIsStored) {
  MatmulConfig config = CFG_MDL;
  EXPECT_EQ(MovesOf(config, Blocks(2, 1, 1)), "LaLbM|FLaM|F");
  config.doMTE2Preload = 1;
  EXPECT_EQ(MovesOf(config, Blocks(2, 1, 1)), "LaLbML|FaM|F");
}

TEST(MatmulSchedule, AnOuterProductLoadsABlockOfAOnceForTwoOfB) {
  TCubeTiling tiling = Blocks(1, 2, 2);
  tiling.stepN = tiling.stepKa = tiling.stepKb = 2;
  tiling.depthB1 = 4;
  MatmulConfig config = CFG_MDL;
  EXPECT_EQ(MovesOf(config, tiling), "LaLbMabM|FbMbM|F");
  config.scheduleType = ScheduleType::OUTER_PRODUCT;
  config.iterateOrder = IterateOrder::ORDER_M;
  EXPECT_EQ(MovesOf(config, tiling), "LaLbMbMabMbM|FF");
}

TEST(MatmulSchedule, NBuffer33LoadsARowOfAAtATimeAndKeepsIt) {
  TCubeTiling tiling = Blocks(2, 2, 1);
  tiling.stepM = 2;
  tiling.iterateOrder = 1;
  EXPECT_EQ(MovesOf(CFG_MDL, tiling, 1, true), "LaLbM|FLaM|FLbM|FM|F");
}

TEST(MatmulSchedule, ABatchThatFitsL1IsLoadedAtOnce) {
  MatmulConfig config = CFG_NORM;
  config.batchMode = BatchMode::BATCH_LESS_THAN_L1;
  EXPECT_EQ(MovesOf(config, Blocks(1, 1, 1), 3), "LaLbmfabmfabmf");
  config.batchMode = BatchMode::SINGLE_LARGE_THAN_L1;
  EXPECT_EQ(MovesOf(config, Blocks(1, 1, 1), 2), "LaLbmfLaLbmf");
}

}  // namespace
}  // namespace belay::test
