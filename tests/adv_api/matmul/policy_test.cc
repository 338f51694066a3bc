// Policies with modules of the program's own.
#include "belay/basic_api/system/core_index.h"
#include "tests/adv_api/matmul/product_case.h"

namespace belay::test {
namespace {

using namespace AscendC;
using namespace AscendC::Impl::Detail;

constexpr int kM = 40, kN = 32, kK = 48, kBase = 16;

template <typename T>
using Of = MatmulType<TPosition::GM, CubeFormat::ND, T>;

struct Calls {
  int loads = 0, releases = 0, stores = 0, ends = 0;
};
Calls calls;

/// Loads the row of blocks of A that is a number of rows further down, going round. The context holds that number.
template <typename IMPL, class INPUT_TYPE>
class RotatingLoader {
  MATMUL_USE_MODULE(Context);
  MATMUL_USE_MODULE(MatmulUserDefineInfo);
  MATMUL_USE_MODULE_ON(DataCopyUtils, InputTypeTag::A);
  MATMUL_USE_MODULE_ON(CopyCubeInParams, InputTypeTag::A);

 public:
  void Init() { GetTPipePtr()->InitBuffer(queue_, 1, MATMUL_MODULE(CopyCubeInParams)->GetBufferSize() * sizeof(half)); }
  void SetInput(const GlobalTensor<half>& matrix, bool is_transposed) {
    MATMUL_MODULE(DataCopyUtils)->SetGlobalTensor(matrix, is_transposed);
    MATMUL_MODULE(Context)->rotation = MATMUL_MODULE(MatmulUserDefineInfo)->GetSelfDefineData();
  }
  LocalTensor<half> LoadData(int32_t row, int32_t column, int32_t height, int32_t width) {
    ++calls.loads;
    // The last row of blocks is a tail, and stays where it is.
    const int32_t whole_rows = MATMUL_MODULE(CopyCubeInParams)->GetSingleHeight() / kBase;
    const int32_t source = row < whole_rows ? (row + MATMUL_MODULE(Context)->rotation) % whole_rows : row;
    const LocalTensor<half> tile = queue_.AllocTensor<half>();
    MATMUL_MODULE(DataCopyUtils)->CopyTileToCube(tile, source, column, height, width);
    queue_.EnQue(tile);
    return queue_.DeQue<half>();
  }
  void ClearLoadData(LocalTensor<half> tile, int32_t /*row*/, int32_t /*column*/) {
    ++calls.releases;
    queue_.FreeTensor(tile);
  }
  void Destroy() { ++calls.ends; }

 private:
  TQue<TPosition::A1, 1> queue_;
};

/// Stores the columns of blocks in the opposite order.
template <typename IMPL, class A_TYPE, class C_TYPE, const auto& MM_CFG>
class MirroringStorer {
  MATMUL_USE_MODULE(MatmulShapeInfo);

 public:
  template <bool enSequentialWrite>
  void Copy(const GlobalTensor<float>& dst, const LocalTensor<float>& block, int32_t row, int32_t column,
            int32_t height, int32_t width, int32_t bands, int32_t strips) {
    ++calls.stores;
    const int32_t pitch = MATMUL_MODULE(MatmulShapeInfo)->GetOrgN();
    FixpipeParamsUtil<A_TYPE, C_TYPE, MM_CFG, MatmulFeatureTrait<MM_CFG>::GetFixpipeParamsType()> fixpipe(
        width, height, strips, bands, height, pitch);
    fixpipe.FixpipeOut(dst[row * kBase * pitch + pitch - (column + 1) * kBase], block);
  }
  template <bool enSequentialWrite, typename... Rest>
  void Copy(const LocalTensor<float>& /*dst*/, const Rest&... /*rest*/) {
    FAIL() << "C is in global memory";
  }
};

template <const auto& MM_CFG, typename IMPL, typename A_TYPE, typename B_TYPE, typename C_TYPE, typename BIAS_TYPE>
struct OwnPolicy : MatmulPolicy<MM_CFG, IMPL, A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE> {
  struct Context {
    int32_t rotation = 0;
  };
  using CopyCubeInA = RotatingLoader<IMPL, A_TYPE>;
  using CopyCubeOut = MirroringStorer<IMPL, A_TYPE, C_TYPE, MM_CFG>;
};

TEST(MatmulPolicy, RunsTheProgramsOwnLoaderAndStorerOnTheCubeCore) {
  std::mt19937 random(1);
  const Matrix a = Matrix::Random(kM, kK, random), b = Matrix::Random(kK, kN, random), c = Multiply(a, b);
  Matrix expected(kM, kN);
  for (int i = 0; i < kM * kN; ++i) {
    const int row = i / kN;
    expected.values[i] = c.at(row < 2 * kBase ? (row + kBase) % (2 * kBase) : row, (i % kN + kBase) % kN);
  }
  TCubeTiling tiling;
  tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = tiling.depthA1 = tiling.depthB1 = 1;
  tiling.M = tiling.singleCoreM = kM;
  tiling.N = tiling.singleCoreN = kN;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = kK;
  tiling.baseM = tiling.baseN = tiling.baseK = kBase;

  for (const Cores cores : {kCubeCore, kMixedCores}) {
    const DeviceBuffer<half> left{a.As<half>()}, right{b.As<half>()};
    const DeviceBuffer<float> out{size_t{kM} * kN};
    calls = {};
    RunKernel(cores, [&] {
      TPipe pipe;
      Matmul<Of<half>, Of<half>, Of<float>, Of<float>, CFG_NORM, MatmulCallBackFunc<>, OwnPolicy> product;
      REGIST_MATMUL_OBJ(&pipe, nullptr, product, &tiling);
      if (GetSubBlockIdx() != 0) return;
      product.SetSelfDefineData(1);
      product.SetTensorA(left.tensor());
      product.SetTensorB(right.tensor());
      product.IterateAll(out.tensor());
      product.End();
    });
    EXPECT_EQ(out.Read(), expected.As<float>());
    // C has 3 by 2 blocks, and each takes 3 steps along K.
    EXPECT_THAT(calls, testing::FieldsAre(18, 18, 6, 1));
  }
}

}  // namespace
}  // namespace belay::test
