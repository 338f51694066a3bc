// Products through every path of the Tensor API, on small integers that each type holds exactly.
#include <random>

#include "belay/basic_api/tensor_api/all.h"
#include "tests/support/checking.h"

namespace belay::test {
namespace {

using namespace AscendC::Te;

constexpr Cores kCube = {.cube = 1, .vector = 0};

template <typename Place, typename T, typename Layout>
auto At(uint32_t offset, const Layout& layout) {
  return MakeTensor(MakeMemPtr<Place, T>(offset), layout);
}

template <typename Operation, typename... Operands>
void Step(const Operands&... operands) {
  Copy(MakeCopy(Operation{}), operands...);
  AscendC::PipeBarrier<PIPE_ALL>();
}

template <typename T>
std::vector<T> Random(size_t count, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(static_cast<int>(random() % 7) - 3);
  return values;
}

/// Two products of the middles of larger matrices, with a bias.
template <typename T, typename Sum, typename Given, typename InL1, typename Wanted>
void ExpectProducts(int m, int n, int k) {
  constexpr bool kByRows = std::is_same_v<Given, NDExtLayoutPtn>;
  constexpr int kBatch = 2, kRows = 100, kColumns = 90, kEdge = 3;
  const std::vector<T> a = Random<T>(kBatch * kRows * kColumns, 1), b = Random<T>(a.size(), 2);
  const std::vector<Sum> bias = Random<Sum>(n, 3);
  const DeviceBuffer<T> a_buffer(a), b_buffer(b);
  const DeviceBuffer<Sum> bias_buffer(bias), c(size_t{kBatch} * m * n);
  RunKernel(kCube, [&] {
    const auto middle = [&](T* start, int rows, int columns) {
      return MakeTensor(MakeMemPtr(start), MakeFrameLayout<Given>(kBatch, kRows, kColumns))
          .Slice(MakeCoord(0, MakeCoord(kEdge, kEdge)), MakeShape(kBatch, MakeShape(rows, columns)));
    };
    const auto a1 = At<Location::L1, T>(0, MakeFrameLayout<InL1, T>(kBatch, m, k)),
               b1 = At<Location::L1, T>(1 << 17, MakeFrameLayout<InL1, T>(kBatch, k, n));
    const auto a2 = At<Location::L0A, T>(0, MakeFrameLayout<NZLayoutPtn, T>(kBatch, m, k));
    const auto b2 = At<Location::L0B, T>(0, MakeFrameLayout<ZNLayoutPtn, T>(kBatch, k, n));
    const auto row = MakeFrameLayout<NDExtLayoutPtn>(1, n);
    const auto product = At<Location::L0C, Sum>(0, MakeFrameLayout<NZLayoutPtn>(kBatch, m, n));
    Step<CopyGM2L1>(a1, middle(a_buffer.data(), m, k));
    Step<CopyGM2L1>(b1, middle(b_buffer.data(), k, n));
    Step<CopyGM2L1>(At<Location::L1, Sum>(1 << 18, row), MakeTensor(MakeMemPtr(bias_buffer.data()), row));
    Step<CopyL12L0A>(a2, a1);
    Step<CopyL12L0B>(b2, b1);
    Step<CopyL12BT>(At<Location::BIAS, Sum>(64, row), At<Location::L1, Sum>(1 << 18, row));
    for (int i = 0; i < kBatch; ++i) {
      const auto first = MakeCoord(i, MakeCoord(0, 0));
      Mmad(MakeMmad(MmadOperation{}).with(MmadParams(m, n, k, 0, true)), product(first), a2(first), b2(first),
           At<Location::BIAS, Sum>(64, row));
    }
    AscendC::PipeBarrier<PIPE_ALL>();
    Step<CopyL0C2GM>(MakeTensor(MakeMemPtr(c.data()), MakeFrameLayout<Wanted>(kBatch, m, n)), product);
  });

  const auto element = [&](const std::vector<T>& all, int i, int row, int column) {
    return static_cast<double>(all[i * kRows * kColumns + (kByRows ? (row + kEdge) * kColumns + column + kEdge
                                                                   : (column + kEdge) * kRows + row + kEdge)]);
  };
  std::vector<Sum> expected(c.size());
  for (int index = 0; index < kBatch * m * n; ++index) {
    const int i = index / (m * n), row = index / n % m, column = index % n;
    double sum = bias[column];
    for (int j = 0; j < k; ++j) sum += element(a, i, row, j) * element(b, i, j, column);
    expected[std::is_same_v<Wanted, NDLayoutPtn> ? index : i * m * n + column * m + row] = static_cast<Sum>(sum);
  }
  EXPECT_EQ(c.Read(), expected);
}

TEST(TeCopy, BatchedProductsMatchForEachPairOfLayouts) {
  ExpectProducts<half, float, NDExtLayoutPtn, NZLayoutPtn, NDLayoutPtn>(37, 21, 70);
  ExpectProducts<half, float, DNExtLayoutPtn, NZLayoutPtn, DNLayoutPtn>(1, 50, 17);
  ExpectProducts<float, float, NDExtLayoutPtn, ZNLayoutPtn, DNLayoutPtn>(48, 19, 32);
  ExpectProducts<int8_t, int32_t, DNExtLayoutPtn, ZNLayoutPtn, NDLayoutPtn>(64, 32, 64);
}

struct Scaled {
  using TraitType = MmadTrait;
  static constexpr MmadTrait value = {0, false, false, true, MmadType::MX};
};

TEST(TeMmad, AppliesTheScalesOfEachGroupOf32) {
  // All elements are 1, so a sum is 32 times that of the products of its scales.
  constexpr int kM = 20, kN = 18, kK = 128, kGroups = kK / 32;
  std::vector<uint8_t> a_scales(size_t{kM} * kGroups), b_scales(size_t{kGroups} * kN);
  std::vector<float> expected(size_t{kM} * kN);
  for (int group = 0; group < kGroups; ++group) {
    for (int i = 0; i < kM * kN; ++i) {
      const int row = i / kN, column = i % kN, a_power = (row + group) % 3, b_power = (column * group) % 4;
      a_scales[group / 2 * 2 * kM + 2 * row + group % 2] = 127 + a_power;
      b_scales[group / 2 * 2 * kN + 2 * column + group % 2] = 127 + b_power;
      expected[i] += static_cast<float>(32 << (a_power + b_power));
    }
  }
  const DeviceBuffer<uint8_t> ones(size_t{kM} * kK, 0x38), a_buffer(a_scales), b_buffer(b_scales);
  const DeviceBuffer<float> c(expected.size());
  RunKernel(kCube, [&] {
    using T = fp8_e4m3fn_t;
    using S = fp8_e8m0_t;
    const auto global = [](auto* start, const auto& layout) { return MakeTensor(MakeMemPtr(start), layout); };
    const auto a = MakeFrameLayout<NZLayoutPtn, T>(kM, kK);
    const auto b = MakeFrameLayout<ZNLayoutPtn, T>(kK, kN);
    const auto as = MakeFrameLayout<ZZLayoutPtn, 2>(kM, kGroups);
    const auto bs = MakeFrameLayout<NNLayoutPtn>(kGroups, kN);
    Step<CopyGM2L1>(At<Location::L1, T>(0, a),
                    global(reinterpret_cast<T*>(ones.data()), MakeFrameLayout<NDLayoutPtn>(kM, kK)));
    Step<CopyGM2L1>(At<Location::L1, T>(8192, b),
                    global(reinterpret_cast<T*>(ones.data()), MakeFrameLayout<DNLayoutPtn>(kK, kN)));
    Step<CopyGM2L1>(At<Location::L1, S>(16384, as),
                    global(reinterpret_cast<S*>(a_buffer.data()), MakeFrameLayout<ScaleADNLayoutPtn>(kM, kGroups)));
    Step<CopyGM2L1>(At<Location::L1, S>(20480, bs),
                    global(reinterpret_cast<S*>(b_buffer.data()), MakeFrameLayout<ScaleBNDLayoutPtn>(kGroups, kN)));
    const auto left = At<Location::L0A, T>(8192, a);
    Step<CopyL12L0A>(left, At<Location::L1, T>(0, a));
    Step<CopyL12L0B>(At<Location::L0B, T>(0, b), At<Location::L1, T>(8192, b));
    Step<CopyL12L0ScaleA>(
        MakeTensor(MakeMemPtr<Location::L0ScaleA, S>(reinterpret_cast<uint64_t>(left.Data().Get()) / 16), as),
        At<Location::L1, S>(16384, as));
    Step<CopyL12L0ScaleB>(At<Location::L0ScaleB, S>(0, bs), At<Location::L1, S>(20480, bs));
    const auto product = At<Location::L0C, float>(0, MakeFrameLayout<NZLayoutPtn>(kM, kN));
    Mmad(MakeMmad(MmadOperation{}, Scaled{}).with(MmadParams(kM, kN, kK, 3, true)), product, left,
         At<Location::L0B, T>(0, b));
    Copy(MakeCopy(CopyL0C2GM{}).with(FixpipeParams(3)), global(c.data(), MakeFrameLayout<NDLayoutPtn>(kM, kN)),
         product);
  });
  EXPECT_EQ(c.Read(), expected);
}

TEST(TeCopy, ConvolvesAFeatureMapAndQuantisesTheResult) {
  // A 3 by 3 filter of ones over an image of ones counts each pixel's neighbours, in 16 channels.
  constexpr int kHeight = 4, kWidth = 5, kPixels = kHeight * kWidth, kDepth = 9 * 16;
  const DeviceBuffer<half> ones(size_t{kDepth} * 16, half{1}), out(size_t{kPixels} * 16);
  RunKernel(kCube, [&] {
    const auto image = At<Location::L1, half>(0, MakeFrameLayout<NC1HWC0LayoutPtn>(1, 1, kHeight, kWidth, 16));
    const auto weights = MakeFrameLayout<ZNLayoutPtn>(kDepth, 16);
    Step<CopyGM2L1>(image, MakeTensor(MakeMemPtr(ones.data()), MakeFrameLayout<NCHWLayoutPtn>(1, 16, kHeight, kWidth)));
    Step<CopyGM2L1>(At<Location::L1, half>(4096, weights), MakeTensor(MakeMemPtr(ones.data()), weights));
    Step<CopyL12L0B>(At<Location::L0B, half>(0, weights), At<Location::L1, half>(4096, weights));
    const auto unfolded = At<Location::L0A, half>(0, MakeFrameLayout<NZLayoutPtn>(kPixels, kDepth));
    Copy(MakeCopy(CopyL12L0A{}).with(Img2ColParams<half>{kPixels, kDepth, {1, 1, 1, 1}, 1, 1, 3, 3}), unfolded, image);
    AscendC::PipeBarrier<PIPE_ALL>();
    const auto product = At<Location::L0C, float>(0, MakeFrameLayout<NZLayoutPtn>(kPixels, 16));
    Mmad(MakeMmad(MmadOperation{}).with(MmadParams(kPixels, 16, kDepth, 0, true)), product, unfolded,
         At<Location::L0B, half>(0, weights));
    AscendC::PipeBarrier<PIPE_ALL>();
    Step<CopyL0C2GM>(MakeTensor(MakeMemPtr(out.data()), MakeFrameLayout<NHWCLayoutPtn>(1, kHeight, kWidth, 16)),
                     product, uint64_t{std::bit_cast<uint32_t>(0.0625F)});
  });
  const std::vector<half> counts = out.Read();
  EXPECT_EQ((std::vector<float>{counts[0], counts[16], counts[16 * kWidth + 16 + 15], counts.back()}),
            (std::vector<float>{4, 6, 9, 4}));
}

TEST(TeCopy, MovesARaggedSliceThroughUb) {
  const std::vector<int16_t> values = Random<int16_t>(size_t{10} * 30, 4);
  const DeviceBuffer<int16_t> in(values), out(values.size(), 9);
  RunKernel([&] {
    const auto part = [](int16_t* start) {
      return MakeTensor(MakeMemPtr(start), MakeShape(10, 30)).Slice(MakeCoord(2, 5), MakeShape(3, 19));
    };
    const auto tile = MakeFrameLayout<NDLayoutPtn>(8, 32);
    Step<CopyGM2UB>(At<Location::UB, int16_t>(0, tile), part(in.data()));
    Step<CopyUB2UB>(At<Location::UB, int16_t>(1024, tile), At<Location::UB, int16_t>(0, tile));
    Step<CopyUB2GM>(part(out.data()), At<Location::UB, int16_t>(1024, tile));
  });
  const std::vector<int16_t> moved = out.Read();
  for (size_t i = 0; i < values.size(); ++i)
    ASSERT_EQ(moved[i], i / 30 >= 2 && i / 30 < 5 && i % 30 >= 5 && i % 30 < 24 ? values[i] : 9) << i;
}

TEST(TeCopy, NamesALayoutOrAMemoryThatThePathDoesNotTake) {
  const DeviceBuffer<float> x(4096);
  const auto global = MakeTensor(MakeMemPtr(x.data()), MakeFrameLayout<NDLayoutPtn>(32, 32));
  const auto nz = MakeFrameLayout<NZLayoutPtn, float>(32, 32);
  EXPECT_THAT(
      TryKernel(kCube,
                [&] { Step<CopyGM2L1>(At<Location::L1, float>(0, MakeFrameLayout<NZLayoutPtn>(32, 32)), global); }),
      Finds("bad-parameter", "16 elements wide, and must be 8"));
  EXPECT_THAT(
      TryKernel(kCube, [&] { Step<CopyL12L0B>(At<Location::L0B, float>(0, nz), At<Location::L1, float>(0, nz)); }),
      Finds("bad-parameter", "L0B takes ZN"));
  EXPECT_THAT(TryKernel(kCube, [&] { Step<CopyGM2L1>(MakeTensor(MakeMemPtr(x.data()), nz), global); }),
              Finds("bad-parameter", "must be in L1"));
  EXPECT_THAT(TryKernel(kCube,
                        [&] {
                          Step<CopyGM2L1>(At<Location::L1, float>(0, nz),
                                          MakeTensor(MakeMemPtr(x.data()), MakeShape(8, 8), MakeStride(64, 2)));
                        }),
              Finds("bad-parameter", "the strides of src"));
}

}  // namespace
}  // namespace belay::test
