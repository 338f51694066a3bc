// Results whose last bits depend on an algorithm or on an order of sums, and must not depend on the host.
#include <cmath>

#include "kernel_operator.h"
#include "tests/support/device.h"
#include "tests/support/project.h"
#include "tests/support/random.h"

namespace belay::test {
namespace {

using namespace AscendC;
using namespace detail;

constexpr uint32_t kCount = 4096;

/// A hash of a result's bits, in which every NaN counts alike.
std::string DigestOf(const std::vector<float>& values) {
  std::string bytes;
  for (const float value : values) bytes += std::to_string(std::isnan(value) ? 0 : std::bit_cast<uint32_t>(value));
  return std::to_string(std::hash<std::string>()(bytes));
}

/// A line for each computation.
std::string Digests() {
  std::string lines;
  Random random(1);
  const std::vector<float> xs = random.Values<float>(kCount, -900000, 900000, 99991),
                           ys = random.Values<float>(kCount, 1, 99999, 33331);
  RunKernel([&] {
    const LocalTensor<float> x = PlaceInUb(0, xs), y = PlaceInUb(0x4000, ys), z = PlaceInUb(0x8000, ys);
    const LocalTensor<half> narrow(TPosition::VECCALC, 0xC000, kCount);
    const LocalTensor<uint8_t> scratch(TPosition::VECCALC, 0x10000, 0x10000);
    const auto note = [&](const std::string& name) { lines += name + " " + DigestOf(ReadOnChip(z)) + "\n"; };
    for (int op = 0; op <= static_cast<int>(SpecialOp::kAxpy); ++op) {
      if (static_cast<SpecialOp>(op) == SpecialOp::kXor) continue;
      Issue(VectorSpecial{static_cast<SpecialOp>(op),
                          DataType::kFloat,
                          {AddressOf(z)},
                          Operand{AddressOf(x)},
                          Operand{AddressOf(y)},
                          3,
                          Lanes::Counted(kCount, 64)});
      note("special function " + std::to_string(op));
    }
    Exp(z, x, kCount), Div(z, z, y, kCount), Rsqrt(z, z, kCount), MulAddDst(z, x, y, kCount), note("arithmetic");
    Cast(narrow, x, RoundMode::CAST_RINT, kCount), Mul(narrow, narrow, narrow, kCount), Ln(narrow, narrow, kCount);
    Cast(z, narrow, RoundMode::CAST_NONE, kCount), note("halves");
    ReduceSum(z, x, scratch.ReinterpretCast<float>(), kCount), note("ReduceSum");
    SoftMax(z, x, scratch, SoftMaxTiling(), {8, 512, 8, 500}), note("SoftMax");
  });
  const DeviceBuffer<float> a(xs), b(ys), c(kCount);
  RunKernel({.cube = 1, .vector = 0}, [&] {
    const LocalTensor<float> left(TPosition::A2, 0, kCount), right(TPosition::B2, 0, kCount),
        sums(TPosition::CO1, 0, kCount);
    LoadData(left, a.tensor(), LoadData2DParams(0, 32, 1, 0, 0, false, 0));
    LoadData(right, b.tensor(), LoadData2DParams(0, 32, 1, 0, 0, false, 0));
    PipeBarrier<PIPE_ALL>();
    Mmad(sums, left, right, MmadParams(64, 64, 64, 0, false, true));
    PipeBarrier<PIPE_ALL>();
    Fixpipe(c.tensor(), sums, FixpipeParamsV220(64, 64, 64, 64, false));
  });
  return lines + "Mmad " + DigestOf(c.Read()) + "\n";
}

// BELAY_BITS_FILE carries the results to another host: the first run writes it, and the next compares.
TEST(Results, HaveTheSameBitsOnEveryTargetAndHost) {
  const std::string expected = Digests();
  ForEachSimdTarget([&] { EXPECT_EQ(Digests(), expected); });
  const char* file = std::getenv("BELAY_BITS_FILE");
  if (file == nullptr) return;
  if (!std::filesystem::exists(file)) WriteFile(file, expected);
  EXPECT_EQ(expected, ReadFile(file));
}

}  // namespace
}  // namespace belay::test
