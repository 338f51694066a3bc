#include "tests/support/device.h"

namespace belay::test {
namespace {

template <typename T>
[[gnu::noinline]] __attribute__((no_sanitize("undefined"))) std::pair<T, T> Divide(T dividend,
                                                                                   const volatile T* divisor) {
  return {dividend / *divisor, dividend % *divisor};
}

template <typename T>
void ExpectDivisionByZeroToRunOn() {
  const T zero = 0;
  EXPECT_THAT(Divide<T>(77, &zero), testing::Pair(0, 77));
}

TEST(IntegerDivision, ByZeroRunsOnAsOnTheDevice) {
  RunKernel([] {
    ExpectDivisionByZeroToRunOn<uint8_t>();
    ExpectDivisionByZeroToRunOn<uint16_t>();
    ExpectDivisionByZeroToRunOn<uint32_t>();
    ExpectDivisionByZeroToRunOn<int32_t>();
    ExpectDivisionByZeroToRunOn<int64_t>();
    const int64_t minus_one = -1;
    EXPECT_THAT(Divide(INT64_MIN, &minus_one), testing::Pair(INT64_MIN, 0));
  });
}

}  // namespace
}  // namespace belay::test
