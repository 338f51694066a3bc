#include "belay/adv_api/math/functions.h"

#include "belay/adv_api/math/activations.h"
#include "belay/basic_api/pipe/tbuf.h"
#include "belay/basic_api/pipe/tpipe.h"
#include "belay/tiling/routines/functions.h"
#include "tests/adv_api/routines/harness.h"
#include "tests/support/checking.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr uint32_t kCount = 3001;

double Logistic(double x) { return 1 / (1 + std::exp(-x)); }
double TanhGelu(double x) { return x / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))); }
double Parabolic(double x) {
  const double gap = std::min(std::fabs(0.7071 * x), 1.769) - 1.769;
  return x * (std::copysign(0.5 - 0.1444 * gap * gap, x) + 0.5);
}
/// The derivative of lgamma, by a central difference.
double Psi(double x) { return static_cast<double>((std::lgamma(x + 1e-7L) - std::lgamma(x - 1e-7L)) / 2e-7L); }

template <typename T>
struct Function {
  const char* name;
  void (*size)(const TensorShape&, uint32_t, bool, uint32_t&, uint32_t&);
  void (*call)(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
               const LocalTensor<uint8_t>& tmp);
  double (*exact)(double x, double y);
  double low, high;
  double float_limit;  ///< In epsilons. half may be off by one.
  double floor;        ///< Below this size of result the error is absolute.
  bool takes_edges = true;
};

void SizeOfGelu(const TensorShape& shape, uint32_t size, bool /*reuses*/, uint32_t& max, uint32_t& min) {
  GetGeluMaxMinTmpSize(shape, size, max, min);
}
void SizeOfExp(const TensorShape& shape, uint32_t size, bool reuses, uint32_t& max, uint32_t& min) {
  GetExpMaxMinTmpSize(shape, size, reuses, max, min);
}
void SizeOfSwiGLU(const TensorShape& shape, uint32_t size, bool reuses, uint32_t& max, uint32_t& min) {
  GetSwiGLUMaxMinTmpSize(shape, size, max, min, reuses);
}
void SizeOfPower(const TensorShape& shape, uint32_t size, bool reuses, uint32_t& max, uint32_t& min) {
  GetPowerMaxMinTmpSize(shape, shape, false, size, reuses, max, min);
}

#define FUNCTION(name, size, call, exact, ...)                                                                 \
  Function<T> {                                                                                                \
    name, size,                                                                                                \
        [](const auto& dst, const auto& a, [[maybe_unused]] const auto& b, [[maybe_unused]] const auto& tmp) { \
          call;                                                                                                \
        },                                                                                                     \
        [](double x, [[maybe_unused]] double y) -> double { return exact; }, __VA_ARGS__                       \
  }
#define OF_ONE(Name, ...) FUNCTION(#Name, Get##Name##MaxMinTmpSize, Name(dst, a, tmp), __VA_ARGS__)
#define OF_TWO(Name, ...) FUNCTION(#Name, Get##Name##MaxMinTmpSize, Name(dst, a, b, tmp), __VA_ARGS__)

template <typename T>
std::vector<Function<T>> Functions() {
  constexpr double kTiny = std::is_same_v<T, half> ? 0x1p-14 : 0x1p-126;
  return {
      OF_ONE(Acos, std::acos(x), -1.1, 1.1, 1, kTiny),
      OF_ONE(Acosh, std::acosh(x), 0.5, 50, 1, kTiny),
      OF_ONE(Asin, std::asin(x), -1.1, 1.1, 1, kTiny),
      OF_ONE(Asinh, std::asinh(x), -50, 50, 1, kTiny),
      OF_ONE(Atan, std::atan(x), -50, 50, 1, kTiny),
      OF_ONE(Atanh, std::atanh(x), -1.1, 1.1, 1, kTiny),
      OF_ONE(Cos, std::cos(x), -65000, 65000, 1, kTiny),
      OF_ONE(Cosh, std::cosh(x), -12, 12, 1, kTiny),
      OF_ONE(Sin, std::sin(x), -65000, 65000, 1, kTiny),
      OF_ONE(Sinh, std::sinh(x), -12, 12, 1, kTiny),
      OF_ONE(Tan, std::tan(x), -100, 100, 1, kTiny),
      OF_ONE(Tanh, std::tanh(x), -12, 12, 1, kTiny),
      OF_ONE(Erf, std::erf(x), -5, 5, 1, kTiny),
      OF_ONE(Erfc, std::erfc(x), -5, 9, 1.5, kTiny),
      OF_ONE(Lgamma, std::lgamma(x), -8, 40, 2, 1),
      OF_ONE(Digamma, Psi(x), 0.05, 40, 1, 1, false),
      OF_ONE(Log, std::log(x), -1, 1000, 1, kTiny),
      OF_ONE(Log2, std::log2(x), -1, 1000, 1, kTiny),
      OF_ONE(Log10, std::log10(x), -1, 1000, 1, kTiny),
      OF_ONE(Ceil, std::ceil(x), -300, 300, 0, 1),
      OF_ONE(Floor, std::floor(x), -300, 300, 0, 1),
      OF_ONE(Trunc, std::trunc(x), -300, 300, 0, 1),
      OF_ONE(Frac, x - std::trunc(x), -300, 300, 0, 1),
      OF_ONE(Sign, (x > 0) - (x < 0), -2, 2, 0, 1),
      OF_ONE(Sigmoid, Logistic(x), -20, 20, 2, kTiny),
      OF_TWO(Fmod, std::fmod(x, y), -100, 100, 0, kTiny),
      OF_TWO(ReGlu, (x * (y <= 0 ? 0 : y)), -9, 9, 0.5, kTiny),
      OF_TWO(GeGLU, x * TanhGelu(y), -9, 9, 4, 1),
      FUNCTION("Round", GetTruncMaxMinTmpSize, Round(dst, a, tmp, kCount), std::nearbyint(x), -900, 900, 0, 1),
      FUNCTION("Power", SizeOfPower, Power(dst, a, b, tmp), std::pow(x, y), -0.5, 6, 1, kTiny),
      FUNCTION("Exp", SizeOfExp, (Exp<T, 12>(dst, a, tmp, kCount)), std::exp(x), -20, 20, 3, kTiny),
      FUNCTION("Gelu", SizeOfGelu, Gelu(dst, a, tmp, kCount), TanhGelu(x), -9, 9, 2, 1),
      FUNCTION("FasterGelu", SizeOfGelu, FasterGelu(dst, a, tmp, kCount), x * Logistic(1.702 * x), -9, 9, 2, 1),
      FUNCTION("FasterGeluV2", SizeOfGelu, FasterGeluV2(dst, a, tmp, kCount), Parabolic(x), -9, 9, 2, 1),
      FUNCTION("Silu", GetSiluTmpSize, Silu(dst, a, kCount), x * Logistic(x), -20, 20, 2, kTiny),
      FUNCTION("Swish", GetSwishTmpSize, Swish(dst, a, kCount, T{2}), x * Logistic(2 * x), -9, 9, 2, kTiny),
      FUNCTION("SwiGLU", SizeOfSwiGLU, SwiGLU(dst, a, b, 0.5F, tmp, kCount), (x * y * Logistic(y / 2)), -9, 9, 2.5,
               kTiny),
      FUNCTION("ClampMax", GetClampMaxMinTmpSize, ClampMax(dst, a, tmp, T{2}, kCount), x > 2 ? 2 : x, -9, 9, 0, 1),
      FUNCTION("ClampMin", GetClampMaxMinTmpSize, ClampMin(dst, a, tmp, T{2}, kCount), x < 2 ? 2 : x, -9, 9, 0, 1),
      FUNCTION("Axpy", GetAxpyMaxMinTmpSize, Axpy(dst, a, T{4}, tmp, kCount), 4 * x + y, -9, 9, 0.5, kTiny),
  };
}

template <typename T>
void ExpectEveryFunctionAccurate() {
  for (const Function<T>& function : Functions<T>()) {
    Numbers xs = Draw<T>(kCount, function.low, function.high), expected(kCount), first;
    const Numbers ys = Draw<T>(kCount, function.low, function.high, 2);
    if (function.takes_edges) std::ranges::copy(Numbers{0.0, INFINITY, -INFINITY, NAN}, xs.begin());
    std::ranges::transform(xs, ys, expected.begin(), function.exact);
    ScratchRange scratch;
    function.size(ShapeOf(kCount), sizeof(T), false, scratch.max, scratch.min);
    ForEachSimdTarget([&] {
      RunWithUb([&](Ub& ub) {
        const auto dst = ub.Place<T>(ys), a = ub.Place<T>(xs), b = ub.Place<T>(ys);
        function.call(dst, a, b, ub.Scratch(first.empty() ? scratch.min : scratch.max));
        const Numbers actual = Read(dst);
        if (first.empty()) first = actual;
        EXPECT_TRUE(std::ranges::equal(actual, first, AreIdentical)) << function.name << " differs between targets";
      });
    });
    ExpectClose<T>(function.name, first, expected, std::is_same_v<T, float> ? function.float_limit : 0.51,
                   function.floor);
  }
}

TEST(Functions, AreAccurateInFloat) { ExpectEveryFunctionAccurate<float>(); }
TEST(Functions, AreAccurateInHalf) { ExpectEveryFunctionAccurate<half>(); }

TEST(Functions, HoldBeyondTheRangeOfTheirSquares) {
  RunWithUb([](Ub& ub) {
    const auto dst = ub.Take<float>(3), src = ub.Place<float>({0x1p100, -0x1p100, -1.25});
    Asinh(dst, src, ub.Scratch(768));
    ExpectClose<float>("Asinh", Read(dst), {101 * M_LN2, -101 * M_LN2, std::asinh(-1.25)}, 1);
    Digamma(dst, src, ub.Scratch(2048), 3);
    ExpectClose<float>("Digamma", Read(dst), {100 * M_LN2, NAN, Psi(-1.25)}, 1);
  });
  EXPECT_THAT(TakeFindings(), Finds("bad-parameter", "Asinh: element 0"));
}

TEST(Exp, StopsItsSeriesAtTheLevel) {
  RunWithUb([](Ub& ub) {
    const auto dst = ub.Take<float>(1);
    Exp<float, 2>(dst, ub.Place<float>({0.5}), ub.Scratch(768), 1);
    EXPECT_THAT(Read(dst), ElementsAre(1 + 0.5 + 0.125));
  });
}

TEST(Power, TakesIntegersAndAScalarOnEitherSide) {
  RunWithUb([](Ub& ub) {
    const auto dst = ub.Take<int32_t>(4), values = ub.Place<int32_t>({0, 5, -1, 19});
    Power(dst, 3, values, ub.Scratch(2048));
    EXPECT_THAT(Read(dst), ElementsAre(1, 243, 0, 1162261467));
    Power(dst, values, 3, ub.Scratch(2048));
    EXPECT_THAT(Read(dst), ElementsAre(0, 125, -1, 6859));
  });
}

TEST(Axpy, SumsHalvesInFloat) {
  RunWithUb([](Ub& ub) {
    const auto dst = ub.Place<float>({1, 2});
    Axpy(dst, ub.Place<half>({60000, 0.5}), half{3}, ub.Scratch(1024), 2);
    EXPECT_THAT(Read(dst), ElementsAre(180001, 3.5));
  });
}

TEST(Xor, UsesTheUbThatNoBufferHasTaken) {
  RunKernel([] {
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 96);
    const auto dst = PlaceInUb<int16_t>(64, {0, 0});
    Xor(dst, PlaceInUb<int16_t>(0, {3, -1}), PlaceInUb<int16_t>(32, {5, 1}));
    EXPECT_THAT(ReadOnChip(dst), ElementsAre(6, -2));
  });
}

std::string TryErf(uint32_t dst_offset, uint32_t scratch_offset, uint32_t scratch_bytes, uint32_t count = 128) {
  return TryKernel([=] {
    const LocalTensor<uint8_t> scratch(TPosition::VECCALC, scratch_offset, scratch_bytes);
    Erf(LocalTensor<float>(TPosition::VECCALC, dst_offset, 128), PlaceInUb(0, std::vector<float>(128)), scratch, count);
  });
}

TEST(Functions, StopAtTooLittleScratchSpace) {
  EXPECT_EQ(TryErf(512, 1024, 768), "");
  EXPECT_THAT(TryErf(512, 1024, 736),
              Finds("capacity", "Erf: this call needs at least 768 bytes of scratch space, and has 736"));
}

TEST(Functions, ReachTheWholeOfATensorWhoseLengthWasSetTooShort) {
  RunKernel([] {
    LocalTensor<float> x = PlaceInUb<float>(0, std::vector<float>(64, -2.5));
    LocalTensor<float> y(TPosition::VECCALC, 256, 64);
    x.SetBufferLen(64);
    y.SetBufferLen(64);
    Floor(y, x, LocalTensor<uint8_t>(TPosition::VECCALC, 512, 1024), 64);
    y.SetSize(64);
    EXPECT_THAT(ReadOnChip(y), testing::Each(-3));
  });
}

TEST(Functions, StopAtOverlapsAndAtCountsBeyondUb) {
  EXPECT_THAT(TryErf(512, 992, 768), Finds("bad-parameter", "overlap the operand at offset 512"));
  EXPECT_THAT(TryErf(32, 1024, 768), Finds("bad-parameter", "overlap the source at offset 0"));
  EXPECT_THAT(TryErf(512, 1024, 768, 1 << 20), Finds("bad-parameter", "elements of dstTensor, which holds 128"));
}

TEST(Functions, RunPastTheEndOfABufferWhichOnlyTheCheckerReports) {
  const auto round_down = [] {
    Floor(LocalTensor<float>(TPosition::VECCALC, 512, 64), PlaceInUb(0, std::vector<float>(128, 2.5)),
          LocalTensor<uint8_t>(TPosition::VECCALC, 2048, 1024), 128);
  };
  EXPECT_THAT(CheckKernel(round_down), Finds("bad-parameter", "needs 128 elements of dstTensor, which holds 64"));
  WithoutChecker([&] {
    RunKernel([&] {
      round_down();
      EXPECT_THAT(ReadOnChip(LocalTensor<float>(TPosition::VECCALC, 512, 128)), testing::Each(2));
    });
  });
}

TEST(HostFunctions, RefuseBadShapesAndSayWhy) {
  const std::pair<TensorShape, const char*> refusals[] = {{ShapeOf(), "is empty"},
                                                          {ShapeOf(4, 0), "is empty"},
                                                          {ShapeOf(-4, -2), "negative"},
                                                          {ShapeOf(1L << 40, 1L << 40), "too many elements"},
                                                          {ShapeOf(1 << 30), "do not fit in 32 bits"}};
  for (const auto& [shape, reason] : refusals) {
    ScratchRange sizes = {1, 1};
    testing::internal::CaptureStderr();
    EXPECT_FALSE(GetExpMaxMinTmpSize(shape, 4, false, sizes.max, sizes.min));
    EXPECT_THAT(testing::internal::GetCapturedStderr(),
                testing::AllOf(HasSubstr("GetExpMaxMinTmpSize"), HasSubstr(reason)));
    EXPECT_THAT(sizes.both(), ElementsAre(0, 0));
  }
}

}  // namespace
}  // namespace belay::test
