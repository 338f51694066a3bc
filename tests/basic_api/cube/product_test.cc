#include <bit>

#include "belay/basic_api/copy/atomic.h"
#include "belay/basic_api/copy/data_copy.h"
#include "belay/basic_api/cube/fixpipe.h"
#include "belay/basic_api/cube/mmad.h"
#include "tests/support/fractals.h"

namespace belay::test {
namespace {

using namespace AscendC;
using enum FractalOrder;

template <typename T>
using Sum = std::conditional_t<detail::kBitsOf<T> <= 8, int32_t, float>;

uint16_t Padded(size_t count) { return (count + 15) / 16 * 16; }

/// Inside a kernel. The padding of the operands holds values that would spoil the result.
template <typename T>
LocalTensor<Sum<T>> Multiply(const Matrix& a, const Matrix& b, MmadParams params = {}) {
  constexpr size_t kWidth = 256 / detail::kBitsOf<T>;
  params.m = a.rows, params.n = b.columns, params.k = a.columns;
  Matrix left = Fractals(a, kWidth, kAlongRows, 7);
  if (a.rows == 1) std::ranges::copy(a.values, left.values.begin());
  const LocalTensor<Sum<T>> product(TPosition::CO1, 0, Padded(params.m) * Padded(params.n));
  Mmad(product, PlaceOnCube<T>(TPosition::A2, 0, left),
       PlaceOnCube<T>(TPosition::B2, 0, Fractals(b.Transposed(), kWidth, kDownColumns, 7)), params);
  PipeBarrier<PIPE_ALL>();
  return product;
}

template <typename T>
void StoreRows(const DeviceBuffer<T>& out, const LocalTensor<T>& product, size_t m, size_t n) {
  Fixpipe(out.tensor(), product, FixpipeParamsV220(n, m, Padded(m), n, false));
}

template <typename T>
void ExpectRandomProductsToBeExact(Random& random) {
  const size_t m = random.Between(0, 4) == 0 ? 1 : random.Between(2, 50);
  const size_t n = random.Between(1, 50);
  const size_t k = random.Between(1, 150);
  const int limit = std::is_same_v<T, int4b_t> ? 7 : 127;
  const Matrix a(m, k, random, limit), b(k, n, random, limit), bias(1, Padded(n), random, 999);
  Matrix expected = a * b;
  for (size_t i = 0; i < expected.values.size(); ++i) expected.values[i] = 2 * expected.values[i] + bias(0, i % n);
  const DeviceBuffer<Sum<T>> out(m * n);
  RunKernel(kOneCubeCore, [&] {
    DataCopy(LocalTensor<Sum<T>>(TPosition::C2, 0, 64), PlaceOnCube<Sum<T>>(TPosition::C1, 0, bias), bias.columns);
    Multiply<T>(a, b, {0, 0, 0, 0, true, false});
    StoreRows(out, Multiply<T>(a, b, {0, 0, 0, 0, false, false}), m, n);
  });
  EXPECT_EQ(out.Read(), expected.As<Sum<T>>())
      << detail::NameOf(detail::kDataTypeOf<T>) << " " << m << "x" << n << "x" << k;
}

TEST(Mmad, AddsExactProductsOfAnyShapeToABiasAndToItself) {
  ForEachSimdTarget([] {
    Random random(1);
    for (int trial = 0; trial < 20; ++trial) {
      ExpectRandomProductsToBeExact<int4b_t>(random);
      ExpectRandomProductsToBeExact<int8_t>(random);
      ExpectRandomProductsToBeExact<half>(random);
      ExpectRandomProductsToBeExact<bfloat16_t>(random);
      ExpectRandomProductsToBeExact<float>(random);
    }
  });
}

// The host's dot products take one operand unsigned, and four bytes of k at a time.
TEST(Mmad, IsExactForTheExtremesOfInt8AtEveryTailOfK) {
  ForEachSimdTarget([] {
    Random random(3);
    for (size_t k = 60; k < 68; ++k) {
      const size_t m = 19, n = 16 * (k - 59);
      Matrix a(m, k, random, 1), b(k, n, random, 1);
      for (Matrix* operand : {&a, &b}) {
        for (auto& value : operand->values) value = value < 0 ? -128 : 127 * value;
      }
      const DeviceBuffer<int32_t> out(m * n);
      RunKernel(kOneCubeCore, [&] { StoreRows(out, Multiply<int8_t>(a, b, {0, 0, 0, 0, false, true}), m, n); });
      EXPECT_EQ(out.Read(), (a * b).As<int32_t>()) << "k = " << k;
    }
  });
}

TEST(Mmad, RoundsOnceForEachStepOnEverySimdTarget) {
  Random random(2);
  const Matrix a(20, 70, random, 9999, 77), b(70, 20, random, 9999, 31);
  std::vector<float> expected(400);
  for (size_t i = 0; i < 400 * 70; ++i) {
    expected[i / 70] = std::fma(static_cast<float>(a(i / 70 / 20, i % 70)), static_cast<float>(b(i % 70, i / 70 % 20)),
                                expected[i / 70]);
  }
  ForEachSimdTarget([&] {
    const DeviceBuffer<float> out(400);
    RunKernel(kOneCubeCore, [&] { StoreRows(out, Multiply<float>(a, b), 20, 20); });
    EXPECT_EQ(out.Read(), expected);
  });
}

TEST(Mmad, RoundsOperandsToElevenFractionBitsInHf32) {
  constexpr double kUlp = 0x1p-11;
  Matrix a(3, 1), one(1, 1);
  a.values = {1 + 0.75 * kUlp, 1 + 1.5 * kUlp, 1 + 0.5 * kUlp};
  one.values = {1};
  for (const auto mode : {HF32TransMode::NEAREST_EVEN, HF32TransMode::NEAREST_ZERO}) {
    const DeviceBuffer<float> out(3);
    RunKernel(kOneCubeCore, [&] {
      SetHF32Mode(HF32Mode::ENABLE);
      SetHF32TransMode(mode);
      StoreRows(out, Multiply<float>(a, one), 3, 1);
      SetHF32Mode(HF32Mode::DISABLE);
    });
    EXPECT_THAT(out.Read(),
                testing::ElementsAre(1 + kUlp, 1 + (mode == HF32TransMode::NEAREST_EVEN ? 2 : 1) * kUlp, 1));
  }
}

TEST(Mmad, SkipsTheFractalThatAlignsKAndTakesAWidenedBias) {
  Random random(3);
  const Matrix a(32, 16, random, 9), b(8, 32, random, 9), bias(1, 32, random, 9);
  Matrix padded_b(16, 32);
  std::ranges::copy(b.values, padded_b.values.begin());
  Matrix expected = a * padded_b;
  for (size_t i = 0; i < expected.values.size(); ++i) expected.values[i] += bias(0, i % 32);
  const DeviceBuffer<float> out(1024);
  RunKernel(kOneCubeCore, [&] {
    const LocalTensor<float> table(TPosition::C2, 128, 32), product(TPosition::CO1, 0, 1024);
    DataCopy(table, PlaceOnCube<half>(TPosition::C1, 0, bias), {1, 1, 0, 0});
    MmadParams params(32, 32, 8, 0, false, false);
    params.kDirectionAlign = true;
    Mmad(product, PlaceOnCube<float>(TPosition::A2, 0, Fractals(a, 8, kAlongRows)),
         PlaceOnCube<float>(TPosition::B2, 0, Fractals(b.Transposed(), 8, kDownColumns)), table, params);
    PipeBarrier<PIPE_ALL>();
    StoreRows(out, product, 32, 32);
  });
  EXPECT_EQ(out.Read(), expected.As<float>());
}

TEST(MmadWithSparse, EqualsTheProductWithTheExpandedMatrix) {
  Random random(4);
  const Matrix a(20, 128, random, 127), kept(32, 64, random, 127);
  Matrix b(128, 32), positions(32, 16);
  for (size_t column = 0; column < 32; ++column) {
    for (size_t group = 0; group < 32; ++group) {
      const int first = random.Between(0, 2);
      const int second = random.Between(first, 2);
      b(4 * group + first, column) = kept(column, 2 * group);
      b(4 * group + 1 + second, column) = kept(column, 2 * group + 1);
      positions(column, group / 2) += (first | second << 2) << (group % 2 * 4);
    }
  }
  const DeviceBuffer<int32_t> out(20 * 32);
  RunKernel(kOneCubeCore, [&] {
    const LocalTensor<int8_t> right(TPosition::B2, 1024, 2048);
    const LocalTensor<int32_t> product(TPosition::CO1, 0, 1024);
    LoadDataWithSparse(right, PlaceOnCube<int8_t>(TPosition::B1, 0, Fractals(kept, 32, kDownColumns)),
                       PlaceOnCube<uint8_t>(TPosition::B1, 4096, Fractals(positions, 8, kDownColumns)),
                       {0, 4, 0, 0, 0, false, 0});
    MmadWithSparse(product, PlaceOnCube<int8_t>(TPosition::A2, 0, Fractals(a, 32, kAlongRows)), right,
                   {20, 32, 128, 0, false, true});
    PipeBarrier<PIPE_ALL>();
    StoreRows(out, product, 20, 32);
  });
  EXPECT_EQ(out.Read(), (a * b).As<int32_t>());
}

template <typename T>
void ExpectStripsOf(size_t width, QuantMode_t mode) {
  Random random(5);
  const Matrix a(32, 20, random, 99), b(20, 48, random, 99);
  Matrix product = a * b;
  for (double& value : product.values) value = std::max(value / 64, 0.0);
  Matrix scaled = a;
  for (double& value : scaled.values) value /= 64;
  const DeviceBuffer<T> out(32 * 48);
  RunKernel(kOneCubeCore, [&] {
    const FixpipeParamsV220 params(48, 32, 32, width * sizeof(T), true, mode, 0, 1, 0, 0, 0, width == 8);
    Fixpipe<T, float, CFG_NZ>(out.tensor(), Multiply<half>(scaled, b), params);
  });
  EXPECT_TRUE(out.Read() == Fractals(product, width, kDownColumns).As<T>()) << detail::NameOf(detail::kDataTypeOf<T>);
}

TEST(Fixpipe, RectifiesAndConvertsStrips) {
  ForEachSimdTarget([] {
    ExpectStripsOf<float>(16, NoQuant);
    ExpectStripsOf<float>(8, NoQuant);
    ExpectStripsOf<half>(16, F322F16);
    ExpectStripsOf<bfloat16_t>(16, F322BF16);
  });
}

/// The documented steps from a sum to a byte.
double Quantised(double sum, uint64_t word) {
  if ((word >> 36 & 1) != 0) sum = std::clamp(std::floor(sum / (2 << (word >> 32 & 15))), -32768.0, 32767.0);
  const float scaled = static_cast<float>(sum) * std::bit_cast<float>(static_cast<uint32_t>(word) >> 13 << 13);
  const int offset = static_cast<int>(word >> 37 & 255) - static_cast<int>(word >> 37 & 256);
  const double value = std::nearbyint(std::clamp(scaled, -256.0F, 255.0F)) + offset;
  return (word >> 46 & 1) != 0 ? std::clamp(value, -128.0, 127.0) : std::clamp(value, 0.0, 255.0);
}

TEST(Fixpipe, QuantisesEachColumnByItsOwnWordAndMergesStripsOfBytes) {
  constexpr size_t kColumns = 304;
  Random random(6);
  const Matrix a(16, 32, random, 30), b(32, kColumns, random, 30);
  std::vector<uint64_t> words(kColumns);
  for (uint64_t& word : words) {
    word = std::bit_cast<uint32_t>(random.Between<float>(-200, 200) / 999) | (random.Bits() & 0x7FF3) << 32;
  }
  const Matrix product = a * b;
  std::vector<uint8_t> expected(16 * kColumns);
  for (size_t i = 0; i < expected.size(); ++i) {
    const size_t row = i / kColumns;
    const size_t column = i % kColumns;
    expected[column / 32 * 512 + row * (column < 288 ? 32 : 16) + column % 32] =
        static_cast<int>(Quantised(product.values[i], words[column]));
  }
  const DeviceBuffer<uint64_t> scales(words);
  ForEachSimdTarget([&] {
    const DeviceBuffer<uint8_t> out(expected.size());
    RunKernel(kOneCubeCore, [&] {
      const LocalTensor<uint64_t> l1(TPosition::C1, 0, kColumns);
      DataCopy(l1, scales.tensor(), kColumns);
      Fixpipe<uint8_t, int32_t, CFG_NZ>(out.tensor(), Multiply<int8_t>(a, b), l1,
                                        {kColumns, 16, 16, 16, false, VREQ8, 0, 1, 0, 0, 0});
    });
    EXPECT_EQ(out.Read(), expected);
  });
}

TEST(Fixpipe, TakesScalesWithTheOldestParametersAndAProductThatWasNeverPlaced) {
  Random random(8);
  const Matrix a(16, 32, random, 5), b(32, 16, random, 5);
  Matrix halved = a * b;
  for (double& value : halved.values) value /= 2;
  const DeviceBuffer<uint64_t> scales(16, std::bit_cast<uint32_t>(0.5F));
  const DeviceBuffer<half> out(16 * 16);
  RunKernel(kOneCubeCore, [&] {
    const LocalTensor<uint64_t> l1(TPosition::C1, 0, 16);
    DataCopy(l1, scales.tensor(), 16);
    Multiply<int8_t>(a, b);
    FixpipeParams<int32_t> params(1, 32, 0, 0);
    params.quantParams = {VDEQF16};
    Fixpipe(out.tensor(), LocalTensor<int32_t>(), l1, params);
  });
  EXPECT_TRUE(out.Read() == halved.As<half>());
}

TEST(Fixpipe, AddsABatchOfScaledMatricesAtomically) {
  Random random(7);
  const Matrix a(16, 8, random, 9), b(8, 32, random, 9);
  const Matrix product = a * b;
  std::vector<half> expected(400, 1);
  for (size_t i = 0; i < 2 * 16 * 10; ++i)
    expected[i / 160 * 200 + i / 10 % 16 * 12 + i % 10] += product(i / 10 % 16, i / 160 * 16 + i % 10) / 2;
  const DeviceBuffer<half> out(400, 1);
  RunKernel(kOneCubeCore, [&] {
    SetFixpipeNz2ndFlag(2, 1, 200);
    SetFixpipePreQuantFlag(std::bit_cast<uint32_t>(0.5F));
    SetAtomicAdd<half>();
    DataCopy(out.tensor(), Multiply<int8_t>(a, b), DataCopyCO12DstParams(10, 16, 12, 16, DEQF16, 0, false, true));
    DisableDmaAtomic();
  });
  EXPECT_TRUE(out.Read() == expected);
}

TEST(Fixpipe, NamesTheModeThatAConversionNeeds) {
  const DeviceBuffer<half> out(256);
  EXPECT_THAT(TryKernel(kOneCubeCore,
                        [&] {
                          Fixpipe(out.tensor(), LocalTensor<float>(TPosition::CO1, 0, 256),
                                  FixpipeParamsV220(16, 16, 16, 16, false));
                        }),
              Finds("bad-parameter", "quantPre must be F322F16 to make half from float"));
}

}  // namespace
}  // namespace belay::test
