#include "belay/tiling/routines/normalization.h"

#include "belay/adv_api/normalization/channel_norm.h"
#include "belay/adv_api/normalization/layer_norm.h"
#include "belay/adv_api/normalization/layer_norm_grad.h"
#include "belay/adv_api/normalization/welford.h"
#include "tests/adv_api/routines/harness.h"

namespace belay::test {
namespace {

using namespace AscendC;

constexpr double kEps = 0x1p-10;
constexpr int kPadding = -1;

/// Normalises sets of elements. `set_of` gives an element's set, or kPadding; `weight_of` its gamma and beta.
struct Reference {
  using Index = std::function<int(size_t)>;

  Reference(const Numbers& x, size_t sets, const Index& set_of, const Numbers& gamma, const Numbers& beta,
            const Index& weight_of, bool centres = true)
      : mean(sets), variance(sets), rstd(sets), normalized(x.size()), result(x.size()) {
    Numbers sizes(sets);
    const auto for_each = [&](auto visit) {
      for (size_t i = 0; i < x.size(); ++i) {
        if (set_of(i) != kPadding) visit(i, set_of(i));
      }
    };
    for_each([&](size_t, int set) { ++sizes[set]; });
    for_each([&](size_t i, int set) { mean[set] += centres ? x[i] / sizes[set] : 0; });
    for_each([&](size_t i, int set) { variance[set] += std::pow(x[i] - mean[set], 2) / sizes[set]; });
    for_each([&](size_t i, int set) {
      rstd[set] = 1 / std::sqrt(variance[set] + kEps);
      normalized[i] = (x[i] - mean[set]) * rstd[set];
      result[i] = normalized[i] * gamma[weight_of(i)] + beta[weight_of(i)];
    });
  }

  Numbers mean, variance, rstd, normalized, result;
};

template <typename T>
constexpr double kLimit = std::is_same_v<T, float> ? 8 : 0.51;

/// Seeded rows with their weights.
template <typename T>
struct Rows {
  explicit Rows(Extents extents, double centre = 0.5)
      : rows(extents.rows),
        columns(extents.columns),
        pitch(PitchOf<T>(columns)),
        x(Draw<T>(rows * pitch, centre - 2, centre + 2)),
        gamma(Draw<T>(pitch, -2, 2, 2)),
        beta(Draw<T>(pitch, -1, 1, 3)) {}

  Reference Normalized(const Numbers& values, bool centres = true) const {
    return {values,
            rows,
            [&](size_t i) { return i % pitch < columns ? static_cast<int>(i / pitch) : kPadding; },
            gamma,
            centres ? beta : Numbers(pitch),
            [&](size_t i) { return i % pitch; },
            centres};
  }
  void Expect(const std::string& what, const LocalTensor<T>& actual, const Numbers& expected,
              double limit = kLimit<T>) const {
    ExpectClose<T>(what, Unpadded(Read(actual), columns, pitch), Unpadded(expected, columns, pitch), limit);
  }
  TensorShape shape() const { return ShapeOf(1, rows, pitch, columns); }

  uint32_t rows, columns, pitch;
  Numbers x, gamma, beta;
};

/// GoogleTest's typed tests need a type_info, which half lacks.
#define TEST_IN_HALF_AND_FLOAT(Name)                         \
  template <typename T>                                      \
  void Name();                                               \
  TEST(Normalization, Name) { Name<half>(), Name<float>(); } \
  template <typename T>                                      \
  void Name()

TEST_IN_HALF_AND_FLOAT(LayerNormGivesTheMeanAndVariance) {
  for (const Extents extents : kShapes) {
    const Rows<T> in(extents);
    const Reference reference = in.Normalized(in.x);
    ScratchRange scratch;
    GetLayerNormMaxMinTmpSize(in.shape(), sizeof(T), false, scratch.max, scratch.min);
    for (const uint32_t bytes : scratch.both()) {
      LayerNormTiling tiling;
      GetLayerNormNDTilingInfo(in.shape(), bytes, sizeof(T), false, tiling);
      RunWithUb([&](Ub& ub) {
        const auto x = ub.Place<T>(in.x), mean = ub.Take<T>(in.rows), variance = ub.Take<T>(in.rows);
        LayerNorm(x, mean, variance, x, ub.Place<T>(in.gamma), ub.Place<T>(in.beta), ub.Scratch(bytes), T{kEps},
                  tiling);
        in.Expect("LayerNorm", x, reference.result);
        ExpectClose<T>("LayerNorm.mean", Read(mean), reference.mean, kLimit<T>);
        ExpectClose<T>("LayerNorm.variance", Read(variance), reference.variance, kLimit<T>);
      });
    }
  }
}

TEST_IN_HALF_AND_FLOAT(LayerNormAndNormalizeGiveTheReciprocalDeviation) {
  for (const Extents extents : kShapes) {
    const Rows<T> in(extents);
    const Reference reference = in.Normalized(in.x);
    ScratchRange scratch;
    GetLayerNormMaxMinTmpSize(ShapeOf(in.rows, in.columns), sizeof(T), false, true, false, scratch.max, scratch.min);
    for (const uint32_t bytes : scratch.both()) {
      LayerNormSeparateTiling tiling;
      GetLayerNormNDTilingInfo(ShapeOf(in.rows, in.columns), bytes, sizeof(T), false, true, tiling);
      RunWithUb([&](Ub& ub) {
        const auto x = ub.Place<T>(in.x), y = ub.Take<T>(in.x.size());
        const auto mean = ub.Take<float>(in.rows), rstd = ub.Take<float>(in.rows);
        const auto gamma = ub.Place<float>(in.gamma), beta = ub.Place<float>(in.beta);
        const auto tmp = ub.Scratch(bytes);
        LayerNorm<float, T>(y, mean, rstd, x, gamma, beta, kEps, tmp, {in.rows, in.columns, in.pitch}, tiling);
        in.Expect("LayerNorm", y, reference.result);
        ExpectClose<float>("LayerNorm.rstd", Read(rstd), reference.rstd, 4);
        Normalize<float, T, false, NLCFG_NOOPT>(y, rstd, mean, ub.Place<float>(reference.variance), x, {}, {}, tmp,
                                                kEps, {in.rows, in.columns, in.pitch});
        in.Expect("Normalize", y, reference.normalized);
      });
    }
  }
}

TEST(LayerNorm, KeepsItsVarianceBesideALargeMeanAndConfinesNanToARow) {
  Rows<float> in({4, 1000}, 10000);
  in.x[0] = NAN, in.x[1000] = INFINITY;
  std::fill_n(&in.x[2000], 1000, 0);
  const Reference reference = in.Normalized(in.x);
  LayerNormTiling tiling;
  GetLayerNormNDTilingInfo(in.shape(), 16384, 4, false, tiling);
  RunWithUb([&](Ub& ub) {
    const auto x = ub.Place<float>(in.x), variance = ub.Take<float>(4);
    LayerNorm(x, ub.Take<float>(4), variance, x, ub.Place<float>(in.gamma), ub.Place<float>(in.beta), ub.Scratch(16384),
              float{kEps}, tiling);
    ExpectClose<float>("LayerNorm.large_mean.variance", Read(variance), reference.variance, 32);
    // The mean itself is rounded to float, which moves every result of its row alike.
    in.Expect("LayerNorm.large_mean", x, reference.result, 2 * 10000);
  });
}

TEST_IN_HALF_AND_FLOAT(RmsNormAndDeepNorm) {
  for (const Extents extents : kShapes) {
    const Rows<T> in(extents);
    const Numbers gx = Draw<T>(in.x.size(), -1, 1, 4);
    Numbers mixed(gx.size());
    std::ranges::transform(in.x, gx, mixed.begin(), [](double x, double g) { return 1.5 * x + g; });
    const auto stored = ShapeOf(1, in.rows, in.pitch), original = ShapeOf(1, in.rows, in.columns);
    ScratchRange rms, deep;
    ASSERT_TRUE(GetRmsNormMaxMinTmpSize(stored, sizeof(T), rms.max, rms.min));
    ASSERT_TRUE(GetDeepNormMaxMinTmpSize(stored, sizeof(T), false, false, deep.max, deep.min));
    for (const int end : {0, 1}) {
      RmsNormTiling rms_tiling;
      DeepNormTiling deep_tiling;
      ASSERT_TRUE(GetRmsNormTilingInfo(stored, original, rms.both()[end], sizeof(T), rms_tiling));
      ASSERT_TRUE(GetDeepNormTilingInfo(stored, original, deep.both()[end], sizeof(T), false, false, deep_tiling));
      RunWithUb([&](Ub& ub) {
        const auto x = ub.Place<T>(in.x), y = ub.Take<T>(in.x.size()), gamma = ub.Place<T>(in.gamma);
        RmsNorm(y, x, gamma, ub.Scratch(rms.both()[end]), T{kEps}, rms_tiling);
        in.Expect("RmsNorm", y, in.Normalized(in.x, false).result);
        DeepNorm(y, ub.Take<T>(in.rows), ub.Take<T>(in.rows), x, ub.Place<T>(gx), ub.Place<T>(in.beta), gamma,
                 ub.Scratch(deep.both()[end]), T{1.5}, T{kEps}, deep_tiling);
        in.Expect("DeepNorm", y, in.Normalized(mixed).result);
      });
    }
  }
}

TEST_IN_HALF_AND_FLOAT(GradientsFollowTheChainRule) {
  for (const Extents extents : kShapes) {
    const Rows<T> in(extents);
    const Numbers dy = Draw<T>(in.x.size(), -1, 1, 5), mean = Draw<T>(in.rows, 0, 1, 6),
                  variance = Draw<T>(in.rows, 1, 2, 7);
    Numbers dx(dy.size()), normalized(dy.size()), dgamma(in.pitch), dbeta(in.pitch);
    for (uint32_t row = 0; row < in.rows; ++row) {
      const double rstd = 1 / std::sqrt(variance[row] + kEps), n = in.columns;
      const size_t first = row * in.pitch;
      double dvariance = 0, dmean = 0, deviations = 0;
      for (size_t j = 0; j < in.columns; ++j) {
        dvariance -= dy[first + j] * in.gamma[j] * (in.x[first + j] - mean[row]) * std::pow(rstd, 3) / 2;
        dmean -= dy[first + j] * in.gamma[j] * rstd;
        deviations += in.x[first + j] - mean[row];
      }
      dmean -= dvariance * 2 * deviations / n;
      for (size_t j = 0, i = first; j < in.columns; ++j, ++i) {
        dx[i] = dy[i] * in.gamma[j] * rstd + dvariance * 2 * (in.x[i] - mean[row]) / n + dmean / n;
        normalized[i] = (in.x[i] - mean[row]) * rstd;
        dgamma[j] += dy[i] * in.x[i], dbeta[j] += dy[i];
      }
    }
    ScratchRange grad, weights;
    GetLayerNormGradMaxMinTmpSize(in.shape(), sizeof(T), false, grad.max, grad.min);
    // The vendor's maximum grows with the square of the longer side, and soon passes UB. So may its minimum.
    if (grad.min > 96 * 1024) return;
    grad.max = std::clamp(32768U, grad.min, grad.max);
    GetLayerNormGradBetaMaxMinTmpSize(in.shape(), sizeof(T), false, weights.max, weights.min);
    for (const int end : {0, 1}) {
      LayerNormGradTiling grad_tiling;
      LayerNormGradBetaTiling weights_tiling;
      GetLayerNormGradNDTilingInfo(in.shape(), grad.both()[end], sizeof(T), false, grad_tiling);
      GetLayerNormGradBetaNDTilingInfo(in.shape(), weights.both()[end], sizeof(T), false, weights_tiling);
      RunWithUb([&](Ub& ub) {
        const auto x = ub.Place<T>(in.x), gradient = ub.Place<T>(dy), of_gamma = ub.Take<T>(in.pitch),
                   of_beta = ub.Take<T>(in.pitch);
        LayerNormGradBeta(of_gamma, of_beta, x, gradient, ub.Scratch(weights.both()[end]), weights_tiling);
        LayerNormGrad(gradient, x, gradient, x, ub.Place<T>(variance), ub.Place<T>(mean), ub.Place<T>(in.gamma),
                      ub.Scratch(grad.both()[end]), T{kEps}, grad_tiling);
        in.Expect("LayerNormGradBeta", of_gamma, dgamma, 2 * kLimit<T>);
        in.Expect("LayerNormGradBeta", of_beta, dbeta, 2 * kLimit<T>);
        in.Expect("LayerNormGrad", gradient, dx);
        in.Expect("LayerNormGrad", x, normalized);
      });
    }
  }
}

TEST_IN_HALF_AND_FLOAT(BatchNormNormalisesEachColumn) {
  constexpr uint32_t kBatches = 11, kColumns = 3 * 48;
  const Numbers values = Draw<T>(kBatches * kColumns, -2, 3), gamma = Draw<T>(kBatches, -2, 2, 2),
                beta = Draw<T>(kBatches, -1, 1, 3);
  const Reference reference(
      values, kColumns, [](size_t i) { return i % kColumns; }, gamma, beta, [](size_t i) { return i / kColumns; });
  const auto shape = ShapeOf(kBatches, 3, 48);
  ScratchRange scratch;
  ASSERT_TRUE(GetBatchNormMaxMinTmpSize(shape, shape, sizeof(T), false, scratch.max, scratch.min));
  for (const uint32_t bytes : scratch.both()) {
    BatchNormTiling tiling;
    ASSERT_TRUE(GetBatchNormNDTilingInfo(shape, shape, bytes, sizeof(T), false, tiling));
    RunWithUb([&](Ub& ub) {
      const auto x = ub.Place<T>(values), mean = ub.Take<T>(kColumns), variance = ub.Take<T>(kColumns);
      BatchNorm(x, mean, variance, x, ub.Place<T>(gamma), ub.Place<T>(beta), ub.Scratch(bytes), T{kEps}, tiling);
      ExpectClose<T>("BatchNorm", Read(x), reference.result, kLimit<T>);
      ExpectClose<T>("BatchNorm.mean", Read(mean), reference.mean, kLimit<T>);
      ExpectClose<T>("BatchNorm.variance", Read(variance), reference.variance, kLimit<T>);
    });
  }
}

TEST_IN_HALF_AND_FLOAT(GroupNormNormalisesEachGroupOfChannels) {
  constexpr uint32_t kChannels = 6, kGroups = 2;
  for (const uint32_t width : {1, 15}) {
    const Rows<T> in({2 * kChannels, 5 * width});
    const Reference reference(
        in.x, 2 * kGroups,
        [&](size_t i) { return i % in.pitch < in.columns ? static_cast<int>(i / in.pitch / 3) : kPadding; }, in.gamma,
        in.beta, [&](size_t i) { return i / in.pitch % kChannels; });
    ScratchRange scratch;
    GroupNormTiling tiling;
    GetGroupNormMaxMinTmpSize(ShapeOf(2, kChannels, 5, width), sizeof(T), false, kGroups, scratch.max, scratch.min);
    GetGroupNormNDTilingInfo(ShapeOf(2, kChannels, 5, width), scratch.min, sizeof(T), false, kGroups, tiling);
    RunWithUb([&](Ub& ub) {
      const auto y = ub.Take<T>(in.x.size()), mean = ub.Take<T>(4), variance = ub.Take<T>(4);
      GroupNorm(y, mean, variance, ub.Place<T>(in.x), ub.Place<T>(in.gamma), ub.Place<T>(in.beta),
                ub.Scratch(scratch.min), T{kEps}, tiling);
      in.Expect("GroupNorm", y, reference.result);
      ExpectClose<T>("GroupNorm.mean", Read(mean), reference.mean, kLimit<T>);
      ExpectClose<T>("GroupNorm.variance", Read(variance), reference.variance, kLimit<T>);
    });
  }
}

TEST_IN_HALF_AND_FLOAT(WelfordGivesTheMomentsOfARowInPieces) {
  constexpr uint32_t kWidth = 208, kPieces = 4;
  for (const uint32_t last : {kWidth, 77U}) {
    const uint32_t count = (kPieces - 1) * kWidth + last;
    const Numbers values = Draw<T>(count, 20, 24);
    const Reference reference(values, 1, [](size_t) { return 0; }, {1}, {0}, [](size_t) { return 0; });
    Numbers counts(kWidth, kPieces - 1);
    std::fill_n(counts.begin(), last, kPieces);
    ScratchRange update, finalize;
    GetWelfordUpdateMaxMinTmpSize(ShapeOf(1, kWidth), sizeof(T), 4, false, false, update.max, update.min);
    GetWelfordFinalizeMaxMinTmpSize(ShapeOf(kWidth), 4, false, finalize.max, finalize.min);
    for (const int end : {0, 1}) {
      RunWithUb([&](Ub& ub) {
        const auto x = ub.Place<T>(values);
        const auto means = ub.Place<float>(Numbers(kWidth)), squares = ub.Place<float>(Numbers(kWidth));
        for (uint32_t piece = 1; piece <= kPieces; ++piece) {
          WelfordUpdate(means, squares, means, squares, x[(piece - 1) * kWidth], ub.Scratch(update.both()[end]),
                        {1, kWidth, piece == kPieces ? last : kWidth, 1.0F / piece});
        }
        const WelfordFinalizePara para = {kPieces,     kWidth,        kPieces,       last,
                                          kPieces - 1, kWidth - last, 1.0F / kWidth, 1.0F / count};
        for (const bool has_counts : {false, true}) {
          const auto mean = ub.Take<float>(1), variance = ub.Take<float>(1);
          const auto tmp = ub.Scratch(finalize.both()[end]);
          has_counts ? WelfordFinalize(mean, variance, means, squares, ub.Place<int32_t>(counts), tmp, para)
                     : WelfordFinalize(mean, variance, means, squares, tmp, para);
          ExpectClose<float>("Welford.mean", Read(mean), reference.mean, 4);
          ExpectClose<float>("Welford.variance", Read(variance), reference.variance, 8);
        }
      });
    }
  }
}

TEST(NormalizationTilings, AreRefusedForTooLittleScratchSpace) {
  RmsNormTiling tiling = {.bLength = 9};
  testing::internal::CaptureStderr();
  EXPECT_FALSE(GetRmsNormTilingInfo(ShapeOf(1, 4, 64), ShapeOf(1, 4, 64), 256, 4, tiling));
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::HasSubstr("at least 288 bytes of scratch space, and is given 256"));
  EXPECT_EQ(tiling.bLength, 0);
}

}  // namespace
}  // namespace belay::test
