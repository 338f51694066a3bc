#include "belay/adv_api/dav3510/philox.h"

#include <array>
#include <bit>

#include "belay/adv_api/detail/direct_step.h"
#include "belay/core/report.h"

namespace belay::detail {
namespace {

using Words = std::array<uint32_t, AscendC::PHILOX_COUNTER_SIZE>;
using Counter = unsigned __int128;

Words Scramble(Counter counter, const PhiloxCall& call) {
  auto words = std::bit_cast<Words>(counter);
  uint32_t key[] = {call.key[0], call.key[1]};
  for (uint32_t round = 0; round < call.rounds; ++round, key[0] += 0x9E3779B9, key[1] += 0xBB67AE85) {
    const uint64_t first = uint64_t{0xD2511F53} * words[0], second = uint64_t{0xCD9E8D57} * words[2];
    words = {static_cast<uint32_t>(second >> 32) ^ words[1] ^ key[0], static_cast<uint32_t>(second),
             static_cast<uint32_t>(first >> 32) ^ words[3] ^ key[1], static_cast<uint32_t>(first)};
  }
  return words;
}

uint32_t UniformFloat(uint32_t word) { return std::bit_cast<uint32_t>(static_cast<float>(word & 0x7FFFFF) * 0x1p-23F); }

}  // namespace

void Run(const PhiloxCall& call) noexcept {
  constexpr uint32_t kWords = std::tuple_size_v<Words>;
  const auto [stride, rows, columns] = call.shape;
  if (rows > 1 && (columns % kWords != 0 || stride % kWords != 0 || stride < columns)) {
    Fail(FindingKind::kBadParameter, "stride is %u and column %u: both must be multiples of 4, and stride no smaller",
         stride, columns);
  }
  const auto start = std::bit_cast<Counter>(Words{call.counter[0], call.counter[1], call.counter[2], call.counter[3]});
  const Span dst = {"dstLocal", call.dst, uint64_t{rows} * columns};
  RunDirectly({{dst}, {}, true}, [&] {
    auto* next = dst.As<uint32_t>();
    for (uint64_t row = 0; row < rows; ++row) {
      for (uint32_t column = 0; column < columns; column += kWords) {
        const Words words = Scramble(start + (row * stride + column) / kWords, call);
        for (uint32_t i = 0; i < std::min(kWords, columns - column); ++i)
          *next++ = call.dst.type == DataType::kFloat ? UniformFloat(words[i]) : words[i];
      }
    }
  });
}

}  // namespace belay::detail
