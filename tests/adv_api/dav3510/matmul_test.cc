// Matmul on dav-3510, whose L0A has another layout and whose operands in UB have padded rows.
#include "tests/adv_api/matmul/product_case.h"

namespace belay::test {
namespace {

using namespace AscendC;

constexpr int kM = 37, kN = 24, kK = 75, kPaddedK = 80;

template <typename T, TPosition kPosition = TPosition::GM>
using Of = MatmulType<kPosition, CubeFormat::ND, T>;

class MatmulOnDav3510 : public testing::Test {
 protected:
  /// `left` gives the left operand, inside the kernel.
  template <class Left, class Right, typename Source>
  std::vector<float> Product(Cores cores, Source left) {
    TCubeTiling tiling;
    tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = tiling.depthA1 = tiling.depthB1 = 1;
    tiling.M = tiling.singleCoreM = kM, tiling.N = tiling.singleCoreN = kN;
    tiling.Ka = tiling.Kb = tiling.singleCoreK = kK;
    tiling.baseM = tiling.baseN = tiling.baseK = 32;
    const DeviceBuffer<typename Right::T> right(b.As<typename Right::T>());
    const DeviceBuffer<uint8_t> workspace(size_t{16} << 20);
    const DeviceBuffer<float> out(size_t{kM} * kN);
    RunKernel(cores, [&] {
      TPipe pipe;
      Matmul<Left, Right, Of<float>> product;
      REGIST_MATMUL_OBJ(&pipe, workspace.data(), product, &tiling);
      if (get_subblockid() != 0) return;
      product.SetTensorA(left());
      product.SetTensorB(right.tensor());
      product.IterateAll(out.tensor());
      product.End();
    });
    return out.Read();
  }

  std::mt19937 random{3};
  const Matrix a = Matrix::Random(kM, kK, random), b = Matrix::Random(kK, kN, random);
  const std::vector<float> expected = Multiply(a, b).As<float>();
};

TEST_F(MatmulOnDav3510, MultipliesTwoKindsOfFp8) {
  const DeviceBuffer<fp8_e4m3fn_t> left(a.As<fp8_e4m3fn_t>());
  EXPECT_EQ((Product<Of<fp8_e4m3fn_t>, Of<fp8_e5m2_t>>(kCubeCore, [&] { return left.tensor(); })), expected);
}

TEST_F(MatmulOnDav3510, TakesRowsFromUbThatArePaddedToBlocks) {
  const std::vector<half> padded = a.Strips(kPaddedK).As<half>();
  EXPECT_EQ((Product<Of<half, TPosition::VECOUT>, Of<half>>(kMixedCores, [&] { return PlaceInUb(64, padded); })),
            expected);
}

}  // namespace
}  // namespace belay::test
