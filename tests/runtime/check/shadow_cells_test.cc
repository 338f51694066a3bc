#include "runtime/tools/check/shadow_cells.h"

#include <gtest/gtest.h>

#include "tests/support/random.h"

namespace belay::test {
namespace {

using detail::kBlockBytes;
using detail::check::ByteMask;
using detail::check::ShadowCells;
using Cell = ShadowCells::Cell;

constexpr uint64_t kBytes = 300'000 / kBlockBytes * kBlockBytes;

std::vector<Cell> CellsOf(const ShadowCells& shadow) {
  std::vector<Cell> cells(kBytes / kBlockBytes);
  shadow.ForEach(0, kBytes, [&](uint64_t offset, uint64_t blocks, Cell cell, ByteMask /*mask*/) {
    std::fill_n(&cells[offset / kBlockBytes], blocks, cell);
  });
  return cells;
}

TEST(ShadowCells, BehaveAsAPlainArray) {
  Random random(1);
  ShadowCells shadow(kBytes);
  std::vector<Cell> model(kBytes / kBlockBytes);
  for (int step = 0; step < 3000; ++step) {
    // Coarse ranges meet again and again, and fine ones cut them up.
    const uint64_t unit = random.Flip() ? 8192 : random.Flip() ? kBlockBytes : 1;
    const uint64_t offset = unit * random.Between<uint64_t>(0, (kBytes - 1) / unit);
    const uint64_t bytes = std::min(unit * random.Between<uint64_t>(1, 40), kBytes - offset);
    const std::span touched(&model[offset / kBlockBytes], &model[(offset + bytes - 1) / kBlockBytes] + 1);
    ASSERT_EQ(shadow.AllOf(offset, bytes, UINT32_MAX, [](Cell cell) { return cell != 1; }),
              std::ranges::count(touched, 1) == 0);

    const auto change = [factor = random.Between<Cell>(0, 2), term = random.Between<Cell>(0, 2)](
                            Cell cell, ByteMask mask) { return (factor * cell + term + mask) % 3; };
    shadow.Update(offset, bytes, change);
    for (Cell& cell : touched) {
      const uint64_t start = (&cell - model.data()) * kBlockBytes;
      ByteMask mask = 0;
      for (uint64_t i = 0; i < kBlockBytes; ++i)
        mask |= ByteMask{start + i >= offset && start + i < offset + bytes} << i;
      cell = change(cell, mask);
    }
    if (step % 500 == 499) shadow.Clear(), std::ranges::fill(model, 0);
    ASSERT_TRUE(CellsOf(shadow) == model) << "step " << step;
  }
}

TEST(ShadowCells, JoinWhatIsWrittenPieceByPiece) {
  ShadowCells shadow(kBytes);
  for (uint64_t at = 64; at < 9600; at += kBlockBytes) shadow.Update(at, kBlockBytes, [](Cell, ByteMask) { return 7; });
  int stretches = 0;
  shadow.ForEach(0, kBytes, [&](auto...) { ++stretches; });
  EXPECT_EQ(stretches, 1);
}

}  // namespace
}  // namespace belay::test
