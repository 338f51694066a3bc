// The search that stands in for the vendor's closed tiling of matrix products.
#include "belay/tiling/op/stand_ins/product_tiling.h"

#include <gmock/gmock.h>

#include "tests/support/random.h"
#include "tiling/context/context_builder.h"

namespace belay::test {
namespace {

/// The capacities are those of the Ascend910B1, from the vendor's specification.
TEST(ProductTiling, FitsTheCoresAndTheirMemories) {
  constexpr int64_t kFractalBytes = 512, kProductFractalBytes = 1024, kKiB = 1024;
  const auto holder =
      context_ascendc::ContextBuilder().NodeIoNum(0, 0).AddPlatformInfo("Ascend910B1").BuildTilingContext();
  Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    const detail::ProductShape shape = {.batch = trial % 2 == 0 ? 1 : random.Between(2, 40),
                                        .m = random.Between(1, 3000),
                                        .n = random.Between(1, 3000),
                                        .k = random.Between(1, 3000),
                                        .type = trial % 3 == 0 ? ge::DT_INT8 : ge::DT_FLOAT16,
                                        .transposes_b = trial % 5 == 0};
    const auto found = detail::TileProduct(*holder->GetContext<gert::TilingContext>(), shape);
    ASSERT_TRUE(found) << trial;
    const detail::ProductTiling tiling = found.value_or(detail::ProductTiling{});
    EXPECT_THAT(tiling.batch_cores * tiling.m_cores * tiling.n_cores, testing::AllOf(testing::Ge(1), testing::Le(24)));
    EXPECT_LE(std::max(tiling.m_fractals, tiling.n_fractals) * tiling.k_fractals * kFractalBytes, 64 * kKiB);
    EXPECT_LE(tiling.m_fractals * tiling.n_fractals * tiling.accumulators * kProductFractalBytes, 128 * kKiB);
    const int64_t left = tiling.a_slots * tiling.m_step * tiling.a_k_step * tiling.m_fractals;
    const int64_t right = tiling.b_slots * tiling.n_step * tiling.b_k_step * tiling.n_fractals;
    EXPECT_LE((left + right) * tiling.k_fractals * kFractalBytes, 512 * kKiB);
  }
}

}  // namespace
}  // namespace belay::test
