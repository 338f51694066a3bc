// Each convolution against a direct loop. Values are small integers, so every sum is exact.
#include <random>

#include "lib/conv/conv3d/conv3d_api.h"
#include "lib/conv/conv3d/conv3d_tiling.h"
#include "lib/conv_backprop/conv3d_bp_filter_api.h"
#include "lib/conv_backprop/conv3d_bp_input_api.h"
#include "tests/support/checking.h"
#include "tests/support/device.h"

namespace belay::test {
namespace {

using namespace AscendC;
using ConvCommonApi::ConvDtype;
using ConvCommonApi::ConvFormat;
using testing::HasSubstr;
using Triple = std::array<int64_t, 3>;

constexpr auto kGm = ConvCommonApi::TPosition::GM;
constexpr int kTrials = 40;

int64_t Planes(int64_t channels) { return (channels + 15) / 16; }

struct Case {
  explicit Case(uint32_t seed) : random(seed) {
    ci = Draw(1, seed % 4 == 0 ? 150 : 40), co = Draw(1, seed % 4 == 1 ? 150 : 40);
    for (int axis = 0; axis < 3; ++axis) {
      k[axis] = Draw(1, 3), dilation[axis] = Draw(1, 2), stride[axis] = Draw(1, axis == 0 ? k[axis] : 3);
      const int64_t reach = (k[axis] - 1) * dilation[axis] + 1;
      before[axis] = Draw(0, reach - 1), after[axis] = Draw(0, reach - 1);
      in[axis] = Draw(reach, reach + (axis == 0 ? 2 : seed % 4 == 2 ? 24 : 7));
      out[axis] = (in[axis] + before[axis] + after[axis] - reach) / stride[axis] + 1;
    }
    x = Image(ci, in), y = Image(co, out);
    w.resize(k[0] * Planes(ci) * k[1] * k[2] * Planes(co) * 256);
    ForEachTap([&](int64_t o, int64_t i, const Triple& tap) { w[WeightAt(o, i, tap)] = Draw(-1, 1); });
  }

  int64_t Draw(int64_t low, int64_t high) { return std::uniform_int_distribution<int64_t>(low, high)(random); }

  static int64_t PixelAt(int64_t channels, const Triple& size, int64_t c, const Triple& at) {
    return (((at[0] * Planes(channels) + c / 16) * size[1] + at[1]) * size[2] + at[2]) * 16 + c % 16;
  }
  int64_t WeightAt(int64_t o, int64_t i, const Triple& tap) const {
    return ((((tap[0] * Planes(ci) + i / 16) * k[1] + tap[1]) * k[2] + tap[2]) * Planes(co) * 16 + o) * 16 + i % 16;
  }

  static void ForEach(const Triple& size, const auto& body) {
    for (int64_t i = 0; i < size[0] * size[1] * size[2]; ++i)
      body(Triple{i / size[2] / size[1], i / size[2] % size[1], i % size[2]});
  }
  void ForEachTap(const auto& body) const {
    ForEach(k, [&](const Triple& tap) {
      for (int64_t pair = 0; pair < co * ci; ++pair) body(pair / ci, pair % ci, tap);
    });
  }
  /// Calls `body` with the indices into x, w and y of each product of the convolution.
  void ForEachProduct(const auto& body) const {
    ForEach(out, [&](const Triple& place) {
      ForEach(k, [&](const Triple& tap) {
        Triple at;
        for (int axis = 0; axis < 3; ++axis) {
          at[axis] = place[axis] * stride[axis] + tap[axis] * dilation[axis] - before[axis];
          if (at[axis] < 0 || at[axis] >= in[axis]) return;
        }
        for (int64_t o = 0; o < co; ++o) {
          for (int64_t i = 0; i < ci; ++i)
            body(PixelAt(ci, in, i, at), WeightAt(o, i, tap), PixelAt(co, out, o, place));
        }
      });
    });
  }

  std::vector<float> Image(int64_t channels, const Triple& size) {
    std::vector<float> values(size[0] * Planes(channels) * size[1] * size[2] * 16);
    ForEach(size, [&](const Triple& at) {
      for (int64_t c = 0; c < channels; ++c) values[PixelAt(channels, size, c, at)] = Draw(-1, 1);
    });
    return values;
  }

  void SetAttributes(auto& tiler) const {
    tiler.SetPadding(before[0], after[0], before[1], after[1], before[2], after[2]);
    tiler.SetStride(stride[0], stride[1], stride[2]);
    tiler.SetDilation(dilation[0], dilation[1], dilation[2]);
  }
  void SetShapes(auto& tiler) const {
    SetAttributes(tiler);
    tiler.SetWeightShape(co, ci, k[0], k[1], k[2]);
    tiler.SetGradOutputShape(1, co, out[0], out[1], out[2]);
  }

  std::mt19937 random;
  int64_t ci, co;
  Triple k, dilation, stride, before, after, in, out;
  std::vector<float> x, w, y;
};

template <typename T>
std::vector<T> As(const std::vector<float>& values) {
  return {values.begin(), values.end()};
}

template <typename T>
void ExpectValues(const DeviceBuffer<T>& result, const std::vector<float>& expected) {
  const std::vector<T> values = result.Read();
  for (size_t i = 0; i < values.size(); ++i) ASSERT_EQ(float(values[i]), float(T(expected[i]))) << "at " << i;
}

/// Runs on cube cores under the checker, with no order but the routine's own.
void RunOnCubeCores(uint32_t blocks, const std::function<void()>& body) {
  EXPECT_EQ(CheckKernel({.blocks = blocks, .cube = 1, .vector = 0, .auto_sync = false}, body), "");
}

template <typename T, typename Bias>
void ExpectForward(uint32_t seed) {
  Case c(seed);
  const int64_t area = c.out[1] * c.out[2];
  // Each of the three axes of the output is cut in two at a random place.
  const Triple whole = {c.co, c.out[0], area},
               cut = {std::min(16 * c.Draw(1, Planes(c.co)), c.co), c.Draw(1, c.out[0]), c.Draw(1, area)};
  const bool has_bias = seed % 3 != 0;
  std::vector<float> bias(c.co), expected(c.y.size());
  for (float& each : bias) each = has_bias ? c.Draw(-9, 9) : 0;
  Case::ForEach(c.out, [&](const Triple& at) {
    for (int64_t o = 0; o < c.co; ++o) expected[Case::PixelAt(c.co, c.out, o, at)] = bias[o];
  });
  c.ForEachProduct([&](int64_t x, int64_t w, int64_t y) { expected[y] += c.x[x] * c.w[w]; });

  Conv3dTilingApi::Conv3dTiling tiler(*platform_ascendc::PlatformAscendCManager::GetInstance());
  c.SetAttributes(tiler);
  tiler.SetOrgInputShape(c.ci, c.in[0], c.in[1], c.in[2]);
  tiler.SetOrgWeightShape(c.co, c.k[0], c.k[1], c.k[2]);
  tiler.SetSingleWeightShape(c.ci, c.k[0], c.k[1], c.k[2]);
  tiler.SetSingleOutputShape(cut[0], cut[1], cut[2]);
  tiler.SetGroups(1);
  TConv3DApiTiling tiling;
  ASSERT_EQ(tiler.GetTiling(tiling), 0);

  const DeviceBuffer<T> x(As<T>(c.x)), w(As<T>(c.w)), y(expected.size(), T(77));
  const DeviceBuffer<Bias> b(As<Bias>(bias));
  RunOnCubeCores(8, [&] {
    Triple first, size;
    for (int axis = 0; axis < 3; ++axis) {
      first[axis] = (GetBlockIdx() >> axis & 1) * cut[axis];
      size[axis] = first[axis] == 0 ? cut[axis] : whole[axis] - cut[axis];
      if (size[axis] == 0) return;
    }
    using Image = ConvApi::ConvType<TPosition::GM, ConvFormat::NDC1HWC0, T>;
    TPipe pipe;
    Conv3dApi::Conv3D<Image, ConvApi::ConvType<TPosition::GM, ConvFormat::FRACTAL_Z_3D, T>, Image,
                      ConvApi::ConvType<TPosition::GM, ConvFormat::ND, Bias>>
        conv;
    conv.Init(&tiling);
    const int64_t depth = first[1] * c.stride[0], row = first[2] / c.out[2] * c.stride[1];
    conv.SetInput(x.tensor()[Case::PixelAt(c.ci, c.in, 0,
                                           {std::max(depth - c.before[0], 0L), std::max(row - c.before[1], 0L), 0})]);
    conv.SetWeight(w.tensor()[first[0] * 16]);
    if (has_bias) conv.SetBias(b.tensor()[first[0]]);
    conv.SetInputStartPosition(depth, first[2]);
    conv.SetSingleOutputShape(size[0], size[1], size[2]);
    conv.IterateAll(y.tensor()[Case::PixelAt(c.co, c.out, first[0], {first[1], 0, first[2]})]);
    conv.End();
  });
  ExpectValues(y, expected);
}

TEST(Conv3D, MatchesADirectLoop) {
  for (uint32_t seed = 0; seed < kTrials; ++seed) {
    SCOPED_TRACE(seed);
    seed % 5 == 0 ? ExpectForward<bfloat16_t, float>(seed) : ExpectForward<half, half>(seed);
  }
}

template <ConvFormat kFormat, typename T = half>
using Operand = ConvBackpropApi::ConvType<TPosition::GM, kFormat, T>;
using InputGradient =
    ConvBackpropApi::Conv3DBackpropInput<Operand<ConvFormat::FRACTAL_Z_3D>, Operand<ConvFormat::ND, int32_t>,
                                         Operand<ConvFormat::NDC1HWC0>, Operand<ConvFormat::NDC1HWC0>>;

TEST(Conv3DBackpropInput, MatchesADirectLoop) {
  for (uint32_t seed = 0; seed < kTrials; ++seed) {
    SCOPED_TRACE(seed);
    Case c(seed);
    std::vector<float> expected(c.x.size());
    c.ForEachProduct([&](int64_t x, int64_t w, int64_t y) { expected[x] += c.y[y] * c.w[w]; });
    ConvBackpropApi::Conv3DBpInputTiling tiler;
    c.SetShapes(tiler);
    Triple rest;
    for (int axis = 0; axis < 3; ++axis)
      rest[axis] =
          (c.in[axis] + c.before[axis] + c.after[axis] - (c.k[axis] - 1) * c.dilation[axis] - 1) % c.stride[axis];
    ASSERT_TRUE(seed % 2 == 0 ? tiler.SetInputShape(1, c.ci, c.in[0], c.in[1], c.in[2])
                              : tiler.SetOutputPadding(rest[0], rest[1], rest[2]));
    optiling::Conv3DBackpropInputTilingData on_host;
    ASSERT_EQ(tiler.GetTiling(on_host), 0);
    Conv3DBackpropInputTilingData data;
    on_host.SaveToBuffer(&data, sizeof(data));
    const TConv3DBackpropInputTiling& t = data.conv3DDxTiling;

    const int64_t rows = seed % 3 == 0 ? t.singleCoreM / t.wi : c.Draw(1, t.hi),
                  channels = seed % 3 == 1 ? c.ci : t.singleCoreCin;
    const DeviceBuffer<half> y(As<half>(c.y)), w(As<half>(c.w)), x(expected.size(), half(77));
    RunOnCubeCores(t.di, [&] {
      TPipe pipe;
      InputGradient gradient;
      gradient.Init(&t);
      for (int64_t row = 0; row < t.hi; row += rows) {
        for (int64_t channel = 0; channel < c.ci; channel += channels) {
          const auto spaced_row = static_cast<int32_t>(row - t.backpropPadUp);
          gradient.SetSingleShape(std::min(rows, t.hi - row) * t.wi, t.cout1 * t.dk * t.hk * t.wk * 16,
                                  std::min(channels, c.ci - channel));
          gradient.SetStartPosition(GetBlockIdx(), spaced_row);
          gradient.SetGradOutput(y.tensor()[(std::max(spaced_row, 0) + t.strideH - 1) / t.strideH * t.wo * 16]);
          gradient.SetWeight(w.tensor()[c.WeightAt(0, channel, {})]);
          while (gradient.Iterate()) gradient.GetTensorC(x.tensor()[Case::PixelAt(c.ci, c.in, channel, {0, row, 0})]);
          gradient.ctx.isFirstIter_ = true;
        }
      }
      gradient.End();
    });
    ExpectValues(x, expected);
  }
}

TEST(Conv3DBackpropFilter, MatchesADirectLoop) {
  for (uint32_t seed = 0; seed < kTrials; ++seed) {
    SCOPED_TRACE(seed);
    Case c(seed);
    std::vector<float> expected(c.w.size());
    c.ForEachProduct([&](int64_t x, int64_t w, int64_t y) { expected[w] += c.x[x] * c.y[y]; });
    ConvBackpropApi::Conv3dBpFilterTiling tiler;
    c.SetShapes(tiler);
    tiler.SetInputShape(1, c.ci, c.in[0], c.in[1], c.in[2]);
    tiler.SetGradOutputType(kGm, ConvFormat::NDC1HWC0, ConvDtype::FLOAT16);
    tiler.SetWeightType(kGm, ConvFormat::FRACTAL_Z_3D, ConvDtype::FLOAT32);
    Conv3DBackpropFilterTilingData data;
    ASSERT_EQ(tiler.GetTiling(data), 0);
    const TConv3DBpFilterTiling& t = data.dwTiling;

    const int64_t rows = c.Draw(1, t.ho), channels = seed % 2 == 0 ? c.ci : t.singleCoreCin;
    const DeviceBuffer<half> x(As<half>(c.x)), y(As<half>(c.y));
    const DeviceBuffer<float> w(expected.size());
    RunOnCubeCores(t.dout * t.dk, [&] {
      const int64_t place = GetBlockIdx() / t.dk, tap = GetBlockIdx() % t.dk,
                    depth = place * t.strideD + tap * t.dilationD - t.padFront;
      if (depth < 0 || depth >= t.di) return;
      TPipe pipe;
      ConvBackpropApi::Conv3DBackpropFilter<Operand<ConvFormat::NDC1HWC0>, Operand<ConvFormat::ND, int32_t>,
                                            Operand<ConvFormat::NDC1HWC0>, Operand<ConvFormat::FRACTAL_Z_3D, float>>
          gradient;
      gradient.Init(&t);
      for (int64_t row = 0; row < t.ho; row += rows) {
        for (int64_t channel = 0; channel < c.ci; channel += channels) {
          gradient.SetSingleShape(c.co, std::min(channels, c.ci - channel) * t.hk * t.wk,
                                  std::min(rows, t.ho - row) * t.wo);
          gradient.SetStartPosition(row);
          gradient.SetInput(
              x.tensor()[Case::PixelAt(c.ci, c.in, channel, {depth, std::max(row * t.strideH - t.padUp, 0L), 0})]);
          gradient.SetGradOutput(y.tensor()[Case::PixelAt(c.co, c.out, 0, {place, row, 0})]);
          while (gradient.Iterate()) gradient.GetTensorC(w.tensor()[c.WeightAt(0, channel, {tap, 0, 0})]);
          gradient.ctx.isFirstIter_ = true;
        }
      }
      gradient.End();
    });
    ExpectValues(w, expected);
  }
}

TEST(ConvolutionTiling, NamesTheCauseOfARefusal) {
  const auto refusal = [](const std::function<void(Conv3dTilingApi::Conv3dTiling&)>& change) {
    Conv3dTilingApi::Conv3dTiling tiler;
    tiler.SetOrgInputShape(16, 4, 8, 8);
    tiler.SetOrgWeightShape(16, 3, 3, 3);
    tiler.SetSingleWeightShape(16, 3, 3, 3);
    tiler.SetSingleOutputShape(16, 1, 36);
    change(tiler);
    TConv3DApiTiling tiling;
    testing::internal::CaptureStderr();
    const int64_t status = tiler.GetTiling(tiling);
    const std::string log = testing::internal::GetCapturedStderr();
    EXPECT_EQ(status, log.empty() ? 0 : -1);
    return log;
  };
  EXPECT_EQ(refusal([](auto& t) {
              t.SetOutputType(ConvCommonApi::TPosition::CO1, ConvFormat::NDC1HWC0, ConvDtype::FLOAT16);
            }),
            "");
  EXPECT_THAT(refusal([](auto& t) { t.SetStride(1, 64, 1); }),
              HasSubstr("the stride along the height is 64, and must be from 1 to 63"));
  EXPECT_THAT(refusal([](auto& t) { t.SetPadding(0, 0, 0, 0, -1, 0); }),
              HasSubstr("the padding along the width is -1"));
  EXPECT_THAT(refusal([](auto& t) { t.SetDilation(2, 1, 1); }),
              HasSubstr("has a depth of 5, and the padded input only of 4"));
  EXPECT_THAT(refusal([](auto& t) { t.SetGroups(2); }), HasSubstr("groups is 2"));
  EXPECT_THAT(refusal([](auto& t) { t.SetSingleWeightShape(8, 3, 3, 3); }), HasSubstr("the whole filter"));
  EXPECT_THAT(refusal([](auto& t) { t.SetSingleOutputShape(16, 3, 36); }), HasSubstr("is not a part of the output"));
  EXPECT_THAT(refusal([](auto& t) { t.SetOrgInputShape(16, 4, 8, 9000); }), HasSubstr("bytes of L1"));
  EXPECT_THAT(refusal([](auto& t) { t.SetOrgInputShape(16, INT64_MAX, 8, 8); }), HasSubstr("a length of the input"));
  EXPECT_THAT(refusal([](auto& t) { t.SetInputType(kGm, ConvFormat::NCDHW, ConvDtype::FLOAT16); }),
              HasSubstr("format NDC1HWC0"));
  EXPECT_THAT(refusal([](auto& t) { t.SetBiasType(kGm, ConvFormat::ND, ConvDtype::FLOAT32); }),
              HasSubstr("the bias must have the type FLOAT16"));
}

TEST(Conv3DBackpropInput, RefusesCallsOutOfOrder) {
  ConvBackpropApi::Conv3DBpInputTiling tiler;
  tiler.SetWeightShape(16, 16, 1, 1, 1);
  tiler.SetGradOutputShape(1, 16, 1, 2, 2);
  Conv3DBackpropInputTilingData data;
  ASSERT_EQ(tiler.GetTiling(data), 0);
  const DeviceBuffer<half> values(256), result(64);
  const auto run = [&](const TConv3DBackpropInputTiling& tiling, const std::function<void(InputGradient&)>& body) {
    return TryKernel({.cube = 1, .vector = 0}, [&] {
      TPipe pipe;
      InputGradient gradient;
      gradient.Init(&tiling);
      gradient.SetSingleShape(4, 16, 16);
      gradient.SetGradOutput(values.tensor());
      gradient.SetWeight(values.tensor());
      body(gradient);
    });
  };
  const TConv3DBackpropInputTiling& tiling = data.conv3DDxTiling;
  EXPECT_THAT(run({}, [](auto&) {}), Finds("bad-parameter", "does not come from GetTiling"));
  EXPECT_THAT(run(tiling, [&](auto& g) { g.GetTensorC(result.tensor()); }),
              Finds("bad-parameter", "call Iterate first"));
  EXPECT_THAT(run(tiling, [](auto& g) { g.Iterate(), g.Iterate(), g.Iterate(); }),
              Finds("bad-parameter", "isFirstIter_"));
  EXPECT_THAT(run(tiling, [](auto& g) { g.SetStartPosition(0, 1), g.Iterate(); }),
              Finds("bad-parameter", "a plane has 4"));
}

}  // namespace
}  // namespace belay::test
