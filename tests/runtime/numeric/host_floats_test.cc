#include <gmock/gmock.h>

#include "opdev/bfloat16.h"
#include "opdev/fp16_t.h"

namespace belay::test {
namespace {

TEST(HostFloats, RoundTiesToEvenAndKeepTheirType) {
  EXPECT_EQ(op::fp16_t(2049).val, 0x6800);
  EXPECT_EQ(op::fp16_t(2051.0).val, 0x6802);
  EXPECT_EQ(op::bfloat16(257).value, 0x4380);
  EXPECT_EQ(op::bfloat16(259.0F).value, 0x4382);
  EXPECT_EQ(static_cast<float>(op::bfloat16(0x4380, op::bfloat16::from_bits())), 256);
  EXPECT_TRUE(std::isnan(static_cast<float>(op::bfloat16(NAN))));

  op::fp16_t sum = op::fp16_t(2048) + op::fp16_t(1);
  EXPECT_EQ(sum + 0.5F, 2048.5F);
  sum -= 4;
  EXPECT_EQ(static_cast<float>(-sum), -2044);
}

}  // namespace
}  // namespace belay::test
