// Matmul's HF32 mode, its calls that return before the work is done, and what it holds of the core's TPipe.
#include "belay/basic_api/system/core_index.h"
#include "tests/adv_api/matmul/product_case.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

template <typename T, LayoutMode kLayout = LayoutMode::NONE, TPosition kPosition = TPosition::GM>
using Of = MatmulType<kPosition, CubeFormat::ND, T, false, kLayout>;

TCubeTiling TilingOf(int m, int n, int k) {
  TCubeTiling tiling;
  tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = tiling.depthA1 = tiling.depthB1 = 1;
  tiling.M = tiling.singleCoreM = m;
  tiling.N = tiling.singleCoreN = n;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = k;
  tiling.baseM = tiling.baseN = tiling.baseK = 16;
  return tiling;
}

/// Multiplies three floats by one, so that the result shows how they were rounded. HF32 keeps 11 bits of fraction.
class MatmulInHf32 : public testing::Test {
 protected:
  using Object = Matmul<Of<float>, Of<float>, Of<float>>;
  static constexpr float kUlp = 0x1p-11F;

  void MultiplyInto(Object& product, const DeviceBuffer<float>& out) const {
    product.SetTensorA(left.tensor());
    product.SetTensorB(one.tensor());
    product.IterateAll(out.tensor());
    product.End();
  }

  const std::vector<float> exact = {1 + 0.75F * kUlp, 1 + 1.5F * kUlp, 1 + 0.25F * kUlp};
  const DeviceBuffer<float> left{exact}, one{1, 1.0F}, rounded{3}, plain{3};
  const TCubeTiling tiling = TilingOf(3, 1, 1);
};

TEST_F(MatmulInHf32, RoundsTheOperandsUntilItIsTurnedOff) {
  RunKernel(kCubeCore, [&] {
    TPipe pipe;
    Object product;
    REGIST_MATMUL_OBJ(&pipe, nullptr, product, &tiling);
    product.SetHF32(true);
    MultiplyInto(product, rounded);
    product.SetHF32(false);
    MultiplyInto(product, plain);
  });
  EXPECT_THAT(rounded.Read(), ElementsAre(1 + kUlp, 1 + 2 * kUlp, 1));
  EXPECT_EQ(plain.Read(), exact);
}

TEST_F(MatmulInHf32, IsOffForAnotherObjectOnceItIsTurnedOff) {
  for (const Cores cores : {kCubeCore, kMixedCores}) {
    RunKernel(cores, [&] {
      TPipe pipe;
      Object first, second;
      REGIST_MATMUL_OBJ(&pipe, nullptr, first, &tiling, second, &tiling);
      if (GetSubBlockIdx() != 0) return;
      first.SetHF32(true);
      MultiplyInto(first, rounded);
      first.SetHF32(false);
      MultiplyInto(second, plain);
    });
    EXPECT_THAT(rounded.Read(), ElementsAre(1 + kUlp, 1 + 2 * kUlp, 1));
    EXPECT_EQ(plain.Read(), exact);
  }
}

TEST_F(MatmulInHf32, RefusesARoundingThatDoesNotExist) {
  const auto body = [&] {
    TPipe pipe;
    Object product;
    REGIST_MATMUL_OBJ(&pipe, nullptr, product, &tiling);
    product.SetHF32(true, 2);
  };
  EXPECT_THAT(TryKernel(kCubeCore, body), Finds("bad-parameter", "transMode"));
}

class MatmulWithoutWaiting : public testing::Test {
 protected:
  static constexpr int kM = 32, kN = 16, kK = 48;

  /// Runs `body` on the first vector core, with a registered object whose operands are set.
  template <class Object, typename Body>
  std::string Try(const TCubeTiling& tiling, Body body) {
    return TryKernel(kMixedCores, [&] {
      TPipe pipe;
      Object product;
      REGIST_MATMUL_OBJ(&pipe, nullptr, product, &tiling);
      if (GetSubBlockIdx() != 0) return;
      product.SetTensorA(left.tensor());
      product.SetTensorB(right.tensor());
      body(product);
      product.End();
    });
  }

  std::mt19937 random{4};
  const Matrix a = Matrix::Random(kM, kK, random), b = Matrix::Random(kK, kN, random), c = Multiply(a, b);
  const DeviceBuffer<half> left{a.As<half>()}, right{b.As<half>()};
  const DeviceBuffer<float> out{size_t{kM} * kN};
};

using Batched = Matmul<Of<half, LayoutMode::NORMAL>, Of<half, LayoutMode::NORMAL>, Of<float, LayoutMode::NORMAL>>;

TEST_F(MatmulWithoutWaiting, HasTheWholeBatchAfterWaitIterateBatch) {
  const auto body = [&](Batched& product) {
    product.IterateBatch<false, true>(out.tensor(), 2, 1, false);
    product.WaitIterateBatch();
    EXPECT_EQ(out.tensor().GetValue(kM * kN - 1), c.values.back());
  };
  EXPECT_EQ(Try<Batched>(TilingOf(kM / 2, kN, kK), body), "");
  EXPECT_EQ(out.Read(), c.As<float>());
}

TEST_F(MatmulWithoutWaiting, ReportsAWaitForABatchThatPromisedNoReply) {
  const auto body = [&](Batched& product) {
    product.IterateBatch<false>(out.tensor(), 2, 1, false);
    product.WaitIterateBatch();
  };
  EXPECT_THAT(Try<Batched>(TilingOf(kM / 2, kN, kK), body), Finds("deadlock", "waitIterateBatch"));
}

TEST_F(MatmulWithoutWaiting, HasEachBlockInUbAfterWaitGetTensorC) {
  using ToUb = Matmul<Of<half>, Of<half>, Of<float, LayoutMode::NONE, TPosition::VECIN>>;
  std::vector<float> received;
  const auto body = [&](ToUb& product) {
    const LocalTensor<float> block(TPosition::VECIN, 0, 16 * kN);
    product.SetWorkspace(out.tensor());
    while (product.Iterate<false>()) {
      product.AsyncGetTensorC(block);
      product.WaitGetTensorC();
      std::ranges::copy(ReadOnChip(block), std::back_inserter(received));
    }
  };
  EXPECT_EQ(Try<ToUb>(TilingOf(kM, kN, kK), body), "");
  EXPECT_EQ(received, c.As<float>());
}

// The checker fails this test if an event stays set, or if the second product races with the first.
TEST_F(MatmulWithoutWaiting, FinishesItsMovesWhenThePipeIsReset) {
  const TCubeTiling tiling = TilingOf(kM, kN, kK);
  const DeviceBuffer<float> again(out.size());
  RunKernel(kCubeCore, [&] {
    TPipe pipe;
    for (const DeviceBuffer<float>* result : {&out, &again}) {
      MatmulImpl<Of<half>, Of<half>, Of<float>> product;
      product.Init(&tiling);
      product.SetTensorA(left.tensor());
      product.SetTensorB(right.tensor());
      product.IterateAll(result->tensor());
      pipe.Reset();
    }
  });
  EXPECT_EQ(out.Read(), c.As<float>());
  EXPECT_EQ(again.Read(), c.As<float>());
}

}  // namespace
}  // namespace belay::test
