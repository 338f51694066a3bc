// The room and the arguments that the vendor's routines need. The figures are those of its host functions.
#include "belay/adv_api/layout/broadcast.h"
#include "belay/adv_api/math/activations.h"
#include "belay/adv_api/math/functions.h"
#include "belay/adv_api/normalization/layer_norm.h"
#include "belay/adv_api/quantization/dequant.h"
#include "belay/adv_api/reduce/reduce.h"
#include "belay/adv_api/softmax/flash.h"
#include "belay/adv_api/softmax/softmax.h"
#include "belay/tiling/routines/elementwise.h"
#include "belay/tiling/routines/functions.h"
#include "belay/tiling/routines/layout.h"
#include "belay/tiling/routines/normalization.h"
#include "belay/tiling/routines/reduce.h"
#include "belay/tiling/routines/softmax.h"
#include "belay/tiling/routines/sort.h"
#include "tests/adv_api/routines/harness.h"
#include "tests/support/checking.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::HasSubstr;

std::string Check(const std::function<void(Ub&)>& body) {
  RunWithUb(body);
  return TakeFindings();
}

TEST(HostFunctions, ReportTheRoomThatTheDeviceNeeds) {
  const auto shape = ShapeOf(16, 1024);
  EXPECT_EQ(GetSoftMaxMinTmpSize(shape, 4, false), 4384);
  EXPECT_EQ(GetSoftMaxMaxTmpSize(shape, 4, false), 16 * 4384);
  EXPECT_EQ(GetSoftMaxFlashV2MinTmpSize(shape, 4, 4, true), 288);
  ScratchRange range;
  GetReduceSumMaxMinTmpSize(shape, ge::DT_FLOAT, ReducePattern::RA, true, false, range.max, range.min);
  EXPECT_THAT(range.both(), ElementsAre(32768, 32768));
  GetReduceProdMaxMinTmpSize(shape, ge::DT_FLOAT, ReducePattern::AR, true, true, range.max, range.min);
  EXPECT_EQ(range.min, 256);
  GetLgammaMaxMinTmpSize(shape, 2, false, range.max, range.min);
  EXPECT_EQ(range.min, 6656);
  GetPowerMaxMinTmpSize(shape, shape, false, 4, false, range.max, range.min);
  EXPECT_EQ(range.min, 1280);

  RmsNormTiling tiling;
  ASSERT_TRUE(GetRmsNormTilingInfo(ShapeOf(1, 16, 1024), ShapeOf(1, 16, 1024), 32768, 4, tiling));
  EXPECT_THAT((std::array{tiling.mainBsLength, tiling.loopRound, tiling.tailBsLength}), ElementsAre(7, 2, 2));
}

TEST(HostFunctions, ReportTheDevicesRoomForQuantisationsLayoutsAndSorts) {
  const auto& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
  const auto shape = ShapeOf(16, 1024);
  ScratchRange range;
  GetAscendQuantMaxMinTmpSize(shape, 2, range.max, range.min);
  EXPECT_THAT(range.both(), ElementsAre(512, 32768));
  GetAscendDequantMaxMinTmpSize(shape, 4, range.max, range.min);
  EXPECT_THAT(range.both(), ElementsAre(4 * (64 + 1024 + 1032), 4 * (64 + 16384 + 1032)));
  EXPECT_EQ(GetAscendAntiQuantMinTmpSize(shape, ShapeOf(1, 1024), false, ge::DT_INT8, ge::DT_BF16), 8192 + 4096);
  EXPECT_EQ(GetSelectMinTmpSize(shape, ShapeOf(1), 2, shape, 1, true), 8192 + 512);
  GetBroadCastMaxMinTmpSize(platform, ShapeOf(16, 1), ShapeOf(16, 20), 4, false, range.max, range.min);
  EXPECT_THAT(range.both(), ElementsAre(256 + 8 * 96, 512 + 16 * 96));
  GetPadMaxMinTmpSize(ShapeOf(16, 31), 2, range.max, range.min);
  EXPECT_THAT(range.both(), ElementsAre(1024, 31 * 1024));
  GetTopKMaxMinTmpSize(platform, 64, 2, false, false, TopKMode::TOPK_NORMAL, true, 4, range.max, range.min);
  EXPECT_EQ(range.min, 20 * 64);
  GetLayerNormGradMaxMinTmpSize(ShapeOf(2, 4, 32, 32), 4, false, range.max, range.min);
  EXPECT_THAT(range.both(), ElementsAre(6 * 4 * 256, 6 * 4 * 1024));
  GetWelfordFinalizeMaxMinTmpSize(ShapeOf(256), 4, false, range.max, range.min);
  EXPECT_THAT(range.both(), ElementsAre(1024, 4 * (128 + 512)));
}

TEST(Routines, AreRightWithTooLittleRoomAndReportIt) {
  EXPECT_THAT(Check([](Ub& ub) {
                const auto dst = ub.Take<float>(64);
                AscendDequant(dst, ub.Place<int32_t>(Numbers(64, 3)), 2.0F, ub.Scratch(32), {1, 64, 64});
                EXPECT_EQ(Read(dst), Numbers(64, 6));
              }),
              Finds("capacity", "at least 800 bytes"));
  EXPECT_THAT(Check([](Ub& ub) {
                const uint32_t to[] = {8, 16}, from[] = {8, 1};
                Broadcast<float, 2, 1>(ub.Take<float>(128), ub.Place<float>(Numbers(8)), to, from, ub.Scratch(32));
              }),
              Finds("capacity", "at least 256 bytes"));
}

TEST(Reductions, LeaveAReusedSourceUndefined) {
  const auto reduce_twice = [](auto reuses) {
    return Check([=](Ub& ub) {
      const uint32_t shape[] = {2, 256};
      const auto src = ub.Place<float>(Numbers(512, 1));
      ReduceSum<float, Pattern::Reduce::AR, reuses>(ub.Take<float>(8), src, ub.Scratch(1024), shape, true);
      ReduceSum<float, Pattern::Reduce::AR>(ub.Take<float>(8), src, ub.Scratch(1024), shape, true);
    });
  };
  EXPECT_EQ(reduce_twice(std::false_type()), "");
  EXPECT_THAT(reduce_twice(std::true_type()), Finds("uninitialized", "enter the reduction"));
}

TEST(Routines, ReportLessRoomThanTheDeviceNeeds) {
  const auto softmax = [](uint32_t bytes) {
    return Check([=](Ub& ub) {
      const auto x = ub.Place<float>(Numbers(1024));
      SoftMax(x, x, ub.Scratch(bytes), {}, {1, 1024, 1, 1024});
    });
  };
  EXPECT_EQ(softmax(4384), "");
  EXPECT_THAT(softmax(4352), Finds("capacity", "at least 4384 bytes"));
  EXPECT_THAT(Check([](Ub& ub) {
                const uint32_t shape[] = {16, 64};
                ReduceSum<float, Pattern::Reduce::RA>(ub.Take<float>(64), ub.Place<float>(Numbers(1024)),
                                                      ub.Scratch(32), shape, true);
              }),
              Finds("capacity", "at least 2048 bytes"));
}

TEST(LayerNorm, ReportsATilingWithOnlyItsShape) {
  EXPECT_THAT(Check([](Ub& ub) {
                const auto x = ub.Place<float>(Numbers(64)), weights = ub.Place<float>(Numbers(64));
                LayerNorm(x, ub.Take<float>(8), ub.Take<float>(8), x, weights, weights, ub.Scratch(4096), 1.0F,
                          LayerNormTiling{.bLength = 1, .sLength = 1, .hLength = 64, .originalHLength = 64});
              }),
              Finds("bad-parameter", "cover 0 elements, and its shape has 64"));
}

TEST(Functions, ReportAResultThatReplacesItsSource) {
  const auto in_place = [](auto call) { return Check([=](Ub& ub) { call(ub.Place<float>(Numbers(64, 0.5)), ub); }); };
  EXPECT_THAT(in_place([](auto x, Ub&) { Frac(x, x, LocalTensor<uint8_t>(), 64); }),
              HasSubstr("error: [bad-parameter]"));
  EXPECT_THAT(in_place([](auto x, Ub& ub) { SwiGLU(x, x, ub.Place<float>(Numbers(64)), 1.0F, ub.Scratch(32), 64); }),
              HasSubstr("error: [bad-parameter]"));
  EXPECT_THAT(in_place([](auto x, Ub& ub) { Tanh(x, x, ub.Scratch(256), 64); }), HasSubstr("warning: [bad-parameter]"));
  EXPECT_EQ(in_place([](auto x, Ub& ub) { Trunc(x, x, ub.Scratch(256), 64); }), "");
}

TEST(Sin, WarnsOfAnArgumentBeyondItsDomain) {
  const auto sine = [](double x) {
    return Check([=](Ub& ub) { Sin(ub.Take<float>(8), ub.Place<float>(Numbers(8, x)), ub.Scratch(768), 8); });
  };
  EXPECT_EQ(sine(-65504), "");
  EXPECT_THAT(sine(1e9), Finds("bad-parameter", "nothing beyond 65504"));
}

}  // namespace
}  // namespace belay::test
