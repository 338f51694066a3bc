#include "belay/tiling/matmul/matmul_tiling.h"

#include <gmock/gmock.h>

#include <random>

#include "belay/chip/parts.h"

namespace belay::test {
namespace {

using namespace matmul_tiling;
using AscendC::tiling::TCubeTiling;
using testing::HasSubstr;

int64_t Up(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }

MultiCoreMatmulTiling HalfProduct(int32_t m, int32_t n, int32_t k, int32_t cores) {
  MultiCoreMatmulTiling tiler;
  tiler.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
  tiler.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
  tiler.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
  tiler.SetOrgShape(m, n, k);
  tiler.SetDim(cores);
  return tiler;
}

TCubeTiling TilingOf(MatmulApiTilingBase& tiler) {
  TCubeTiling tiling;
  EXPECT_EQ(tiler.GetTiling(tiling), 0);
  return tiling;
}

/// The constraints that the documentation of TCubeTiling tabulates, with the capacities of an Ascend910B.
void ExpectLegal(const TCubeTiling& t, int64_t bits, int64_t l1_bytes) {
  EXPECT_EQ(t.baseM % 16 + t.baseN % 16 + t.baseK % (256 / bits), 0);
  EXPECT_LE(bits * t.baseM * t.baseK * t.dbL0A / 8, 65536);
  EXPECT_LE(bits * t.baseN * t.baseK * t.dbL0B / 8, 65536);
  EXPECT_LE(4 * t.baseM * t.baseN * t.dbL0C, 131072);
  EXPECT_LE(4 * t.baseN * t.isBias, 1024);
  EXPECT_LE(bits * t.baseK * (t.baseM * t.depthA1 + t.baseN * t.depthB1) / 8 + int64_t{4} * t.baseN * t.isBias,
            l1_bytes);
  EXPECT_THAT(t.depthA1, testing::AnyOf(t.stepM * t.stepKa, 2 * t.stepM * t.stepKa));
  EXPECT_THAT(t.depthB1, testing::AnyOf(t.stepN * t.stepKb, 2 * t.stepN * t.stepKb));
  const int64_t a_loads = Up(t.singleCoreK, int64_t{t.baseK} * t.stepKa),
                b_loads = Up(t.singleCoreK, int64_t{t.baseK} * t.stepKb);
  EXPECT_TRUE((a_loads == 1 || t.stepM == 1) && (b_loads == 1 || t.stepN == 1));
  EXPECT_TRUE(a_loads % b_loads == 0 || b_loads % a_loads == 0);
}

TEST(MatmulTiling, SharesOutRowsBeforeTheColumnsOfAScaledProduct) {
  MultiCoreMatmulTiling tiler(*platform_ascendc::PlatformAscendCManager::GetInstance("Ascend950PR_9589"));
  tiler.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT8_E5M2);
  tiler.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT8_E5M2);
  tiler.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
  tiler.SetMadType(MatrixMadType::MXMODE);
  tiler.SetOrgShape(64, 256, 128);
  tiler.SetDim(32);
  const TCubeTiling tiling = TilingOf(tiler);
  EXPECT_EQ(std::pair(tiling.singleCoreM, tiling.singleCoreN), std::pair(16, 256));
}

TEST(MatmulTiling, FitsTheBuffersAndCoversTheOutputOnce) {
  const std::pair<DataType, int> types[] = {
      {DataType::DT_INT4, 4}, {DataType::DT_INT8, 8}, {DataType::DT_BF16, 16}, {DataType::DT_FLOAT, 32}};
  std::mt19937 random(1);
  const auto below = [&](uint32_t limit) { return static_cast<int32_t>(random() % limit); };
  const auto length = [&] { return 1 + below(2U << below(17)); };
  for (int i = 0; i < 5000 && !HasFailure(); ++i) {
    const int32_t m = length(), n = length(), k = length(), cores = 1 + below(48);
    const int32_t l1_bytes = below(3) == 0 ? 16384 + below(400'000) : 524'032;
    const auto [type, bits] = types[below(4)];
    const bool splits_k = below(8) == 0;
    SCOPED_TRACE(testing::PrintToString(std::tuple(i, m, n, k, cores, bits)));
    MultiCoreMatmulTiling tiler = HalfProduct(m, n, k, cores);
    tiler.SetAType(TPosition::GM, CubeFormat::ND, type, bits != 4 && below(2) == 0);
    tiler.SetBType(TPosition::GM, CubeFormat::ND, type, below(2) == 0);
    tiler.EnableBias(below(2) == 0);
    tiler.SetBufferSpace(l1_bytes);
    tiler.EnableMultiCoreSplitK(splits_k);
    const TCubeTiling t = TilingOf(tiler);
    ASSERT_GT(t.usedCoreNum, 0);
    ExpectLegal(t, bits, l1_bytes);
    EXPECT_LE(t.usedCoreNum, cores);
    EXPECT_EQ(t.usedCoreNum, Up(m, t.singleCoreM) * Up(n, t.singleCoreN) * Up(k, t.singleCoreK));
    EXPECT_TRUE(t.singleCoreM <= m && t.singleCoreN <= n && (splits_k ? t.singleCoreK <= k : t.singleCoreK == k));
  }
}

TEST(MatmulTiling, KeepsEveryCoreBusyWithTheRecommendedBlocks) {
  MultiCoreMatmulTiling tiler = HalfProduct(6144, 4096, 4096, 24);
  const TCubeTiling t = TilingOf(tiler);
  EXPECT_EQ(t.usedCoreNum, 24);
  EXPECT_THAT((std::array{t.baseM * t.baseN, t.baseK, t.dbL0A, t.dbL0B}), testing::ElementsAre(128 * 256, 64, 2, 2));
}

TEST(MatmulTiling, CutsASmallProductEvenlyAndRowsFirst) {
  MultiCoreMatmulTiling square = HalfProduct(512, 512, 128, 2), small = HalfProduct(256, 512, 192, 24);
  EXPECT_EQ(TilingOf(square).singleCoreM, 256);
  EXPECT_EQ(256 % TilingOf(small).singleCoreM + 512 % TilingOf(small).singleCoreN, 0);
}

TEST(MatmulTiling, LeavesAOperandInTscmWhole) {
  MultiCoreMatmulTiling tiler = HalfProduct(64, 64, 64, 24);
  tiler.SetAType(TPosition::TSCM, CubeFormat::NZ, DataType::DT_FLOAT16);
  EXPECT_EQ(TilingOf(tiler).singleCoreM, 64);
}

TEST(MatmulTiling, SharesOutKOnlyWhenAllowed) {
  MultiCoreMatmulTiling tiler = HalfProduct(16, 16, 4096, 8);
  EXPECT_EQ(TilingOf(tiler).usedCoreNum, 1);
  tiler.EnableMultiCoreSplitK(true);
  EXPECT_EQ(TilingOf(tiler).singleCoreK, 512);
}

TEST(MatmulTiling, SharesOutKEvenlyWhereMoreCoresGainLittle) {
  MultiCoreMatmulTiling tiler = HalfProduct(16, 16, 1024, 24);
  tiler.EnableMultiCoreSplitK(true);
  const auto tiling = TilingOf(tiler);
  EXPECT_GT(tiling.usedCoreNum, 1);
  EXPECT_EQ(tiling.usedCoreNum * tiling.singleCoreK, 1024);
}

TEST(MatmulTiling, KeepsWhatTheCallerFixed) {
  MultiCoreMatmulTiling tiler = HalfProduct(1000, 3000, 500, 20);
  tiler.SetFixSplit(80, 64);
  tiler.SetSingleShape(500);
  tiler.SetAlignSplit(-1, 192, -1);
  tiler.SetTraverse(MatrixTraverse::FIRSTN);
  optiling::TCubeTiling host;
  ASSERT_EQ(tiler.GetTiling(host), 0);
  TCubeTiling t;
  host.SaveToBuffer(&t, host.GetDataSize());
  EXPECT_THAT((std::array{t.baseM, host.get_baseN(), t.singleCoreM, t.singleCoreN % 192, t.iterateOrder}),
              testing::ElementsAre(80, 64, 500, 0, 1));
}

TEST(MatmulTiling, NamesTheLimitThatARequestBreaks) {
  using Change = void (*)(MultiCoreMatmulTiling&);
  const std::pair<const char*, Change> cases[] = {
      {"M is 0", [](auto& tiler) { tiler.SetShape(0, 1, 1); }},
      {"N is -5", [](auto& tiler) { tiler.SetOrgShape(1, -5, 1); }},
      {"K is 2147483647", [](auto& tiler) { tiler.SetShape(1, 1, INT32_MAX); }},
      {"0 cores", [](auto& tiler) { tiler.SetDim(0); }},
      {"fit in L0C", [](auto& tiler) { tiler.SetFixSplit(256, 256); }},
      {"fit in L0A", [](auto& tiler) { tiler.SetFixSplit(256, 16, 256); }},
      {"fit in L1", [](auto& tiler) { tiler.SetBufferSpace(1000); }},
      {"baseN is 512", [](auto& tiler) { tiler.EnableBias(true), tiler.SetFixSplit(16, 512); }},
      {"cannot cover", [](auto& tiler) { tiler.SetSingleRange(256, 256); }},
      {"same type", [](auto& tiler) { tiler.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_INT8); }},
  };
  for (const auto& [words, change] : cases) {
    MultiCoreMatmulTiling tiler = HalfProduct(1024, 1024, 1024, 4);
    TCubeTiling tiling;
    testing::internal::CaptureStderr();
    change(tiler);
    EXPECT_EQ(tiler.GetTiling(tiling), -1);
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr(words));
  }
}

TEST(Platform, LeavesOutTheUbThatDav3510Reserves) {
  fe::PlatFormInfos info(*detail::FindPart("Ascend950PR_9589"));
  uint64_t size = 0;
  platform_ascendc::PlatformAscendC(&info).GetCoreMemSize(platform_ascendc::CoreMemType::UB, size);
  EXPECT_EQ(size, 248 * 1024);
}

TEST(Platform, DescribesAPartByName) {
  using namespace platform_ascendc;
  fe::PlatFormInfos info(*detail::FindPart("Ascend910B4"));
  PlatformAscendC platform(&info);
  EXPECT_EQ(platform.GetCoreNumAic(), 20);
  EXPECT_EQ(platform.CalcTschNumBlocks(39, 20, 40), 20);
  EXPECT_EQ(platform.CalcTschNumBlocks(41, 20, 40), 0);
  uint64_t size = 0;
  platform.ReserveLocalMemory(ReservedSize::RESERVED_SIZE_16K);
  platform.GetCoreMemSize(CoreMemType::UB, size);
  EXPECT_EQ(size, 176 * 1024 - 256);
}

TEST(MatmulTiling, LeavesHalfOfL1ToEachOfTwoStreamedOperands) {
  matmul_tiling::MatmulApiTiling tiler;
  tiler.SetAType(matmul_tiling::TPosition::GM, matmul_tiling::CubeFormat::ND, matmul_tiling::DataType::DT_FLOAT16);
  tiler.SetBType(matmul_tiling::TPosition::GM, matmul_tiling::CubeFormat::ND, matmul_tiling::DataType::DT_FLOAT16);
  tiler.SetOrgShape(2048, 2048, 8192);
  tiler.SetFixSplit(128, 256, 64);
  optiling::TCubeTiling tiling;
  ASSERT_EQ(tiler.GetTiling(tiling), 0);
  EXPECT_EQ(tiling.get_depthB1() * 256 * 64 * 2, 256 * 1024);
  EXPECT_LE(tiling.get_depthA1() * 128 * 64 * 2, 256 * 1024);
}

TEST(MatmulTiling, GivesEachCoreAnEqualShareOfPlainRows) {
  MultiCoreMatmulTiling rows = HalfProduct(1000, 16, 4096, 8);
  EXPECT_EQ(TilingOf(rows).singleCoreM, 125);
  MultiCoreMatmulTiling fractals = HalfProduct(1000, 16, 4096, 8);
  fractals.SetAType(TPosition::GM, CubeFormat::NZ, DataType::DT_FLOAT16);
  EXPECT_EQ(TilingOf(fractals).singleCoreM, 128);
}

TEST(MatmulTiling, WarnsOfAFixedBaseAboveTheShape) {
  const auto log_of = [](int32_t base) {
    MultiCoreMatmulTiling tiler = HalfProduct(60, 64, 64, 1);
    tiler.SetFixSplit(base, 64, -1);
    testing::internal::CaptureStderr();
    EXPECT_EQ(TilingOf(tiler).baseM, base);
    return testing::internal::GetCapturedStderr();
  };
  EXPECT_EQ(log_of(64), "");
  EXPECT_THAT(log_of(128), HasSubstr("warning: GetTiling: SetFixSplit gave baseM = 128"));
}

}  // namespace
}  // namespace belay::test
