#include "belay/basic_api/cube/preprocess.h"

#include <numeric>

#include "c_api/asc_simd.h"
#include "tests/support/device.h"

namespace belay::test {
namespace {

using namespace AscendC;
using enum AippInputFormat;
using testing::ElementsAre;
using testing::ElementsAreArray;

constexpr Cores kCube = {.cube = 1, .vector = 0};

/// The first `channels` of each pixel of four channels. The image's bytes count up from 0, and its chroma from 100.
template <typename T>
std::vector<float> Loaded(AippInputFormat format, AippParams<T> config, const LoadImageToLocalParams& crop,
                          uint32_t pixels, uint32_t channels, bool through_c = false) {
  std::vector<uint8_t> bytes(200);
  std::iota(bytes.begin(), bytes.end(), 0);
  const DeviceBuffer<uint8_t> image(bytes);
  config.cPaddingParams.cPaddingMode = 1;
  std::vector<float> values;
  RunKernel(kCube, [&] {
    const LocalTensor<T> dst(TPosition::A1, 0, 4 * pixels);
    SetAippFunctions(image.tensor(), image.tensor()[100], format, config);
    if constexpr (!std::is_same_v<T, uint8_t>) {
      if (through_c)
        asc_load_image_to_cbuf_sync(reinterpret_cast<T*>(dst.GetPhyAddr()), crop.horizSize, crop.vertSize, 0, 0,
                                    crop.srcHorizSize, 0, 0, 0, 0);
    }
    if (!through_c) LoadImageToLocal(dst, crop);
    PipeBarrier<PIPE_ALL>();
    const auto* result = reinterpret_cast<const T*>(dst.GetPhyAddr());
    for (uint32_t i = 0; i < 4 * pixels; ++i) {
      if (i % 4 < channels) values.push_back(result[i]);
    }
  });
  return values;
}

TEST(LoadImageToLocal, ReadsEachFormat) {
  AippParams<uint8_t> config;
  config.cPaddingParams.cPaddingValue = 9;
  EXPECT_THAT(Loaded(RGB888_U8, config, {2, 1, 2, 1, 4, 0, 0, 0, 0}, 2, 4), ElementsAre(18, 19, 20, 9, 21, 22, 23, 9));
  EXPECT_THAT(Loaded(YUV400_U8, config, {2, 2, 0, 1, 4, 0, 0, 0, 0}, 4, 2), ElementsAre(4, 9, 5, 9, 8, 9, 9, 9));
  EXPECT_THAT(Loaded(YUV420SP_U8, config, {2, 2, 2, 2, 4, 0, 0, 0, 0}, 4, 3),
              ElementsAre(10, 106, 107, 11, 106, 107, 14, 106, 107, 15, 106, 107));
  EXPECT_THAT(Loaded(XRGB8888_U8, config, {2, 1, 0, 0, 2, 0, 0, 0, 0}, 2, 3), ElementsAre(0, 1, 2, 4, 5, 6));
  config.swapParams = {true, true, true};
  config.singleLineParams.isSingleLineCopy = true;
  EXPECT_THAT(Loaded(XRGB8888_U8, config, {2, 50, 0, 0, 2, 0, 0, 0, 0}, 2, 3), ElementsAre(3, 2, 1, 7, 6, 5));
  EXPECT_THAT(Loaded(YUV420SP_U8, config, {2, 2, 0, 0, 2, 0, 0, 0, 0}, 2, 3), ElementsAre(0, 101, 100, 1, 101, 100));
}

TEST(LoadImageToLocal, PadsInEachMode) {
  const auto padded = [](uint32_t mode, uint8_t above) {
    AippParams<uint8_t> config;
    config.paddingParams = {mode, 77};
    return Loaded(YUV400_U8, config, {3, 1, 0, 0, 4, above, 0, 2, 2}, 7 * (1 + above), 1);
  };
  EXPECT_THAT(padded(0, 0), ElementsAre(77, 77, 0, 1, 2, 77, 77));
  EXPECT_THAT(padded(1, 1), ElementsAreArray({0, 0, 0, 1, 2, 2, 2, 0, 0, 0, 1, 2, 2, 2}));
  EXPECT_THAT(padded(2, 0), ElementsAre(0, 1, 0, 1, 2, 1, 2));
  EXPECT_THAT(padded(3, 0), ElementsAre(1, 0, 0, 1, 2, 2, 1));
}

TEST(LoadImageToLocal, ConvertsColoursAndTypes) {
  const LoadImageToLocalParams two = {2, 1, 0, 0, 2, 0, 0, 0, 0};
  AippParams<int8_t> bytes;
  bytes.dtcParams = {1, 200, 0};
  EXPECT_THAT(Loaded(RGB888_U8, bytes, two, 2, 3, true), ElementsAre(-1, -128, 2, 2, -128, 5));
  AippParams<half> halves;
  halves.dtcParams = {1, 0, 0, half(0.5), half(0), half(0), half(2), half(0.25), half(1)};
  EXPECT_THAT(Loaded(RGB888_U8, halves, two, 2, 3), ElementsAre(-3, 0.25, 2, 3, 1, 5));
  AippParams<uint8_t> colours;
  colours.cscParams = {true, 0, 512, 0, 0, 0, 256, 0, -256, 0, 0, 90, 0, 0, 200, 0};
  EXPECT_THAT(Loaded(YUV420SP_U8, colours, two, 1 + 1, 3), ElementsAre(20, 255, 0, 20, 255, 0));
}

TEST(LoadImageToLocal, RefusesWhatTheDeviceCannotDo) {
  const DeviceBuffer<uint8_t> image(64);
  const auto load = [&](bool sets, const LoadImageToLocalParams& crop) {
    return TryKernel(kCube, [&] {
      if (sets) SetAippFunctions(image.tensor(), RGB888_U8, AippParams<half>());
      LoadImageToLocal(LocalTensor<half>(TPosition::A1, 0, 1024), crop);
    });
  };
  EXPECT_EQ(load(true, {2, 2, 0, 0, 4, 0, 0, 1, 1}), "");
  EXPECT_THAT(load(false, {2, 2, 0, 0, 4, 0, 0, 0, 0}), Finds("bad-parameter", "call SetAippFunctions first"));
  EXPECT_THAT(load(true, {2, 2, 1, 0, 4, 0, 0, 0, 0}), Finds("bad-parameter", "must be even"));
  EXPECT_THAT(load(true, {2, 2, 0, 0, 4, 1, 0, 0, 0}), Finds("bad-parameter", "above or below"));
}

}  // namespace
}  // namespace belay::test
