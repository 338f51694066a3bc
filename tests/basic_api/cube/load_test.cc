#include "belay/basic_api/copy/data_copy.h"
#include "belay/basic_api/cube/load_image.h"
#include "tests/support/fractals.h"

namespace belay::test {
namespace {

using namespace AscendC;
using enum FractalOrder;

template <typename T>
constexpr uint16_t kWidth = 256 / detail::kBitsOf<T>;

template <typename T>
void ExpectToHold(const LocalTensor<T>& tensor, const Matrix& fractals) {
  const auto expected = Packed<T>(fractals);
  EXPECT_TRUE(BytesOnChip(tensor, expected.size()) == expected) << detail::NameOf(detail::kDataTypeOf<T>);
}

TEST(LoadData, ReordersAndTransposesFractals) {
  Random random(1);
  const Matrix matrix(32, 48, random, 999);
  RunKernel(kOneCubeCore, [&] {
    const auto l1 = PlaceOnCube<half>(TPosition::A1, 32, Fractals(matrix, 16, kDownColumns));
    const LocalTensor<half> left(TPosition::A2, 0, 2048);
    const LocalTensor<half> right(TPosition::B2, 0, 2048);
    for (uint16_t band = 0; band < 2; ++band) LoadData(left[band * 768], l1, {band, 3, 2, 0, 0, false, 0});
    for (uint16_t strip = 0; strip < 3; ++strip)
      LoadData(right[strip * 256], l1[strip * 512], {0, 2, 1, 0, 2, true, 0});
    ExpectToHold(left, Fractals(matrix, 16, kAlongRows));
    ExpectToHold(right, Fractals(matrix.Transposed(), 16, kDownColumns));
  });
}

TEST(LoadData, WalksGlobalMemoryBackwardsOnRequest) {
  const DeviceBuffer<int32_t> global(Counting<int32_t>(5 * 128));
  RunKernel(kOneCubeCore, [&] {
    const LocalTensor<int32_t> l1(TPosition::B1, 0, 384);
    LoadData(l1, global.tensor(), {4, 3, 2, 0, 0, false, 1});
    const auto loaded = ReadOnChip(l1);
    EXPECT_THAT((std::array{loaded[0], loaded[128], loaded[383]}), testing::ElementsAre(513, 257, 128));
  });
}

template <typename T>
void ExpectSquaresToTranspose() {
  constexpr uint16_t kSide = std::max<uint16_t>(kWidth<T>, 16);
  constexpr uint16_t kFractals = kSide * kSide / 16 / kWidth<T>;
  Random random(2);
  const Matrix matrix(3 * kSide, kSide, random, 7);
  RunKernel(kOneCubeCore, [&] {
    const LocalTensor<T> right(TPosition::B2, 0, matrix.values.size());
    const auto l1 = PlaceOnCube<T>(TPosition::B1, 0, Fractals(matrix, kWidth<T>, kAlongRows));
    LoadDataWithTranspose(right, l1, {0, 3, 1, kFractals - 1, 0});
    ExpectToHold(right, Fractals(matrix.Transposed(), kWidth<T>, kDownColumns));
    if (kWidth<T> < 16) return;
    LoadDataWithTranspose(right, l1, {0, 3, 1, 0, 2});
    ExpectToHold(right, Fractals(matrix.Transposed(), kWidth<T>, kAlongRows));
  });
}

TEST(LoadDataWithTranspose, TransposesSquaresOfEveryWidth) {
  ExpectSquaresToTranspose<int4b_t>();
  ExpectSquaresToTranspose<int8_t>();
  ExpectSquaresToTranspose<half>();
  ExpectSquaresToTranspose<float>();
}

/// `image` has a row for each pixel of each plane.
template <typename T>
Matrix Unfolded(const Matrix& image, const LoadData3DParamsV2<T>& p, size_t out_width) {
  Matrix result(p.mExtension, p.kExtension);
  for (size_t row = 0; row < result.rows; ++row) {
    for (size_t column = 0; column < result.columns; ++column) {
      const size_t place = p.mStartPt + row;
      const size_t block = (p.kStartPt + column) / image.columns;
      const size_t tap = block % (p.filterH * p.filterW);
      const size_t y = place / out_width * p.strideH + tap / p.filterW * p.dilationFilterH - p.padList[2];
      const size_t x = place % out_width * p.strideW + tap % p.filterW * p.dilationFilterW - p.padList[0];
      const size_t pixel = (block / (p.filterH * p.filterW) * p.l1H + y) * p.l1W + x;
      result(row, column) = y < p.l1H && x < p.l1W ? image(pixel, column % image.columns) : p.padValue;
    }
  }
  return result;
}

template <typename T>
void ExpectAnImageToUnfold(Random& random, bool plain) {
  const auto pick = [&](int low, int high) { return random.Between<uint8_t>(low, plain ? low : high); };
  const uint8_t pads[] = {pick(0, 2), pick(0, 2), pick(0, 2), pick(0, 2)};
  const LoadData3DParamsV2<T> base(pads, 20, 21, 6 * kWidth<T>, 4 * kWidth<T>, 48, random.Between(0, 2) * kWidth<T>,
                                   random.Between(0, 9), pick(1, 2), pick(1, 2), pick(1, 3), pick(1, 3), pick(1, 2),
                                   pick(1, 2), false, false, 5);
  const size_t out_width =
      (base.l1W + pads[0] + pads[1] - (base.filterW - 1) * base.dilationFilterW - 1) / base.strideW + 1;
  const Matrix image(6 * 20 * 21, kWidth<T>, random, 99);
  const Matrix window = Unfolded(image, base, out_width);
  RunKernel(kOneCubeCore, [&] {
    auto params = base;
    const auto l1 = PlaceOnCube<T>(TPosition::A1, 64, image);
    const LocalTensor<T> left(TPosition::A2, 0, window.values.size());
    const LocalTensor<T> right(TPosition::B2, 0, window.values.size());
    LoadData(left, l1, params);
    ExpectToHold(left, Fractals(window, kWidth<T>, kAlongRows));
    if (sizeof(T) == 1) return;
    LoadData(right, l1, params);
    ExpectToHold(right, Fractals(window.Transposed(), kWidth<T>, kDownColumns));
    params.enTranspose = true;
    params.mExtension = 16;
    SetLoadDataRepeat({1, 3, 0});
    LoadData(left, l1, params);
    ExpectToHold(left, Fractals(window.Transposed(), kWidth<T>, kAlongRows));
  });
}

TEST(LoadData, UnfoldsAnImageForAConvolution) {
  Random random(3);
  for (int trial = 0; trial < 12; ++trial) {
    ExpectAnImageToUnfold<int8_t>(random, trial == 0);
    ExpectAnImageToUnfold<half>(random, trial == 0);
    ExpectAnImageToUnfold<float>(random, trial == 0);
  }
}

TEST(LoadData, PacksTheTapsOfAnImageWithFewChannels) {
  Random random(4);
  const Matrix image(5 * 5, 4, random, 99);
  const uint8_t pads[4] = {};
  const LoadData3DParamsV2<half> params(pads, 5, 5, 4, 16, 16, 0, 0, 1, 1, 2, 2, 1, 1, false, false, 0);
  RunKernel(kOneCubeCore, [&] {
    const LocalTensor<half> left(TPosition::A2, 0, 256);
    LoadData(left, PlaceOnCube<half>(TPosition::A1, 0, image), params);
    ExpectToHold(left, Unfolded(image, params, 4));
  });
}

TEST(LoadData, WrapsRoundAtTheBoundaryOfL1) {
  Random random(5);
  const Matrix memory(32, 16, random, 99);
  Matrix rotated = memory;
  std::ranges::rotate(rotated.values, rotated.values.begin() + 24 * 16);
  RunKernel(kOneCubeCore, [&] {
    const LocalTensor<half> left(TPosition::A2, 0, 512);
    const uint8_t pads[4] = {};
    SetLoadDataBoundary(1024);
    SetFmatrix(1, 32, pads, FmatrixMode::FMATRIX_LEFT);
    LoadData(left, PlaceOnCube<half>(TPosition::A1, 0, memory)[24 * 16],
             LoadData3DParamsV2Pro(16, false, false, false, false, false, 32 << 16 | 16, 0x010101010101));
    ExpectToHold(left, rotated);
    SetLoadDataBoundary(0);
  });
}

TEST(Fill, LeavesGapsInBlocksOfL1) {
  const DeviceBuffer<int32_t> out(40);
  RunKernel(kOneCubeCore, [&] {
    const LocalTensor<int32_t> l1(TPosition::A1, 0, 40);
    Fill(l1, {1, 5, 0, 3});
    PipeBarrier<PIPE_MTE2>();
    InitConstValue(l1, {2, 2, 1, -7});
    PipeBarrier<PIPE_ALL>();
    DataCopy(out.tensor(), l1, 40);
  });
  std::vector<int32_t> expected(40, -7);
  std::fill_n(&expected[16], 8, 3);
  EXPECT_EQ(out.Read(), expected);
}

TEST(LoadData, StopsAtTheEndOfL0) {
  EXPECT_THAT(TryKernel(kOneCubeCore,
                        [] {
                          LoadData(LocalTensor<half>(TPosition::A2, 0, 256), LocalTensor<half>(TPosition::A1, 0, 256),
                                   {0, 129, 1, 0, 0, false, 0});
                        }),
              Finds("out-of-bounds", "of L0A, which holds 65536 bytes"));
}

}  // namespace
}  // namespace belay::test
