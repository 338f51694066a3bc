// Runs a call of the C API and its twin in basic_api on the same random UB, and compares what they leave there.
#pragma once

#include <functional>

#include "belay/basic_api/all.h"
#include "c_api/asc_simd.h"
#include "tests/support/device.h"
#include "tests/support/random.h"

namespace belay::test {

inline constexpr uint32_t kSlotBytes = 8192;

/// UB has four slots. The last holds small multiples of 32 as uint32_t, to serve as offsets.
template <typename T>
AscendC::LocalTensor<T> Tensor(uint32_t slot) {
  return {AscendC::TPosition::VECCALC, slot * kSlotBytes, kSlotBytes * 8 / detail::kBitsOf<T>};
}

template <typename T>
T* Pointer(uint32_t slot) {
  return reinterpret_cast<T*>(asc_get_phy_buf_addr(slot * kSlotBytes));
}

/// As any floating-point type, these bytes are finite, and have both signs.
inline std::vector<uint8_t> UbAfter(void (*call)()) {
  static const std::vector<uint8_t> start = [] {
    Random random(1);
    auto bytes = random.Values<uint8_t>(4 * kSlotBytes, 0, 255);
    for (size_t i = 1; i < bytes.size(); i += 2) bytes[i] = (bytes[i] & 0x80) | random.Between(0x3C, 0x47);
    for (size_t i = 3 * kSlotBytes; i < bytes.size(); ++i) bytes[i] = i % 4 == 0 ? bytes[i] & 0xE0 : 0;
    return bytes;
  }();
  std::vector<uint8_t> end;
  RunKernel([&] {
    const auto ub = PlaceInUb(0, start);
    asc_init();
    asc_set_deq_scale(static_cast<half>(0x1p-20));
    asc_sync();
    call();
    asc_init();
    end = ReadOnChip(ub);
  });
  return end;
}

inline void ExpectTwins(const char* text, void (*c_call)(), void (*twin)()) {
  static const auto untouched = UbAfter([] {});
  const auto expected = UbAfter(twin);
  EXPECT_TRUE(expected != untouched) << text << " has a twin that does nothing";
  EXPECT_TRUE(UbAfter(c_call) == expected) << text;
}

}  // namespace belay::test

/// Each argument is statements in parentheses.
#define EXPECT_TWINS(c_call, twin) \
  ExpectTwins(#c_call, [] { BELAY_C_UNPARENTHESISE c_call; }, [] { BELAY_C_UNPARENTHESISE twin; })
