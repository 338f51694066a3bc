// Forms and rules that only dav-3510 has.
#include <numeric>

#include "belay/basic_api/copy/layout_copy.h"
#include "belay/basic_api/vector/dav3510/rearrange.h"
#include "tests/support/checking.h"

namespace belay::test {
namespace {

using namespace AscendC;

/// Stores two rows of two pieces, whose elements count up from 0, and returns the second row.
template <typename T>
std::vector<T> SecondRowOfNz() {
  std::vector<T> pieces(64);
  std::iota(pieces.begin(), pieces.end(), 0);
  const DeviceBuffer<T> rows(64);
  RunKernel([&] { DataCopy(rows.tensor(), PlaceInUb(0, pieces), Nz2NdParamsFull(1, 2, 32, 1, 2, 32, 1)); });
  const std::vector<T> stored = rows.Read();
  return {stored[32], stored[47], stored[48], stored[63]};
}

TEST(NzToNd, TakesBytesAndLongs) {
  EXPECT_THAT(SecondRowOfNz<int64_t>(), testing::ElementsAre(16, 31, 48, 63));
  EXPECT_EQ(TakeFindings(), "");
  EXPECT_THAT(SecondRowOfNz<int8_t>(), testing::ElementsAre(16, 31, 48, 63));
  EXPECT_THAT(TakeFindings(), Finds("bad-parameter", "8-bit pieces"));
}

TEST(ScatterRules, WarnOfTwoElementsForOnePlace) {
  EXPECT_THAT(CheckKernel([] {
                Scatter(PlaceInUb(0, std::vector<float>(8)), PlaceInUb<float>(256, {1, 2}),
                        PlaceInUb<uint32_t>(512, {4, 4}), 0, 2);
              }),
              Finds("bad-parameter", "two elements go to the offset 4"));
}

}  // namespace
}  // namespace belay::test
