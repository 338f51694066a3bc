// The forms of Matmul that dav-3510 adds, each against a product in double precision.
#include <cmath>

#include "belay/basic_api/system/core_index.h"
#include "tests/adv_api/matmul/product_case.h"

namespace belay::test {
namespace {

using namespace AscendC;

template <typename T, CubeFormat kFormat = CubeFormat::ND>
using InGlobal = MatmulType<TPosition::GM, kFormat, T, true>;

TCubeTiling TilingOf(int m, int n, int k, int base_m, int base_n, int base_k) {
  TCubeTiling tiling;
  tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = tiling.depthA1 = tiling.depthB1 = 1;
  tiling.M = tiling.singleCoreM = m;
  tiling.N = tiling.singleCoreN = n;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = k;
  tiling.baseM = base_m;
  tiling.baseN = base_n;
  tiling.baseK = base_k;
  return tiling;
}

/// The scales of an MX operand: a power of two for each 32 elements along K, on each line (a row of A or a column of
/// B).
class Scales {
 public:
  Scales(int64_t lines, int64_t k, std::mt19937& random) : exponents_(lines, k / 32) {
    for (double& exponent : exponents_.values) exponent = static_cast<double>(random() % 5) - 2;
  }

  Matrix Applied(Matrix lines_by_k) const {
    for (int64_t line = 0; line < lines_by_k.rows; ++line) {
      for (int64_t k = 0; k < lines_by_k.columns; ++k) lines_by_k.at(line, k) *= std::exp2(exponents_.at(line, k / 32));
    }
    return lines_by_k;
  }

  /// As fp8_e8m0_t, whose bias is 127: [lines, K / 64, 2] if `k_is_inner`, and otherwise [K / 64, lines, 2].
  std::vector<uint8_t> Bytes(bool k_is_inner) const {
    std::vector<uint8_t> bytes(exponents_.values.size());
    for (int64_t line = 0; line < exponents_.rows; ++line) {
      for (int64_t i = 0; i < exponents_.columns; ++i) {
        const int64_t at = k_is_inner ? line * exponents_.columns + i : (i / 2 * exponents_.rows + line) * 2 + i % 2;
        bytes[at] = static_cast<uint8_t>(127 + exponents_.at(line, i));
      }
    }
    return bytes;
  }

 private:
  Matrix exponents_;
};

template <typename T>
using Scaled = MatmulTypeWithScale<TPosition::GM, TPosition::GM, CubeFormat::ND, T, true>;
using MxMatmul = Matmul<Scaled<fp8_e4m3fn_t>, Scaled<fp8_e5m2_t>, InGlobal<float>, InGlobal<float>, CFG_NORM,
                        MatmulCallBackFunc<>, Impl::Detail::MatmulWithScalePolicy>;

TEST(MxMatmul, ScalesEach32ElementsAlongKInEveryTransposition) {
  constexpr int kM = 40, kN = 72, kK = 320;
  std::mt19937 random(5);
  const Matrix a = Matrix::Random(kM, kK, random), b = Matrix::Random(kK, kN, random);
  const Matrix bias = Matrix::Random(1, kN, random);
  const Scales a_scales(kM, kK, random), b_scales(kN, kK, random);
  const Matrix expected = Multiply(a_scales.Applied(a), b_scales.Applied(b.Transposed()).Transposed(), &bias);
  TCubeTiling tiling = TilingOf(kM, kN, kK, 32, 64, 128);
  tiling.isBias = 1;
  for (int choice = 0; choice < 32; ++choice) {
    SCOPED_TRACE(choice);
    const bool transposes_a = (choice & 1) != 0, transposes_b = (choice & 2) != 0;
    const bool transposes_a_scales = (choice & 4) != 0, transposes_b_scales = (choice & 8) != 0;
    const DeviceBuffer<fp8_e4m3fn_t> left((transposes_a ? a.Transposed() : a).As<fp8_e4m3fn_t>());
    const DeviceBuffer<fp8_e5m2_t> right((transposes_b ? b.Transposed() : b).As<fp8_e5m2_t>());
    const DeviceBuffer<uint8_t> left_scales(a_scales.Bytes(!transposes_a_scales));
    const DeviceBuffer<uint8_t> right_scales(b_scales.Bytes(transposes_b_scales));
    const DeviceBuffer<float> row(bias.As<float>()), out(size_t{kM} * kN);
    RunKernel((choice & 16) != 0 ? kMixedCores : kCubeCore, [&] {
      TPipe pipe;
      MxMatmul product;
      REGIST_MATMUL_OBJ(&pipe, nullptr, product, &tiling);
      if (GetSubBlockIdx() != 0) return;
      product.SetTensorA(left.tensor(), transposes_a);
      product.SetTensorB(right.tensor(), transposes_b);
      product.SetTensorScaleA(left_scales.tensor<fp8_e8m0_t>(), transposes_a_scales);
      product.SetTensorScaleB(right_scales.tensor<fp8_e8m0_t>(), transposes_b_scales);
      product.SetBias(row.tensor());
      product.IterateAll(out.tensor());
      product.End();
    });
    ASSERT_EQ(out.Read(), expected.As<float>());
  }
}

TEST(MxMatmul, NamesTheScalesThatWereNeverSet) {
  const TCubeTiling tiling = TilingOf(16, 16, 64, 16, 16, 64);
  const DeviceBuffer<uint8_t> zeros(1024);
  const auto body = [&] {
    TPipe pipe;
    MxMatmul product;
    REGIST_MATMUL_OBJ(&pipe, nullptr, product, &tiling);
    product.SetTensorA(zeros.tensor<fp8_e4m3fn_t>());
    product.SetTensorB(zeros.tensor<fp8_e5m2_t>());
    product.SetTensorScaleA(zeros.tensor<fp8_e8m0_t>());
    product.IterateAll(zeros.tensor<float>());
  };
  EXPECT_THAT(TryKernel(kCubeCore, body), Finds("bad-parameter", "SetTensorScaleB has not been called"));
}

template <CubeFormat kA, CubeFormat kB, CubeFormat kC>
void ExpectProductInFormats() {
  constexpr int kM = 37, kN = 50, kK = 75;
  std::mt19937 random(6);
  const Matrix a = Matrix::Random(kM, kK, random), b = Matrix::Random(kK, kN, random);
  const auto stored = [](const Matrix& matrix, CubeFormat format) {
    return format == CubeFormat::COLUMN_MAJOR ? matrix.Transposed() : matrix;
  };
  const DeviceBuffer<half> left(stored(a, kA).template As<half>()), right(stored(b, kB).template As<half>());
  const DeviceBuffer<float> out(size_t{kM} * kN);
  const TCubeTiling tiling = TilingOf(kM, kN, kK, 32, 32, 32);
  RunKernel(kCubeCore, [&] {
    TPipe pipe;
    MatmulImpl<InGlobal<half, kA>, InGlobal<half, kB>, InGlobal<float, kC>> product;
    product.Init(&tiling);
    product.SetTensorA(left.tensor());
    product.SetTensorB(right.tensor());
    product.IterateAll(out.tensor());
    product.End();
  });
  EXPECT_EQ(out.Read(), stored(Multiply(a, b), kC).template As<float>());
}

TEST(ColumnMajorMatmul, ReadsAndWritesEachOperandDownItsColumns) {
  constexpr CubeFormat kRows = CubeFormat::ND, kColumns = CubeFormat::COLUMN_MAJOR;
  ExpectProductInFormats<kColumns, kRows, kRows>();
  ExpectProductInFormats<kRows, kColumns, kRows>();
  ExpectProductInFormats<kRows, kRows, kColumns>();
}

/// Two blocks of 32 by 64, one below the other, of which each vector core must get `rows` by `columns`.
template <template <const auto&, typename...> class Policy>
void ExpectHalves(int rows, int columns) {
  constexpr int kM = 64, kN = 64, kK = 48, kBaseM = 32;
  using Shared = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NONE, true>;
  using InUb = MatmulType<TPosition::VECIN, CubeFormat::ND, float>;
  std::mt19937 random(7);
  const Matrix a = Matrix::Random(kM, kK, random), b = Matrix::Random(kK, kN, random), c = Multiply(a, b);
  const DeviceBuffer<half> left(a.As<half>()), right(b.As<half>());
  const TCubeTiling tiling = TilingOf(kM, kN, kK, kBaseM, kN, 32);
  std::vector<float> received[2];
  RunKernel(kMixedCores, [&] {
    TPipe pipe;
    Matmul<Shared, Shared, InUb, InGlobal<float>, CFG_NORM, MatmulCallBackFunc<>, Policy> product;
    REGIST_MATMUL_OBJ(&pipe, nullptr, product, &tiling);
    product.SetTensorA(left.tensor());
    product.SetTensorB(right.tensor());
    const LocalTensor<float> block(TPosition::VECIN, 0, rows * columns);
    while (product.Iterate()) {
      product.GetTensorC(block, 0, true);
      std::ranges::copy(ReadOnChip(block), std::back_inserter(received[GetSubBlockIdx()]));
    }
    product.End();
  });
  for (const int core : {0, 1}) {
    std::vector<float> expected;
    for (int top = 0; top < kM; top += kBaseM) {
      for (int i = 0; i < rows * columns; ++i) {
        expected.push_back(
            static_cast<float>(c.at(top + core * (kBaseM - rows) + i / columns, core * (kN - columns) + i % columns)));
      }
    }
    EXPECT_EQ(received[core], expected) << "on vector core " << core;
  }
}

TEST(SplitPolicies, GiveEachVectorCoreHalfOfTheRows) { ExpectHalves<Impl::Detail::SplitMMatmulPolicy>(16, 64); }

TEST(SplitPolicies, GiveEachVectorCoreHalfOfTheColumns) { ExpectHalves<Impl::Detail::SplitNMatmulPolicy>(32, 32); }

}  // namespace
}  // namespace belay::test
