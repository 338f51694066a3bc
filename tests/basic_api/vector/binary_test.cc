#include "belay/basic_api/vector/binary.h"

#include "tests/support/device.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

TEST(Add, WritesOnlyTheFirstCountElements) {
  ForEachSimdTarget([] {
    RunKernel([] {
      const auto sum = PlaceInUb<float>(0, {-1, -1, -1, -1});
      Add(sum, PlaceInUb<float>(32, {1, 2, 3, 4}), PlaceInUb<float>(64, {10, 20, 30, 40}), 3);
      EXPECT_THAT(ReadOnChip(sum), ElementsAre(11, 22, 33, -1));
    });
  });
}

TEST(Add, StopsAtAnOperandOffABlockBoundary) {
  const std::string finding = TryKernel([] {
    const auto tile = PlaceInUb(0, std::vector<float>(64));
    Add(tile, tile[1], tile, 8);
  });
  EXPECT_THAT(finding, Finds("misaligned", "Add: src0 starts at offset 4 of UB"));
  EXPECT_THAT(finding, testing::HasSubstr("Add(tile, tile[1], tile, 8);"));
}

}  // namespace
}  // namespace belay::test
