#include "belay/basic_api/dav3510/reg/detail/pairs.h"

#include <algorithm>
#include <cstring>

#include "belay/core/report.h"
#include "belay/isa/register_op_kinds.h"
#include "belay/numeric/data_type.h"

namespace belay::detail {
namespace {

struct alignas(32) Register {
  uint64_t words[BELAY_REG_BYTES / 8];
};

const Register* Registers(const void* pair) { return static_cast<const Register*>(pair); }
Register* Registers(void* pair) { return static_cast<Register*>(pair); }

constexpr uint8_t Code(DataType type) { return static_cast<uint8_t>(type); }
constexpr uint32_t WidthOf(uint8_t type) { return BitsOf(static_cast<DataType>(type)) / 8; }
/// The type of one register of a pair.
constexpr uint8_t HalfOf(uint32_t width) { return Code(width == 8 ? DataType::kUint32 : DataType::kUint16); }

/// The elements of a pair, whole and in order.
struct Joined {
  Joined() = default;
  Joined(const void* pair, uint32_t width) {
    for (const uint8_t half : {0, 1})
      belay_reg_compute({BELAY_REG_INTERLEAVE, HalfOf(width), 0, half}, &halves[half], pair, Registers(pair) + 1,
                        nullptr);
  }

  void SplitInto(void* pair, uint32_t width) const {
    for (const uint8_t part : {0, 1})
      belay_reg_compute({BELAY_REG_DEINTERLEAVE, HalfOf(width), 0, part}, Registers(pair) + part, halves, halves + 1,
                        nullptr);
  }

  Register halves[2];
};

/// The mask for one half of the joined elements.
belay_mask MaskOfHalf(const belay_mask& mask, uint8_t half) {
  belay_mask spaced;
  belay_reg_compute({BELAY_MASK_UNPACK, Code(DataType::kUint8), 0, half}, &spaced, &mask, nullptr, nullptr);
  return spaced;
}

/// For an operation that treats the two halves of an element alike.
void ComputeOnEachRegister(belay_reg_form form, void* dst, const void* a, const void* b, const belay_mask* mask) {
  const uint32_t width = WidthOf(form.type);
  const size_t b_step = (form.flags & BELAY_REG_SCALAR) != 0 ? width / 2 : sizeof(Register);
  form.type = HalfOf(width);
  for (const size_t part : {0, 1}) {
    belay_reg_compute(form, Registers(dst) + part, a != nullptr ? Registers(a) + part : nullptr,
                      b != nullptr ? static_cast<const std::byte*>(b) + part * b_step : nullptr, mask);
  }
}

/// Leaves the result for all 64 elements in the first half, given that of each half.
void CombineReductions(belay_reg_form form, Joined& results, const belay_mask& mask) {
  constexpr uint64_t kHalfCount = BELAY_REG_BYTES / 8;
  uint64_t* low = results.halves[0].words;
  uint64_t* high = results.halves[1].words;
  if (form.op == BELAY_REG_REDUCE_SUM) {
    low[0] += high[0];
  } else {
    const uint64_t sign = form.type == Code(DataType::kInt64) ? uint64_t{1} << 63 : 0;
    const uint64_t flip = form.op == BELAY_REG_REDUCE_MAX ? sign : ~sign;
    const bool has_low = (mask.words[0] | mask.words[1]) != 0, has_high = (mask.words[2] | mask.words[3]) != 0;
    if (has_high && (!has_low || (high[0] ^ flip) > (low[0] ^ flip))) low[0] = high[0], low[1] = high[1] + kHalfCount;
  }
  high[0] = high[1] = 0;
}

/// Calls `access(half, indices, mask)` for each register of whole elements.
template <typename Access>
void ForEachIndexedHalf(IndexedPairs pairs, const void* indices, const belay_mask& mask, Access access) {
  Joined joined;
  if (pairs.indices) indices = &(joined = Joined(indices, 8));
  if (!pairs.data) return access(0, indices, mask);
  for (const uint8_t half : {0, 1})
    access(half, static_cast<const std::byte*>(indices) + half * pairs.index_width * BELAY_REG_BYTES / 8,
           MaskOfHalf(mask, half));
}

}  // namespace

void ComputeOnPairs(belay_reg_form form, void* dst, const void* a, const void* b, const belay_mask* mask) noexcept {
  if (IsBitwise(form.op) || form.op == BELAY_REG_SELECT) return ComputeOnEachRegister(form, dst, a, b, mask);
  const uint32_t width = WidthOf(form.type);
  const bool reads_dst =
      (form.flags & BELAY_REG_MERGES) != 0 || form.op == BELAY_REG_MUL_ADD_DST || form.op == BELAY_REG_MUL_DST_ADD;
  const bool is_b_pair =
      b != nullptr && (form.op == BELAY_REG_DIV || (form.flags & BELAY_REG_SCALAR) == 0) && form.op != BELAY_REG_ARANGE;
  Joined results, whole_a, whole_b;
  if (reads_dst) results = Joined(dst, width);
  if (a != nullptr) whole_a = Joined(a, width);
  if (is_b_pair) whole_b = Joined(b, width);
  for (const uint8_t half : {0, 1}) {
    const belay_mask active = mask != nullptr ? MaskOfHalf(*mask, half) : belay_mask{};
    belay_reg_compute(form, &results.halves[half], &whole_a.halves[half], is_b_pair ? &whole_b.halves[half] : b,
                      mask != nullptr ? &active : nullptr);
  }

  if (IsComparison(form.op))
    return belay_reg_compute({BELAY_MASK_DEINTERLEAVE, Code(DataType::kUint8)}, dst, results.halves, results.halves + 1,
                             nullptr);
  if (form.op == BELAY_REG_MODULUS) {
    for (const size_t half : {0, 1})
      std::memcpy(Registers(dst)->words + half * 16, &results.halves[half], BELAY_REG_BYTES / 2);
    return;
  }
  if (ReducesWholeRegister(form.op)) CombineReductions(form, results, *mask);
  if (form.op == BELAY_REG_ARANGE) {
    for (uint64_t& word : results.halves[1 - form.option].words) word += BELAY_REG_BYTES / 8;
  }
  results.SplitInto(dst, width);
}

void ConvertPair(belay_reg_conversion conversion, void* dst, const void* src, const belay_mask& mask) noexcept {
  constexpr uint8_t kWord = Code(DataType::kUint32);
  const uint8_t merges = conversion.flags & BELAY_REG_MERGES;
  conversion.flags &= ~BELAY_REG_MERGES;
  conversion.part = 0;
  Joined whole;
  if (WidthOf(conversion.src_type) == 8) whole = Joined(src, 8);
  for (const uint8_t half : {0, 1}) {
    if (WidthOf(conversion.src_type) != 8)
      belay_reg_compute({BELAY_REG_UNPACK, kWord, 0, half}, &whole.halves[half], src, nullptr, nullptr);
    belay_reg_convert(conversion, &whole.halves[half], &whole.halves[half], nullptr);
  }
  Register parts[2];
  whole.SplitInto(parts, 8);
  for (uint32_t part = 0; part < WidthOf(conversion.dst_type) / 4; ++part)
    belay_reg_compute({BELAY_REG_MOVE, kWord, merges}, Registers(dst) + part, nullptr, parts + part, &mask);
}

void StorePair(uint32_t width, void* dst, const void* src, const belay_mask& mask) noexcept {
  const Joined whole(src, width);
  for (const uint8_t half : {0, 1}) {
    const belay_mask active = MaskOfHalf(mask, half);
    // The hardware orders the stores of one pair, so the checker must see both halves come from one register.
    const auto staged = whole.halves[half];
    belay_reg_store(BELAY_REG_WHOLE, width, Registers(dst) + half, &staged, nullptr, &active);
  }
}

void LoadPairUnaligned(belay_reg_stream* stream, uint32_t width, void* dst, const void* src, uint32_t step) noexcept {
  Joined whole;
  belay_reg_load_unaligned(stream, width, whole.halves, src, step);
  belay_reg_load_unaligned(nullptr, width, whole.halves + 1, static_cast<const std::byte*>(src) + BELAY_REG_BYTES, 0);
  whole.SplitInto(dst, width);
}

void StorePairUnaligned(belay_reg_stream* stream, uint32_t width, void* dst, const void* src, uint64_t bytes) noexcept {
  CheckRange("the number of elements", static_cast<int64_t>(bytes / width), 0, 2 * BELAY_REG_BYTES / width);
  const Joined whole(src, width);
  const uint64_t first = std::min<uint64_t>(bytes, BELAY_REG_BYTES);
  belay_reg_store_unaligned(stream, width, dst, whole.halves, first);
  if (bytes > first)
    belay_reg_store_unaligned(stream, width, static_cast<std::byte*>(dst) + first, whole.halves + 1, bytes - first);
}

void GatherPair(IndexedPairs pairs, void* dst, const void* base, const void* indices, const belay_mask& mask) noexcept {
  Joined whole;
  ForEachIndexedHalf(pairs, indices, mask, [&](uint8_t half, const void* some, const belay_mask& active) {
    belay_reg_gather(8, pairs.index_width, pairs.data ? whole.halves + half : dst, base, some, &active);
  });
  if (pairs.data) whole.SplitInto(dst, 8);
}

void ScatterPair(IndexedPairs pairs, void* base, const void* src, const void* indices,
                 const belay_mask& mask) noexcept {
  Joined whole;
  if (pairs.data) src = &(whole = Joined(src, 8));
  ForEachIndexedHalf(pairs, indices, mask, [&](uint8_t half, const void* some, const belay_mask& active) {
    belay_reg_scatter(8, pairs.index_width, base, Registers(src) + half, some, &active);
  });
}

}  // namespace belay::detail
