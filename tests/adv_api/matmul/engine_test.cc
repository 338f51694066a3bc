// Runs the engine under Matmul with types and configurations chosen at random, and tilings from the host's search.
#include "tests/adv_api/matmul/product_case.h"

namespace belay::test {
namespace {

using namespace belay::detail;
using namespace belay::detail::gemm;
namespace host = matmul_tiling;

struct Case {
  int32_t m, n, k, cores;
  DataType type;
  host::DataType host_type;
  bool a_transposed, b_transposed, a_nz, b_nz, has_bias, mdl, served, by_block;
  int32_t l1_bytes, base_m, base_n;
  MatmulConfig config = CFG_NORM;
};

Case RandomCase(std::mt19937& random) {
  const std::pair<DataType, host::DataType> types[] = {{DataType::kInt4, host::DataType::DT_INT4},
                                                       {DataType::kInt8, host::DataType::DT_INT8},
                                                       {DataType::kHalf, host::DataType::DT_FLOAT16},
                                                       {DataType::kBFloat16, host::DataType::DT_BF16},
                                                       {DataType::kFloat, host::DataType::DT_FLOAT}};
  const auto below = [&](uint32_t limit) { return static_cast<int32_t>(random() % limit); };
  const auto one_in = [&](uint32_t chances) { return below(chances) == 0; };
  const auto [type, host_type] = types[below(5)];
  const bool nibbles = type == DataType::kInt4;
  const auto length = [&](bool even) {
    return (one_in(4) ? 1 + 16 * below(5) : 1 + below(one_in(5) ? 400 : 100)) * (even ? 2 : 1);
  };
  Case c = {length(false),
            length(nibbles),
            length(nibbles),
            1 + below(4),
            type,
            host_type,
            !nibbles && one_in(2),
            one_in(2),
            one_in(4),
            one_in(4),
            one_in(2),
            one_in(2),
            one_in(3),
            one_in(4),
            one_in(2) ? 24'000 + below(40'000) : -1,
            -1,
            -1};
  // Blocks of 48 end in the middle of a square of bytes.
  if (one_in(2) && !c.a_nz && !c.b_nz) c.base_m = 16 + 16 * below(3), c.base_n = 16 + 16 * below(3);
  c.config = c.mdl ? CFG_MDL : CFG_NORM;
  c.config.enUnitFlag = one_in(2);
  c.config.isA2B2Shared = one_in(3);
  c.config.doMTE2Preload = below(3);
  if (!c.by_block && one_in(3)) {
    c.config.scheduleType = ScheduleType::OUTER_PRODUCT;
    c.config.iterateOrder = one_in(2) ? IterateOrder::ORDER_M : IterateOrder::ORDER_N;
  }
  return c;
}

TCubeTiling TilingOf(const Case& c) {
  host::MultiCoreMatmulTiling tiler;
  tiler.SetAType(host::TPosition::GM, c.a_nz ? host::CubeFormat::NZ : host::CubeFormat::ND, c.host_type,
                 c.a_transposed);
  tiler.SetBType(host::TPosition::GM, c.b_nz ? host::CubeFormat::NZ : host::CubeFormat::ND, c.host_type,
                 c.b_transposed);
  tiler.SetOrgShape(c.m, c.n, c.k);
  tiler.SetDim(c.cores);
  tiler.EnableBias(c.has_bias);
  tiler.SetBufferSpace(c.l1_bytes);
  tiler.SetFixSplit(c.base_m, c.base_n);
  TCubeTiling tiling;
  EXPECT_EQ(tiler.GetTiling(tiling), 0);
  return tiling;
}

/// An operand in global memory, whose outer axis runs down the rows of `outer_by_k`.
class StoredOperand {
 public:
  StoredOperand(const Matrix& outer_by_k, DataType type, bool k_is_inner, bool nz)
      : bits_(BitsOf(type)), buffer_(Stored(outer_by_k, k_is_inner, nz).Packed(type)) {
    const int64_t k = outer_by_k.columns;
    outer_pitch_ = nz ? (k_is_inner ? 256 / bits_ : (k + 15) / 16 * 16) : (k_is_inner ? k : 1);
  }

  Address From(int64_t outer) const { return AddressOf(buffer_.tensor()[outer * outer_pitch_ * bits_ / 8]); }

 private:
  Matrix Stored(const Matrix& outer_by_k, bool k_is_inner, bool nz) const {
    const Matrix rows = k_is_inner ? outer_by_k : outer_by_k.Transposed();
    return nz ? rows.Strips(256 / bits_) : rows;
  }

  int64_t bits_, outer_pitch_;
  DeviceBuffer<uint8_t> buffer_;
};

void ExpectExactProduct(const Case& c, std::mt19937& random) {
  const Matrix a = Matrix::Random(c.m, c.k, random), b = Matrix::Random(c.k, c.n, random),
               bias = Matrix::Random(1, c.n, random);
  const DataType result = ProductTypeOf(c.type);
  const StoredOperand left(a, c.type, !c.a_transposed, c.a_nz), right(b.Transposed(), c.type, c.b_transposed, c.b_nz);
  const DeviceBuffer<uint8_t> row(bias.Packed(result)), output(size_t{4} * c.m * c.n, 0xEE);
  const TCubeTiling tiling = TilingOf(c);
  const auto kind_of = [](DataType type, bool nz) {
    return MatrixKind{type, nz ? CubeFormat::NZ : CubeFormat::ND, LayoutMode::NONE, Memory::kGlobal};
  };
  const ProductKind kind = {kind_of(c.type, c.a_nz), kind_of(c.type, c.b_nz), kind_of(result, false),
                            kind_of(result, false), c.config};

  Cores cores = c.served ? kMixedCores : kCubeCore;
  cores.blocks = c.served ? (tiling.usedCoreNum + 1) / 2 : tiling.usedCoreNum;
  RunKernel(cores, [&] {
    AscendC::TPipe pipe;
    MatmulObject matmul(kind, UnregisteredLink());
    MatmulSession session(nullptr, false);
    session.Add(matmul);
    matmul.Init(tiling);
    const auto core = static_cast<int32_t>(CurrentCore().place.index());
    if (session.Start() || core >= tiling.usedCoreNum) return;
    const int32_t rows_of_cores = CeilDivide(c.m, tiling.singleCoreM);
    const int32_t first_row = core % rows_of_cores * tiling.singleCoreM,
                  first_column = core / rows_of_cores * tiling.singleCoreN;
    matmul.SetShape(std::min(tiling.singleCoreM, c.m - first_row), std::min(tiling.singleCoreN, c.n - first_column),
                    -1);
    matmul.SetInput(&Product::a, left.From(first_row), c.a_transposed);
    matmul.SetInput(&Product::b, right.From(first_column), c.b_transposed);
    if (c.has_bias) matmul.SetBias(AddressOf(row.tensor<float>()[first_column]));
    const Destination to = {AddressOf(output.tensor<float>()[int64_t{first_row} * c.n + first_column])};
    while (c.by_block && matmul.Iterate({})) matmul.GetBlock(to, Waiting::kNow);
    if (!c.by_block) matmul.IterateAll(to, Waiting::kNow);
    matmul.End();
  });
  // Sums of small integers are exact, and adding zero leaves no negative zero to tell apart.
  EXPECT_TRUE(output.Read() == Multiply(a, b, c.has_bias ? &bias : nullptr).Packed(result))
      << NameOf(c.type)
      << testing::PrintToString(std::tuple(c.m, c.n, c.k, c.a_transposed, c.b_transposed, c.a_nz, c.b_nz, c.mdl,
                                           tiling.baseM, tiling.baseN, tiling.baseK));
}

TEST(MatmulEngine, MatchesTheExactProductOnRandomShapesAndLayouts) {
  std::mt19937 random(7);
  for (int i = 0; i < 600 && !HasFailure(); ++i) {
    SCOPED_TRACE(i);
    ExpectExactProduct(RandomCase(random), random);
  }
}

}  // namespace
}  // namespace belay::test
