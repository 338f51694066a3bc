// References are long double. An inverse function is judged by its forward function at the result's neighbours.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "belay/basic_api/scalar/integer.h"
#include "belay/c_api/simt/classic.h"
#include "simt_api/asc_simt.h"
#include "tests/support/device.h"
#include "tests/support/numbers.h"
#include "tests/support/random.h"

namespace belay::test {
namespace {

namespace Simt = AscendC::Simt;
constexpr Exact kPi = std::numbers::pi_v<Exact>;

Exact BesselI(int order, Exact x) {
  Exact sum = 0, term = order == 0 ? 1 : x / 2;
  for (int k = 1; k < 300; term *= x * x / (4.0L * k * (k + order)), ++k) sum += term;
  return sum;
}

/// Points all over the range, and near zero at every scale.
std::vector<float> Samples(double low, double high) {
  Random random(1);
  std::vector<float> samples;
  for (int i = 0; i < 2000; ++i) {
    const double uniform = low + (high - low) * (random.Between<double>(1, (1 << 30) - 1) / (1 << 30));
    samples.push_back(i % 2 == 0 || low > 0 ? uniform : std::ldexp(uniform, -random.Between<int>(0, 30)));
  }
  return samples;
}

bool IsWithin(Exact got, Exact exact, int fraction_bits, int min_exponent, Exact ulps) {
  return std::fabs(got - exact) <= ulps * std::ldexp(1.0L, std::max(std::ilogb(exact), min_exponent) - fraction_bits);
}

TEST(SimtMath, FlushesSubnormalsOnlyOnTheDevice) {
  RunKernel([] {
    EXPECT_EQ(expf(-100), 0);
    EXPECT_EQ(exp2f(-126), 0x1p-126F);
    EXPECT_EQ(sqrtf(0x1p-130F), 0);
    EXPECT_EQ(rsqrtf(0x1p-130F), INFINITY);
    EXPECT_EQ(powf(2, -130), 0);
    EXPECT_TRUE(std::signbit(fdividef(-0x1p-126F, 4)));
    EXPECT_EQ(fdividef(-0x1p-126F, 4), 0);
  });
  EXPECT_GT(expf(-100), 0);
}

struct Function {
  const char* name;
  float (*c_style)(float);
  float (*classic)(float);
  Exact (*reference)(Exact);
  double low, high;
};

#define ROW(Name, name, reference, low, high) \
  {#name, [](float x) { return name##f(x); }, Simt::Name<float>, [](Exact x) -> Exact { return reference; }, low, high}
#define LIKE_C(Name, name, low, high) ROW(Name, name, name##l(x), low, high)

TEST(SimtMath, IsWithinOneUlpOfFloat) {
  const Function functions[] = {
      LIKE_C(Exp, exp, -100, 88),
      LIKE_C(Exp2, exp2, -140, 127),
      LIKE_C(Exp10, exp10, -44, 38),
      LIKE_C(Expm1, expm1, -20, 80),
      LIKE_C(Log, log, 0, 1e6),
      LIKE_C(Log2, log2, 0, 9),
      LIKE_C(Log10, log10, 0, 1e3),
      LIKE_C(Log1p, log1p, -1, 9),
      LIKE_C(Logb, logb, -1e9, 1e9),
      LIKE_C(Sin, sin, -1e4, 1e4),
      LIKE_C(Cos, cos, -1e4, 1e4),
      LIKE_C(Tan, tan, -1e4, 1e4),
      LIKE_C(Asin, asin, -1, 1),
      LIKE_C(Acos, acos, -1, 1),
      LIKE_C(Atan, atan, -99, 99),
      LIKE_C(Sinh, sinh, -88, 88),
      LIKE_C(Cosh, cosh, -88, 88),
      LIKE_C(Tanh, tanh, -9, 9),
      LIKE_C(Asinh, asinh, -99, 99),
      LIKE_C(Acosh, acosh, 1, 99),
      LIKE_C(Atanh, atanh, -1, 1),
      LIKE_C(Sqrt, sqrt, 0, 1e9),
      LIKE_C(Cbrt, cbrt, -1e9, 1e9),
      LIKE_C(Erf, erf, -4, 4),
      LIKE_C(Erfc, erfc, -4, 10),
      LIKE_C(Tgamma, tgamma, -20, 34),
      LIKE_C(Lgamma, lgamma, -20, 1e3),
      LIKE_C(J0, j0, -50, 50),
      LIKE_C(J1, j1, -50, 50),
      LIKE_C(Y0, y0, 0, 50),
      LIKE_C(Y1, y1, 0, 50),
      LIKE_C(Round, round, -99, 99),
      LIKE_C(Rint, rint, -99, 99),
      LIKE_C(NearbyInt, nearbyint, -99, 99),
      LIKE_C(Floor, floor, -99, 99),
      LIKE_C(Ceil, ceil, -99, 99),
      LIKE_C(Trunc, trunc, -99, 99),
      ROW(Sinpi, sinpi, sinl(kPi * x), -9, 9),
      ROW(Cospi, cospi, cosl(kPi * x), -9, 9),
      ROW(Tanpi, tanpi, tanl(kPi * x), -9, 9),
      ROW(Rsqrt, rsqrt, 1 / sqrtl(x), 0, 1e9),
      ROW(Rcbrt, rcbrt, 1 / cbrtl(x), -1e9, 1e9),
      ROW(Erfcx, erfcx, expl(x * x) * erfcl(x), -9, 100),
      ROW(Normcdf, normcdf, erfcl(-x / sqrtl(2)) / 2, -13, 6),
      ROW(CylBesselI0, cyl_bessel_i0, BesselI(0, x), -90, 90),
      ROW(CylBesselI1, cyl_bessel_i1, BesselI(1, x), -90, 90),
      {"atan2", [](float x) { return atan2f(x, -3); }, [](float x) { return Simt::Atan2(x, -3.0F); },
       [](Exact x) { return atan2l(x, -3); }, -99, 99},
      {"pow", [](float x) { return powf(x, 2.5F); }, [](float x) { return Simt::Pow(x, 2.5F); },
       [](Exact x) { return powl(x, 2.5); }, 0, 99},
      {"jn", [](float x) { return jnf(3, x); }, [](float x) { return Simt::Jn(3, x); },
       [](Exact x) { return jnl(3, x); }, -50, 50},
      {"yn", [](float x) { return ynf(2, x); }, [](float x) { return Simt::Yn(2, x); },
       [](Exact x) { return ynl(2, x); }, 1, 50},
      {"rhypot", [](float x) { return rhypotf(x, 1e30F); }, [](float x) { return Simt::Rhypot(x, 1e30F); },
       [](Exact x) { return 1 / hypotl(x, 1e30F); }, -1e32, 1e32},
      {"norm3d", [](float x) { return norm3df(x, 1, 2); }, [](float x) { return Simt::Norm3d(x, 1.0F, 2.0F); },
       [](Exact x) { return sqrtl(x * x + 5); }, -9, 9},
      {"rnorm4d", [](float x) { return rnorm4df(x, 1, 2, 3); },
       [](float x) { return Simt::Rnorm4d(x, 1.0F, 2.0F, 3.0F); }, [](Exact x) { return 1 / sqrtl(x * x + 14); }, -9,
       9},
  };
  for (const Function& function : functions) {
    for (const float x : Samples(function.low, function.high)) {
      ASSERT_TRUE(IsWithin(function.c_style(x), function.reference(x), 23, -126, 1)) << function.name << " of " << x;
      ASSERT_EQ(function.classic(x), function.c_style(x)) << function.name << " of " << x;
    }
    EXPECT_TRUE(std::isnan(function.c_style(NAN))) << function.name;
  }
}

TEST(SimtMath, InvertsTheErrorFunctions) {
  const Function inverses[] = {ROW(Erfinv, erfinv, erfl(x), -1, 1), ROW(Erfcinv, erfcinv, erfcl(x), 0, 2),
                               ROW(Normcdfinv, normcdfinv, erfcl(-x / sqrtl(2)) / 2, 0, 1)};
  for (const Function& inverse : inverses) {
    for (const float y : Samples(inverse.low, inverse.high)) {
      const float x = inverse.c_style(y);
      ASSERT_LE(
          (inverse.reference(std::nextafter(x, -INFINITY)) - y) * (inverse.reference(std::nextafter(x, INFINITY)) - y),
          0)
          << inverse.name << " of " << y;
    }
    EXPECT_TRUE(std::isinf(inverse.c_style(inverse.high)) && std::isnan(inverse.c_style(3))) << inverse.name;
  }
}

TEST(SimtMath, HasTheDocumentedSpecialValues) {
  EXPECT_EQ(sinpif(1e9F), 0);
  EXPECT_EQ(cospif(2.5F), 0);
  EXPECT_EQ(cyl_bessel_i1f(-INFINITY), -INFINITY);
  EXPECT_EQ(erfcxf(INFINITY), 0);
  EXPECT_EQ(norm3df(NAN, INFINITY, 0), INFINITY);
  EXPECT_EQ(lroundf(NAN), 0);
  EXPECT_EQ(llroundf(-2.5F), -3);
  EXPECT_EQ(__saturatef(NAN), 0);
  EXPECT_EQ(fmaxf(NAN, 2), 2);
  EXPECT_TRUE(!std::signbit(fmaxf(-0.0F, 0)) && std::signbit(fminf(0, -0.0F)));
  EXPECT_EQ(ASCRT_PI_F, std::numbers::pi_v<float>);
  EXPECT_EQ(ASCRT_L2T_F, static_cast<float>(log2l(10)));
}

template <typename T, typename Pair>
void CheckNarrowFloats(int fraction_bits, int min_exponent) {
  struct Row {
    const char* name;
    Pair (*function)(Pair);
    Exact (*reference)(Exact);
  };
#define PAIR(name, ...) {#name, [](Pair x) { return h2##name(x); }, [](Exact x) -> Exact { return __VA_ARGS__; }}
  const Row rows[] = {
      PAIR(sin, sinl(x)),     PAIR(cos, cosl(x)),     PAIR(tanh, tanhl(x)),      PAIR(exp, expl(x)),
      PAIR(exp2, exp2l(x)),   PAIR(exp10, exp10l(x)), PAIR(log, logl(x)),        PAIR(log2, log2l(x)),
      PAIR(log10, log10l(x)), PAIR(sqrt, sqrtl(x)),   PAIR(rsqrt, 1 / sqrtl(x)), PAIR(rcp, 1 / x),
      PAIR(rint, rintl(x)),   PAIR(floor, floorl(x)), PAIR(ceil, ceill(x)),      PAIR(trunc, truncl(x))};
  constexpr DataType kType = detail::kDataTypeOf<T>;
  Random random(2);
  const auto any = [&] { return std::bit_cast<T>(random.Between<uint16_t>(0, 65535)); };
  const auto modest = [&] { return static_cast<T>(random.Between<float>(-20000, 20000) / 256); };
  for (int round = 0; round < 2000; ++round) {
    const T a = round % 2 == 0 ? any() : modest(), b = modest(), c = modest();
    const Exact x = float(a), y = float(b), z = float(c);
    const auto is_rounded = [](T got, Exact exact) { return AreIdentical(float(got), RoundedAs(kType, exact)); };
    for (const Row& row : rows) {
      const T got = row.function(Pair{b, a}).y;
      ASSERT_TRUE(is_rounded(got, row.reference(x)) ||
                  IsWithin(float(got), row.reference(x), fraction_bits, min_exponent, 0.501))
          << row.name << " of " << x;
    }
    ASSERT_TRUE(is_rounded(__hadd(a, b), x + y) && is_rounded(__hsub(a, b), x - y) && is_rounded(__hmul(a, b), x * y) &&
                is_rounded(__hdivx2(Pair{a, a}, Pair{b, b}).x, x / y) && is_rounded(__hfma(c, b, c), z * y + z) &&
                is_rounded(__hfma_relu(c, b, c), z * y + z < 0 ? 0 : z * y + z))
        << x << " " << y << " " << z;
    ASSERT_EQ(std::tuple(__hlt(a, b), __hgeu(a, b), __hne(a, b), __hisnan(a)),
              std::tuple(x < y, !(x < y), x != y, std::isnan(x)));
    ASSERT_TRUE(is_rounded(__hmax(a, b), fmaxl(x, y)) || x == y);
  }
  const Pair p = {1, 2}, q = {3, 2};
  EXPECT_EQ(__heqx2_mask(p, q), 0xFFFF0000);
  EXPECT_TRUE(__hblex2(p, q) && !__hbltx2(p, q) && __hltx2(p, q).x == 1 && __hisnan(__hmin_nan(T(NAN), T(1))));
  EXPECT_TRUE(__hbeqx2(__hcmadd(p, q, p), Pair{0, 10}) && __hbeqx2(__lowhigh2highlow(p), Pair{2, 1}));
}

TEST(SimtMath, RoundsSixteenBitResultsOnce) {
  CheckNarrowFloats<half, half2>(10, -14);
  CheckNarrowFloats<bfloat16_t, bfloat16x2_t>(7, -126);
  // The product lies midway between two halves, and the least half decides.
  EXPECT_EQ(float(__hfma(half(683), half(3), ASCRT_MIN_DENORM_FP16)), 2050);
}

TEST(SimtConversions, RoundAsTheirNamesSay) {
#define MODES(name, x)                                                                                         \
  (std::vector<double>{double(name##_rn(x)), double(name##_rz(x)), double(name##_rd(x)), double(name##_ru(x)), \
                       double(name##_rna(x))})
  using testing::ElementsAre;
  EXPECT_THAT(MODES(__float2int, -2.5F), ElementsAre(-2, -2, -3, -2, -3));
  EXPECT_THAT(MODES(__half2ull, half(3.5)), ElementsAre(4, 3, 3, 4, 4));
  EXPECT_THAT(MODES(__bfloat162bfloat16, bfloat16_t(0.5)), ElementsAre(0, 0, 0, 1, 1));
  EXPECT_THAT(MODES(__float2half, 2049), ElementsAre(2048, 2048, 2048, 2050, 2050));
  EXPECT_THAT(MODES(__int2bfloat16, -259), ElementsAre(-260, -258, -260, -258, -260));
  EXPECT_THAT(MODES(__ull2float, (1ULL << 63) + 1), ElementsAre(0x1p63, 0x1p63, 0x1p63, 0x1.000002p63, 0x1p63));
  EXPECT_EQ(float(__float22half2_ro(float2{0, 2048.5F}).y), 2050);
  EXPECT_EQ(std::tuple(__float2uint_rn(-1), __float2int_rz(INFINITY), __float2ll_rn(NAN)),
            std::tuple(0U, INT32_MAX, 0LL));
  EXPECT_EQ(__asc_cvt_float2_to_fp8x2(float2{1, -2}, __ASC_NOSAT, __ASC_E4M3), 0xC038);
  EXPECT_EQ(__hif822float2(__float22hif82_rna(float2{1.0625F, 0})).x, 1.125F);
  EXPECT_EQ((Simt::Cast<int32_t, float, 2>(-0.5F)), -1);
  EXPECT_EQ((Simt::Cast<int32_t, float, 8>(3.5F)), 4);
  EXPECT_EQ((Simt::Cast<int32_t, float, 9>(-3.5F)), -3);
}

TEST(SimtIntegers, MatchWideArithmetic) {
  Random random(3);
  for (int round = 0; round < 1000; ++round) {
    const auto dividend = random.Between<uint32_t>(0, INT32_MAX), divisor = random.Between<uint32_t>(1, 100000);
    uint32_t magic = 0, shift = 0;
    AscendC::GetUintDivMagicAndShift(magic, shift, round < 31 ? 1U << round : divisor);
    ASSERT_EQ(Simt::UintDiv(dividend, magic, shift), dividend / (round < 31 ? 1U << round : divisor));
    const uint64_t long_dividend = random.Bits() >> 1, long_divisor = (random.Bits() >> (1 + round % 63)) | 1;
    uint64_t long_magic = 0, long_shift = 0;
    AscendC::GetUintDivMagicAndShift(long_magic, long_shift, long_divisor);
    ASSERT_EQ(Simt::UintDiv(long_dividend, long_magic, long_shift), long_dividend / long_divisor);
  }
  EXPECT_EQ(
      std::tuple(__mulhi(-1, 5), __umul64hi(~0ULL, 3), __mul24(0x7FFFFFFF, 5), __hadd(-3, 0), __urhadd(~0U, ~0U - 1)),
      std::tuple(-1, 2ULL, -5, -2, ~0U));
  EXPECT_EQ(std::tuple(__clz(0), __clz(1LL), __ffs(0), __ffs(40), __popc(0xF0U), __brev(2U)),
            std::tuple(32, 63, 0, 4, 4, 1U << 30));
  EXPECT_EQ(std::tuple(__byte_perm(0x33221100, 0x77665544, 0x07C2), __sad(-2, 3, 1)), std::tuple(0x00774422U, 6U));
  static_assert(sizeof(float3) == 16 && alignof(uchar3) == 4 && alignof(half2) == 4);
}

}  // namespace
}  // namespace belay::test
