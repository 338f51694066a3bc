// Only the umbrella header is included before the definition, as in a single-file program.
#include "tiling/tiling_api.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(LoneTiling)
TILING_DATA_FIELD_DEF(uint32_t, rows);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Lone, LoneTiling)
}  // namespace optiling

#include <gtest/gtest.h>

TEST(TilingClass, CanBeRegisteredWithOnlyTheTilingApi) {
  optiling::LoneTiling tiling;
  tiling.set_rows(7);
  uint32_t saved[2] = {};
  tiling.SaveToBuffer(saved, sizeof(saved));
  EXPECT_EQ(saved[0], 7U);
}
