#include "runtime/execute/register_masks.h"

#include <cstring>
#include <functional>

namespace belay::detail {
namespace {

/// Entry n keeps the even groups of 2^n bits.
constexpr uint64_t kEvenGroups[] = {0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F,
                                    0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF};

uint64_t PackWord(uint64_t word, uint32_t width) {
  int level = std::countr_zero(width);
  for (word &= kEvenGroups[level]; level < 5; ++level) word = (word | word >> (1 << level)) & kEvenGroups[level + 1];
  return word;
}

uint64_t SpaceWord(uint32_t half_word, uint32_t width) {
  uint64_t word = half_word;
  for (int level = 4; level >= std::countr_zero(width); --level)
    word = (word | word << (1 << level)) & kEvenGroups[level];
  return word;
}

belay_mask Join(const belay_mask& low, const belay_mask& high) {
  return {{low.words[0], low.words[1], high.words[0], high.words[1]}};
}

belay_mask Evaluate(belay_reg_form form, const void* first, const void* second, const belay_mask& mask) {
  const uint32_t width = WidthOf(static_cast<DataType>(form.type));
  if (form.op == BELAY_MASK_EXPAND)
    return ExpandBits(static_cast<const std::byte*>(first) + form.option * sizeof(belay_mask) / width, width);
  const belay_mask& a = *static_cast<const belay_mask*>(first);
  const belay_mask& b = second != nullptr ? *static_cast<const belay_mask*>(second) : a;
  const auto masked = [&](auto op) { return MapWords(std::bit_and(), MapWords(op, a, b), mask); };
  switch (form.op) {
    case BELAY_MASK_NOT:
      return masked([](uint64_t x, uint64_t /*same*/) { return ~x; });
    case BELAY_MASK_OR:
      return masked(std::bit_or());
    case BELAY_MASK_XOR:
      return masked(std::bit_xor());
    case BELAY_MASK_SELECT:
      return MapWords([](uint64_t x, uint64_t y, uint64_t takes_x) { return (x & takes_x) | (y & ~takes_x); }, a, b,
                      mask);
    case BELAY_MASK_INTERLEAVE:
      return MapWords([width](uint64_t x, uint64_t y) { return x | y << width; }, SpaceLanes(a, width, form.option),
                      SpaceLanes(b, width, form.option));
    case BELAY_MASK_DEINTERLEAVE:
      return Join(EveryOtherLane(a, width, form.option), EveryOtherLane(b, width, form.option));
    case BELAY_MASK_PACK:
      return form.option == 0 ? EveryOtherLane(a) : Join({}, EveryOtherLane(a));
    case BELAY_MASK_UNPACK:
      return SpaceLanes(a, 1, form.option);
    default:  // A move has only a, and so is its conjunction with itself.
      return masked(std::bit_and());
  }
}

void MaskKernel(belay_reg_form form, void* dst, const void* a, const void* b, const belay_mask* mask) {
  *static_cast<belay_mask*>(dst) = Evaluate(form, a, b, mask != nullptr ? *mask : kAllBits);
}

}  // namespace

belay_mask EveryOtherLane(const belay_mask& mask, uint32_t width, uint32_t first) {
  const belay_mask packed = MapWords([&](uint64_t word) { return PackWord(word >> first * width, width); }, mask);
  return {{packed.words[0] | packed.words[1] << 32, packed.words[2] | packed.words[3] << 32}};
}

belay_mask SpaceLanes(const belay_mask& mask, uint32_t width, uint32_t half) {
  belay_mask spaced;
  for (uint32_t i = 0; i < 4; ++i) spaced.words[i] = SpaceWord(mask.words[2 * half + i / 2] >> i % 2 * 32, width);
  return spaced;
}

belay_mask ExpandBits(const void* bits, uint32_t width) {
  belay_mask mask = {};
  std::memcpy(&mask, bits, sizeof(mask) / width);
  for (uint32_t done = 1; done < width; done *= 2) mask = SpaceLanes(mask);
  return BytesOfLanes(mask, width);
}

belay_mask CompactBits(belay_mask mask, uint32_t width) {
  for (uint32_t done = 1; done < width; done *= 2) mask = EveryOtherLane(mask);
  return mask;
}

void AddMaskKernels(RegisterKernels& kernels) {
  for (uint8_t op = BELAY_MASK_MOVE; op <= BELAY_MASK_EXPAND; ++op) {
    for (const uint32_t width : {1, 2, 4, 8}) kernels.AddForWidth(op, width, MaskKernel);
  }
}

}  // namespace belay::detail
