// Philox4x32 (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3", 2011). Each value of the counter gives four
// elements. A float is uniform in [0, 1), with the low 23 bits of its word as the fraction.
#pragma once

#include "belay/adv_api/detail/routine.h"

namespace AscendC {

inline constexpr uint16_t PHILOX_KEY_SIZE = 2, PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];  ///< The low word first.

/// `row` packed rows of `column` elements, which start `stride` apart in the sequence. Both are multiples of 4.
struct PhiloxRandomParams {
  uint32_t stride, row, column;
};

}  // namespace AscendC

namespace belay::detail {

struct PhiloxCall {
  AnyTensor dst;
  const uint32_t *key, *counter;
  uint32_t rounds;
  AscendC::PhiloxRandomParams shape;
};

BELAY_API void Run(const PhiloxCall& call) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Fills dst with the random numbers that the key and the counter give, after 7 or 10 rounds.
template <uint16_t Rounds = 7, typename T>
void PhiloxRandom(const LocalTensor<T>& dstLocal, const PhiloxKey& philoxKey, const PhiloxCounter& philoxCounter,
                  const PhiloxRandomParams& params) {
  using namespace belay::detail;
  static_assert(Rounds == 7 || Rounds == 10, "PhiloxRandom takes 7 or 10 rounds");
  BELAY_REQUIRE_TYPE(PhiloxRandom, T, (OnBothChips({DataType::kInt32, DataType::kUint32, DataType::kFloat})));
  RunRoutine(PhiloxCall{dstLocal, philoxKey, philoxCounter, Rounds, params});
}

template <uint16_t Rounds = 7, typename T>
void PhiloxRandom(const LocalTensor<T>& dstLocal, const PhiloxKey& philoxKey, const PhiloxCounter& philoxCounter,
                  uint16_t count) {
  PhiloxRandom<Rounds>(dstLocal, philoxKey, philoxCounter, PhiloxRandomParams{0, 1, count});
}

}  // namespace AscendC
