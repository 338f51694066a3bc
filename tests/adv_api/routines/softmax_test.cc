#include "belay/adv_api/softmax/softmax.h"

#include <numeric>

#include "belay/adv_api/softmax/flash.h"
#include "belay/adv_api/softmax/grad.h"
#include "belay/tiling/routines/softmax.h"
#include "tests/adv_api/routines/harness.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

/// Softmax of unpadded rows.
struct Reference {
  Reference(const Numbers& x, size_t columns) {
    for (auto row = x.begin(); row != x.end(); row += columns) {
      max.push_back(
          std::accumulate(row, row + columns, *row, [](double a, double b) { return std::isnan(b) || b > a ? b : a; }));
      std::transform(row, row + columns, std::back_inserter(exps),
                     [&](double value) { return std::exp(value - max.back()); });
      sum.push_back(std::accumulate(exps.end() - columns, exps.end(), 0.0));
    }
    for (size_t i = 0; i < x.size(); ++i) result.push_back(exps[i] / sum[i / columns]);
  }

  Numbers max, sum, exps, result;
};

/// Between the layouts: `to_fractal` makes NZ of rows, and its opposite undoes that.
Numbers Relaid(const Numbers& values, size_t pitch, bool to_fractal) {
  Numbers result(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t fractal = (i % pitch / 16 * (values.size() / pitch) + i / pitch) * 16 + i % 16;
    result[to_fractal ? fractal : i] = values[to_fractal ? i : fractal];
  }
  return result;
}

template <typename T>
constexpr double kLimit = std::is_same_v<T, float> ? 8 : 0.51;
template <typename T>
constexpr double kTiny = std::is_same_v<T, float> ? 1e-30 : 0x1p-14;

template <typename T, typename S, bool kFractal>
void ExpectSoftmaxOnEveryShape() {
  constexpr uint32_t kWidth = 32 / sizeof(S);
  for (const auto [rows, columns] : kShapes) {
    const uint32_t pitch = PitchOf<half>(columns);
    const Numbers x = Draw<T>(rows * pitch, 500, 508);
    const Reference reference(Unpadded(x, columns, pitch), columns);
    const auto shape = ShapeOf(rows, pitch);
    for (const uint32_t bytes :
         {GetSoftMaxMinTmpSize(shape, sizeof(T), false), GetSoftMaxMaxTmpSize(shape, sizeof(T), false)}) {
      SoftMaxTiling tiling;
      SoftMaxTilingFunc(shape, sizeof(T), bytes, tiling);
      RunWithUb([&](Ub& ub) {
        const auto src = ub.Place<T>(kFractal ? Relaid(x, pitch, true) : x), dst = ub.Take<T>(x.size());
        const auto sum = ub.Take<S>(rows * kWidth), max = ub.Take<S>(rows * kWidth);
        const auto scratch = ub.Scratch(bytes);
        const auto rows_of = [&](const auto& tensor) {
          return Unpadded(kFractal ? Relaid(Read(tensor), pitch, false) : Read(tensor), columns, pitch);
        };
        const SoftMaxShapeInfo info = {rows, pitch, rows, columns};
        SoftMax<T, false, false, kFractal>(dst, sum, max, src, scratch, tiling, info);
        ExpectClose<T>("SoftMax", rows_of(dst), reference.result, kLimit<T>, kTiny<T>);
        ExpectClose<S>("SoftMax.sum", Read(sum), Repeated(reference.sum, kWidth), kLimit<S>);
        EXPECT_EQ(Read(max), Repeated(reference.max, kWidth));
        SimpleSoftMax<T, false, false, kFractal>(src, sum, max, src, scratch, tiling, info);
        ExpectClose<T>("SimpleSoftMax", rows_of(src), reference.result, 2 * kLimit<T>, kTiny<T>);
      });
    }
  }
}

TEST(SoftMax, IsAccurateOnRaggedRowsWithALargeMean) {
  ExpectSoftmaxOnEveryShape<float, float, false>();
  ExpectSoftmaxOnEveryShape<half, half, false>();
  ExpectSoftmaxOnEveryShape<half, float, false>();
}

TEST(SoftMax, TakesTheNzLayout) {
  ExpectSoftmaxOnEveryShape<float, float, true>();
  ExpectSoftmaxOnEveryShape<half, float, true>();
}

TEST(SoftMax, FollowsItsFormulaOnInfinitiesAndNan) {
  Numbers x(4 * 8);
  std::fill_n(x.begin(), 8, -INFINITY);
  x[8] = -INFINITY, x[16] = INFINITY, x[27] = NAN;
  RunWithUb([&](Ub& ub) {
    auto rows = ub.Place<float>(x);
    const uint32_t shape[] = {2, 2, 8};
    rows.SetShapeInfo(ShapeInfo(3, shape));
    SoftMax(rows, rows, ub.Scratch(1024), {});
    ExpectClose<float>("SoftMax", Read(rows), Reference(x, 8).result, 1);
  });
}

TEST(LogSoftMax, IsToBaseTen) {
  const Numbers x = Draw<float>(6 * 80, -4, 4);
  Numbers expected = Reference(x, 80).result;
  for (double& value : expected) value = std::log10(value);
  LogSoftMaxTiling tiling;
  const uint32_t bytes = GetLogSoftMaxMinTmpSize(ShapeOf(6, 80), 4, false);
  LogSoftMaxTilingFunc(ShapeOf(6, 80), 4, bytes, tiling);
  RunWithUb([&](Ub& ub) {
    const auto dst = ub.Take<float>(x.size());
    LogSoftMax(dst, ub.Take<float>(48), ub.Take<float>(48), ub.Place<float>(x), ub.Scratch(bytes), tiling);
    ExpectClose<float>("LogSoftMax", Read(dst), expected, 4);
  });
}

/// Rows in two pieces, and the Softmax of each piece and of the whole.
template <typename T>
struct TwoPieces {
  TwoPieces(uint32_t row_count, uint32_t column_count)
      : rows(row_count),
        columns(column_count),
        first(Draw<T>(rows * columns, -4, 4)),
        second(Draw<T>(rows * columns, -4, 4, 2)) {
    for (uint32_t i = 0; i < rows * columns; i += columns) {
      joined.insert(joined.end(), &first[i], &first[i] + columns);
      joined.insert(joined.end(), &second[i], &second[i] + columns);
    }
  }

  Reference whole() const { return {joined, 2 * columns}; }
  Numbers FirstOf(const Numbers& values) const { return Unpadded(values, columns, 2 * columns); }
  Numbers SecondOf(const Numbers& values) const { return FirstOf({values.begin() + columns, values.end()}); }
  Numbers Scaled(Numbers values, const Numbers& factors) const {
    for (size_t i = 0; i < values.size(); ++i) values[i] *= factors[i / columns * (factors.size() / rows)];
    return values;
  }

  uint32_t rows, columns;
  Numbers first, second, joined;
};

constexpr SoftmaxConfig kPacked = {true, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};

template <typename T, const SoftmaxConfig& kConfig>
void ExpectPiecesToJoinInFlashV2() {
  constexpr bool kIsPacked = kConfig.mode == kPacked.mode;
  const TwoPieces<T> x(11, 208);
  const Reference whole = x.whole();
  const auto shape = ShapeOf(x.rows, x.columns);
  for (const uint32_t bytes : {GetSoftMaxFlashV2MinTmpSize(shape, sizeof(T), 4, true),
                               GetSoftMaxFlashV2MaxTmpSize(shape, sizeof(T), 4, true)}) {
    RunWithUb([&](Ub& ub) {
      const SoftMaxShapeInfo info = {x.rows, x.columns, x.rows, x.columns};
      const SoftMaxTiling tiling = SoftMaxFlashV2TilingFunc(info, sizeof(T), 4, bytes, true);
      const uint32_t width = kIsPacked ? 1 : 8;
      const auto a = ub.Place<T>(x.first), b = ub.Place<T>(x.second),
                 factor = ub.Take<T>(x.rows * (kIsPacked ? 1 : 32 / sizeof(T)));
      const auto sum = ub.Take<float>(x.rows * width), max = ub.Take<float>(x.rows * width);
      SoftmaxFlashV2<T, false, true, false, false, kConfig>(a, sum, max, a, factor, sum, max, ub.Scratch(bytes), tiling,
                                                            info);
      SoftmaxFlashV2<T, true, true, false, false, kConfig>(b, sum, max, b, factor, sum, max, ub.Scratch(bytes), tiling,
                                                           info);
      EXPECT_EQ(Read(max), Repeated(whole.max, width));
      ExpectClose<float>("SoftmaxFlashV2.sum", Read(sum), Repeated(whole.sum, width), 4);
      ExpectClose<T>("SoftmaxFlashV2", Read(b), x.SecondOf(whole.exps), kLimit<T>, kTiny<T>);
      ExpectClose<T>("SoftmaxFlashV2.rescaled", x.Scaled(Read(a), Read(factor)), x.FirstOf(whole.exps), 2 * kLimit<T>,
                     kTiny<T>);
    });
  }
}

TEST(SoftmaxFlashV2, JoinsTwoPiecesIntoTheWholeRow) {
  ExpectPiecesToJoinInFlashV2<float, SOFTMAX_DEFAULT_CFG>();
  ExpectPiecesToJoinInFlashV2<half, SOFTMAX_DEFAULT_CFG>();
  ExpectPiecesToJoinInFlashV2<float, kPacked>();
}

TEST(SoftmaxFlashV2, ReportsTheMaximumOfThePieceAlone) {
  RunWithUb([](Ub& ub) {
    const auto x = ub.Place<float>({1, 2, 3, 4, 5, 6, 7, 8}), sum = ub.Place<float>({1}), max = ub.Place<float>({20}),
               own = ub.Take<float>(1);
    SoftmaxFlashV2<float, true, false, false, false, kPacked>(x, own, sum, max, x, ub.Take<float>(1), sum, max,
                                                              ub.Scratch(512), {}, {1, 8, 1, 8});
    EXPECT_THAT(Read(own), ElementsAre(8));
    EXPECT_THAT(Read(max), ElementsAre(20));
  });
}

TEST(SoftmaxFlash, KeepsEachPieceNormalised) {
  const TwoPieces<float> x(3, 72);
  const Reference whole = x.whole();
  RunWithUb([&](Ub& ub) {
    const auto a = ub.Place<float>(x.first), b = ub.Place<float>(x.second);
    const auto sum = ub.Take<float>(24), max = ub.Take<float>(24), factor = ub.Take<float>(24);
    const auto scratch = ub.Scratch(GetSoftMaxFlashMinTmpSize(ShapeOf(3, 72), 4, true, false));
    SoftmaxFlash(a, sum, max, a, factor, sum, max, scratch, {}, false, {3, 72, 3, 72});
    SoftmaxFlash(b, sum, max, b, factor, sum, max, scratch, {}, true, {3, 72, 3, 72});
    ExpectClose<float>("SoftmaxFlash", Read(b), x.SecondOf(whole.result), 8, 1e-30);
    ExpectClose<float>("SoftmaxFlash.rescaled", x.Scaled(Read(a), Read(factor)), x.FirstOf(whole.result), 8, 1e-30);
  });
}

// The caller takes alpha times its mean from each eighth of a row. The results are those of the rows before that.
TEST(SoftmaxFlashV3, UndoesTheShiftOfEachEighth) {
  constexpr uint32_t kRows = 8, kColumns = 512, kEighth = 64;
  constexpr double kAlpha = 0.75;
  const TwoPieces<half> shifted(kRows, kColumns);
  Numbers original = shifted.joined;
  for (auto part = original.begin(); part != original.end(); part += kEighth) {
    const double removed = std::accumulate(part, part + kEighth, 0.0) / kEighth * kAlpha / (1 - kAlpha);
    std::for_each(part, part + kEighth, [&](double& value) { value += removed; });
  }
  const Numbers expected = Reference(original, 2 * kColumns).result;
  ScratchRange scratch;
  GetSoftMaxFlashV3MaxMinTmpSize(ShapeOf(kRows, kColumns), 2, 4, scratch.max, scratch.min, true);
  for (const uint32_t bytes : scratch.both()) {
    RunWithUb([&](Ub& ub) {
      const auto a = ub.Place<half>(shifted.first), b = ub.Place<half>(shifted.second),
                 factor = ub.Take<half>(kRows * 16);
      const auto mean = ub.Take<float>(kRows * 8), sum = ub.Take<float>(kRows * 8), max = ub.Take<float>(kRows * 8);
      SoftmaxFlashV3<half, float, false>(a, mean, sum, max, a, factor, mean, sum, max, ub.Scratch(bytes), {},
                                         {kRows, kColumns, kRows, kColumns, 1, 8, kAlpha});
      SoftmaxFlashV3<half, float, true>(b, mean, sum, max, b, factor, mean, sum, max, ub.Scratch(bytes), {},
                                        {kRows, kColumns, kRows, kColumns, 2, 8, kAlpha});
      ExpectClose<half>("SoftmaxFlashV3", Read(b), shifted.Scaled(shifted.SecondOf(expected), Read(sum)), 0.52,
                        0x1p-14);
      ExpectClose<half>("SoftmaxFlashV3.rescaled", shifted.Scaled(Read(a), Read(factor)),
                        shifted.Scaled(shifted.FirstOf(expected), Read(sum)), 1.1, 0x1p-14);
    });
  }
}

template <typename T>
void ExpectGradOnEveryShape() {
  for (const auto [rows, columns] : kShapes) {
    const uint32_t pitch = PitchOf<T>(columns);
    const Numbers y = Draw<T>(rows * pitch, 0, 2.0 / columns), dy = Draw<T>(rows * pitch, -1, 1, 2);
    Numbers sums(rows), dx(y.size());
    for (size_t i = 0; i < y.size(); ++i) sums[i / pitch] += i % pitch < columns ? y[i] * dy[i] : 0;
    for (size_t i = 0; i < y.size(); ++i) dx[i] = (dy[i] - sums[i / pitch]) * y[i];
    const auto shape = ShapeOf(rows, pitch);
    for (const uint32_t bytes : {GetSoftMaxGradMinTmpSize(shape, sizeof(T), false, false),
                                 GetSoftMaxGradMaxTmpSize(shape, sizeof(T), false, false)}) {
      RunWithUb([&](Ub& ub) {
        const auto src = ub.Place<T>(y), grad = ub.Place<T>(dy), front = ub.Take<T>(rows * 32 / sizeof(T));
        const auto scratch = ub.Scratch(bytes);
        SoftmaxGradFront(front, grad, src, scratch, {}, {rows, pitch, rows, columns});
        SoftmaxGrad(src, grad, src, scratch, {}, false, {rows, pitch, rows, columns});
        ExpectClose<T>("SoftmaxGradFront", Read(front), Repeated(sums, 32 / sizeof(T)), 1);
        ExpectClose<T>("SoftmaxGrad", Unpadded(Read(src), columns, pitch), Unpadded(dx, columns, pitch), 2,
                       2.0 / columns);
      });
    }
  }
}

TEST(SoftmaxGrad, IsAccurateOnRaggedRows) {
  ExpectGradOnEveryShape<float>();
  ExpectGradOnEveryShape<half>();
}

TEST(AdjustSoftMaxRes, FillsTheRowsWhoseMaximumMatches) {
  RunWithUb([](Ub& ub) {
    const auto result = ub.Place<half>(Numbers(32, 1));
    const auto max = ub.Place<float>(Repeated({3, -INFINITY}, 8));
    EXPECT_FALSE(AdjustSoftMaxRes(result, max, 0, half{7}, {2, 16, 2, 16}));
    EXPECT_TRUE(AdjustSoftMaxRes(result, max, 0xFF800000, half{0}, {2, 16, 2, 16}));
    EXPECT_EQ(Read(result), Repeated({1, 0}, 16));
  });
}

TEST(SoftMax, StopsAtAShapeThatItsTensorsCannotHave) {
  const auto with_shape = [](SoftMaxShapeInfo info) {
    return TryKernel([=] {
      Ub ub;
      const auto rows = ub.Place<float>(Numbers(64));
      SoftMax(rows, ub.Take<float>(16), ub.Take<float>(32), rows, ub.Scratch(1024), {}, info);
    });
  };
  EXPECT_THAT(with_shape({}), Finds("bad-parameter", "there is no shape"));
  EXPECT_THAT(with_shape({2, 12, 2, 12}), Finds("misaligned", "take 48 bytes"));
  EXPECT_THAT(with_shape({2, 16, 2, 17}), Finds("bad-parameter", "oriSrcK is 17"));
  EXPECT_THAT(with_shape({4096, 16, 4096, 16}), Finds("bad-parameter", "which holds 64"));
}

TEST(SoftMaxTilingFunc, FillsBothSpellingsAlike) {
  const auto shape = ShapeOf(4, 9, 128);
  const uint32_t bytes = 20 * GetSoftMaxMinTmpSize(shape, 2, false);
  SoftMaxTiling plain;
  optiling::SoftMaxTiling with_setters;
  SoftMaxTilingFunc(shape, 2, bytes, plain);
  SoftMaxTilingFunc(shape, 2, bytes, with_setters);
  EXPECT_THAT((std::array{plain.srcM, plain.splitM, plain.rangeM, plain.tailM}), ElementsAre(36, 16, 2, 4));
  EXPECT_EQ(with_setters.get_tailSplitSize(), 4 * 128);
  EXPECT_FALSE(IsBasicBlockInSoftMax(plain));
}

}  // namespace
}  // namespace belay::test
