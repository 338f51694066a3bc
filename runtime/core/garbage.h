#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace belay::detail {

/// Mixes a seed with a number, so that near seeds give unrelated choices.
uint64_t MixSeed(uint64_t seed, uint64_t number);

/// What fresh memory holds under --shake: seeded bytes, of which about a quarter read as NaN in every floating-point
/// type.
void FillWithGarbage(std::span<std::byte> memory, uint64_t seed);

}  // namespace belay::detail
