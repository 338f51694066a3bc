// Reductions, running sums and TopK. The inputs are small integers, so that every order of addition is exact.
#include "belay/adv_api/reduce/reduce.h"

#include <numeric>

#include "belay/adv_api/reduce/cumulative_sum.h"
#include "belay/adv_api/reduce/sum.h"
#include "belay/adv_api/sort/top_k.h"
#include "belay/tiling/routines/reduce.h"
#include "belay/tiling/routines/sort.h"
#include "tests/adv_api/routines/harness.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using Combine = double (*)(double, double);

double Plus(double a, double b) { return a + b; }
double Times(double a, double b) { return a * b; }
double Larger(double a, double b) { return std::max(a, b); }
double Smaller(double a, double b) { return std::min(a, b); }

Numbers Reduced(const Numbers& x, Extents extents, uint32_t pitch, bool along_rows, Combine combine,
                bool divides = false) {
  Numbers results(along_rows ? extents.rows : extents.columns);
  for (uint32_t i = 0; i < extents.rows; ++i) {
    for (uint32_t j = 0; j < extents.columns; ++j) {
      double& result = results[along_rows ? i : j];
      const double term = x[i * pitch + j] / (divides ? along_rows ? extents.columns : extents.rows : 1);
      result = (along_rows ? j : i) == 0 ? term : combine(result, term);
    }
  }
  return results;
}

template <typename T>
using Reduction = void (*)(const LocalTensor<T>&, const LocalTensor<T>&, const LocalTensor<uint8_t>&, const uint32_t*,
                           bool);

/// `calls` are for AR, for AR with isReuseSource, and for RA. Each element is one of `values`, mostly the first.
template <typename T>
void ExpectReduction(const char* name, const std::array<Reduction<T>, 3>& calls,
                     decltype(&GetReduceSumMaxMinTmpSize) size, Combine combine, const Numbers& values,
                     bool divides = false) {
  const ge::DataType type = sizeof(T) == 4 ? ge::DT_FLOAT : sizeof(T) == 2 ? ge::DT_FLOAT16 : ge::DT_UINT8;
  for (const Extents extents : kShapes) {
    const uint32_t pitch = PitchOf<T>(extents.columns), shape[] = {extents.rows, extents.columns};
    Numbers x = Draw<int32_t>(extents.rows * pitch, 0, 60);
    for (double& value : x) value = values[value < values.size() ? static_cast<size_t>(value) : 0];
    for (size_t form = 0; form < calls.size(); ++form) {
      const bool along_rows = form != 2;
      const Numbers expected = Reduced(x, extents, pitch, along_rows, combine, divides);
      ScratchRange scratch;
      size(ShapeOf(shape[0], shape[1]), type, along_rows ? ReducePattern::AR : ReducePattern::RA, true, form == 1,
           scratch.max, scratch.min);
      for (const uint32_t bytes : scratch.both()) {
        RunWithUb([&](Ub& ub) {
          const auto dst = ub.Take<T>(expected.size());
          calls[form](dst, ub.Place<T>(x), ub.Scratch(bytes), shape, true);
          ExpectClose<float>(name, Read(dst), expected, divides ? 1 : 0);
        });
      }
    }
  }
}

#define EXPECT_REDUCTION(Name, T, ...)                                                                                 \
  ExpectReduction<T>(#Name,                                                                                            \
                     {Name<T, Pattern::Reduce::AR>, Name<T, Pattern::Reduce::AR, true>, Name<T, Pattern::Reduce::RA>}, \
                     Get##Name##MaxMinTmpSize, __VA_ARGS__)

TEST(Reduce, CombinesAlongEitherAxis) {
  EXPECT_REDUCTION(ReduceSum, float, Plus, {1, -7, 30, 4});
  EXPECT_REDUCTION(ReduceMean, float, Plus, {1, -7, 30, 4}, true);
  EXPECT_REDUCTION(ReduceProd, float, Times, {1, 2, -1, 0.5});
  EXPECT_REDUCTION(ReduceMax, float, Larger, {-9, 2, 5, -INFINITY});
  EXPECT_REDUCTION(ReduceMin, half, Smaller, {9, 2, -5, INFINITY});
  EXPECT_REDUCTION(ReduceAny, uint8_t, Larger, {0, 1});
  EXPECT_REDUCTION(ReduceAll, uint8_t, Smaller, {1, 0});
  EXPECT_REDUCTION(ReduceAll, float, Smaller, {1, 0});
}

template <typename T>
void ExpectSumAndMean(Extents extents) {
  const uint32_t pitch = PitchOf<T>(extents.columns);
  const Numbers x = Draw<int32_t>(extents.rows * pitch, -5, 5);
  ScratchRange sum, mean;
  GetSumMaxMinTmpSize(extents.columns, sizeof(T), false, sum.max, sum.min);
  GetMeanMaxMinTmpSize(extents.columns, sizeof(T), sizeof(float), false, mean.max, mean.min);
  RunWithUb([&](Ub& ub) {
    const auto src = ub.Place<T>(x), dst = ub.Take<T>(extents.rows);
    Sum(dst, src, ub.Scratch(sum.min), {extents.rows, pitch, extents.columns});
    EXPECT_EQ(Read(dst), Reduced(x, extents, pitch, true, Plus));
    Mean<T, float>(dst, src, ub.Scratch(mean.min), {extents.rows, pitch, extents.columns});
    ExpectClose<T>("Mean", Read(dst), Reduced(x, extents, pitch, true, Plus, true), 1);
  });
}

TEST(SumAndMean, LeaveOutThePadding) {
  for (const Extents extents : kShapes) ExpectSumAndMean<float>(extents), ExpectSumAndMean<half>(extents);
  ExpectSumAndMean<float>({2, 9001});
}

TEST(ReduceXorSum, Saturates) {
  ScratchRange scratch;
  GetReduceXorSumMaxMinTmpSize(ShapeOf(300), 2, false, scratch.max, scratch.min);
  RunWithUb([&](Ub& ub) {
    const auto dst = ub.Take<int16_t>(1), a = ub.Place<int16_t>(Numbers(300, 0x73)),
               b = ub.Place<int16_t>(Numbers(300, 5));
    ReduceXorSum(dst, a, b, ub.Scratch(scratch.min), 201);
    EXPECT_THAT(Read(dst), ElementsAre(201 * 0x76));
    ReduceXorSum(dst, a, b, ub.Scratch(scratch.max), 300);
    EXPECT_THAT(Read(dst), ElementsAre(32767));
  });
}

constexpr CumSumConfig kDownColumns = {false, false, true};

template <typename T, const CumSumConfig& kConfig>
void ExpectRunningSums() {
  constexpr uint32_t kRows = 21, kColumns = 48;
  const Numbers x = Draw<int32_t>(kRows * kColumns, -9, 9);
  Numbers sums = x;
  for (size_t i = 0; i < sums.size(); ++i) {
    if (kConfig.isLastAxis ? i % kColumns != 0 : i >= kColumns)
      sums[i] += sums[i - (kConfig.isLastAxis ? 1 : kColumns)];
  }
  ScratchRange scratch;
  GetCumSumMaxMinTmpSize(ShapeOf(kRows, kColumns), sizeof(T), kConfig.isLastAxis, false, scratch.max, scratch.min);
  for (const uint32_t bytes : scratch.both()) {
    RunWithUb([&](Ub& ub) {
      const auto dst = ub.Take<T>(x.size()), last_row = ub.Take<T>(kColumns);
      CumSum<T, kConfig>(dst, last_row, ub.Place<T>(x), ub.Scratch(bytes), {kRows, kColumns});
      EXPECT_EQ(Read(dst), sums);
      EXPECT_EQ(Read(last_row), Numbers(sums.end() - kColumns, sums.end()));
    });
  }
}

TEST(CumSum, RunsAlongEitherAxis) {
  ExpectRunningSums<float, defaultCumSumConfig>();
  ExpectRunningSums<half, defaultCumSumConfig>();
  ExpectRunningSums<float, kDownColumns>();
  ExpectRunningSums<half, kDownColumns>();
}

template <typename T, TopKMode kMode>
void ExpectTopK(TopKInfo info, int32_t k, bool takes_largest) {
  constexpr bool kIsSmall = kMode == TopKMode::TOPK_NSMALL;
  const Numbers x = Draw<int32_t>(info.outter * info.inner, -40, 40);
  Numbers values, indices, finished(info.outter);
  finished[1] = kIsSmall ? 0 : 1;
  for (int32_t row = 0; row < info.outter; ++row) {
    const double* elements = &x[row * info.inner];
    std::vector<int> order(info.n);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int i) { return std::pair(takes_largest ? -elements[i] : elements[i], i); });
    for (int32_t i = 0; i < k; ++i)
      values.push_back(elements[order[i]]), indices.push_back(finished[row] != 0 ? info.n : order[i]);
  }
  const auto& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
  ScratchRange scratch;
  TopkTiling tiling;
  ASSERT_TRUE(GetTopKMaxMinTmpSize(platform, info.inner, info.outter, false, false, kMode, takes_largest, sizeof(T),
                                   scratch.max, scratch.min));
  ASSERT_TRUE(TopKTilingFunc(platform, info.inner, info.outter, k, sizeof(T), false, kMode, takes_largest, tiling));
  RunWithUb([&](Ub& ub) {
    const uint32_t value_pitch = kIsSmall ? k : PitchOf<T>(k), index_pitch = kIsSmall ? k : PitchOf<int32_t>(k);
    const auto dst = ub.Take<T>(info.outter * value_pitch);
    const auto dst_indices = ub.Take<int32_t>(info.outter * index_pitch);
    TopK<T, false, !kIsSmall, false, kMode>(dst, dst_indices, ub.Place<T>(x), {},
                                            ub.Place<uint8_t>(finished).ReinterpretCast<bool>(),
                                            ub.Scratch(scratch.min), k, tiling, info, takes_largest);
    EXPECT_EQ(Unpadded(Read(dst), k, value_pitch), values);
    EXPECT_EQ(Unpadded(Read(dst_indices), k, index_pitch), indices);
  });
}

TEST(TopK, AgreesWithAStableSort) {
  ExpectTopK<float, TopKMode::TOPK_NORMAL>({3, 672, 650}, 21, true);
  ExpectTopK<half, TopKMode::TOPK_NORMAL>({3, 96, 70}, 70, false);
  ExpectTopK<half, TopKMode::TOPK_NSMALL>({5, 32, 30}, 3, true);
}

TEST(TopK, PutsNanFirstAndCarriesGivenIndices) {
  RunWithUb([](Ub& ub) {
    const auto values = ub.Take<float>(2);
    const auto indices = ub.Take<int32_t>(2);
    TopK<float, true>(values, indices, ub.Place<float>({4, NAN, -1}), ub.Place<int32_t>({70, 80, 90}), {},
                      ub.Scratch(512), 2, {}, {1, 32, 3}, false);
    EXPECT_THAT(Read(values), ElementsAre(testing::IsNan(), -1));
    EXPECT_THAT(Read(indices), ElementsAre(80, 90));
  });
}

}  // namespace
}  // namespace belay::test
