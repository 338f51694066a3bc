// The rules of order against the tables of the vendor's pages on synchronisation, as docs/ordering.md gives them.
#include "belay/chip/ordering.h"

#include <gtest/gtest.h>

namespace belay::test {
namespace {

using namespace detail;
using enum ImplicitOrder;
using enum Pipe;

ImplicitOrder OrderOfWrites(Arch arch, Pipe earlier, Pipe later, bool are_seen_by_auto_sync) {
  return ImplicitOrderOf(ArchitectureOf(arch),
                         {.pipe = earlier, .writes = true, .is_seen_by_auto_sync = are_seen_by_auto_sync},
                         {.pipe = later, .writes = true, .is_seen_by_auto_sync = are_seen_by_auto_sync});
}

TEST(Ordering, AutoSyncCoversTheScalarUnitAndVectorAfterVector) {
  constexpr Pipe kPipes[] = {kScalar, kVector, kMte2, kMte3};
  constexpr ImplicitOrder kExpected[4][4] = {{kPairOnly, kWaitsForPipe, kWaitsForPipe, kWaitsForPipe},
                                             {kWaitsForPipe, kWaitsForPipe, kNone, kNone},
                                             {kWaitsForPipe, kNone, kNone, kNone},
                                             {kWaitsForPipe, kNone, kNone, kNone}};
  for (size_t earlier = 0; earlier < 4; ++earlier) {
    for (size_t later = 0; later < 4; ++later) {
      EXPECT_EQ(OrderOfWrites(Arch::kDav2201, kPipes[earlier], kPipes[later], true), kExpected[earlier][later]);
      EXPECT_EQ(OrderOfWrites(Arch::kDav2201, kPipes[earlier], kPipes[later], false),
                earlier == 0 && later == 0 ? kPairOnly : kNone);
    }
  }
  EXPECT_EQ(OrderOfWrites(Arch::kDav3510, kVector, kVector, false), kWaitsForPipe);
  EXPECT_FALSE(IsSeenByAutoSync(CoreKind::kCube, /*kernel_has_auto_sync=*/true, /*is_named_by_tensor=*/true));
}

TEST(Ordering, TheCubeUnitOrdersLargeProductsAndBothSidesOfAUnitFlag) {
  EXPECT_TRUE(NeedsCubeBarrier(48, 63));
  EXPECT_FALSE(NeedsCubeBarrier(32, 80));
  const Architecture& chip = ArchitectureOf(Arch::kDav2201);
  const AccessTraits product = {.pipe = kCube, .writes = true, .uses_unit_flag = true, .needs_cube_barrier = true};
  EXPECT_EQ(ImplicitOrderOf(chip, product, product), kNone);
  EXPECT_EQ(ImplicitOrderOf(chip, product, {.pipe = kCube, .writes = true}), kPairOnly);
  EXPECT_EQ(ImplicitOrderOf(chip, product, {.pipe = kFixpipe, .writes = false}), kNone);
  EXPECT_EQ(ImplicitOrderOf(chip, product, {.pipe = kFixpipe, .writes = false, .uses_unit_flag = true}), kWaitsForPipe);
}

}  // namespace
}  // namespace belay::test
