#define CANN_ASC_USE_EXPERIMENTAL
#include "adv_api/experimental/bessel_i0.h"
#include "adv_api/experimental/bessel_i0_tiling.h"
#include "adv_api/experimental/ndtri.h"
#include "tests/adv_api/routines/harness.h"

namespace belay::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsNan;

auto About(double value) { return DoubleNear(value, std::abs(value) * 2e-7); }

TEST(BesselI0, SumsItsSeries) {
  const Numbers x = Draw<float>(64, -80, 80);
  RunWithUb([&](Ub& ub) {
    const auto y = ub.Take<float>(64), edges = ub.Take<float>(4);
    AscendC::experimental::BesselI0(y, ub.Place<float>(x));
    const Numbers result = Read(y);
    for (size_t i = 0; i < x.size(); ++i) {
      double sum = 1, term = 1;
      for (int k = 1; k < 200; ++k) sum += term *= x[i] * x[i] / (4 * k * k);
      EXPECT_THAT(result[i], About(sum)) << x[i];
    }
    AscendC::experimental::BesselI0(edges, ub.Place<float>({0, -1e30, INFINITY, NAN}), 4);
    EXPECT_THAT(Read(edges), ElementsAre(1, INFINITY, INFINITY, IsNan()));
  });
  uint32_t most = 1, least = 1;
  AscendC::experimental::GetBesselI0MaxMinTmpSize(AscendC::TensorShape({1024}), 4, false, most, least);
  EXPECT_EQ(most + least, 0);
}

TEST(Ndtri, InvertsTheNormalDistribution) {
  RunWithUb([](Ub& ub) {
    const auto p = ub.Place<float>({0, 1, 0.5, -0.25, NAN, 0.25, 0.875, 0x1p-100});
    AscendC::experimental::Ndtri(p, p);
    const Numbers x = Read(p);
    // The quartile and the last octile are from tables.
    EXPECT_THAT(x, ElementsAre(-INFINITY, INFINITY, 0, IsNan(), IsNan(), About(-0.6744897502), About(1.1503493804),
                               testing::_));
    EXPECT_NEAR(std::erfc(-x[7] / std::sqrt(2)) / 2 / 0x1p-100, 1, 1e-5);
  });
}

}  // namespace
}  // namespace belay::test
