// What surrounds the dense kernels: masks, merging, saturation and operands that overlap.
#include "runtime/execute/register_kernels.h"

#include <cstring>

#include "belay/isa/register_op_kinds.h"
#include "belay/isa/vector_convert.h"
#include "belay/numeric/conversion.h"
#include "runtime/execute/register_masks.h"

namespace belay::detail {
namespace {

constexpr Register kZeros = {};

void SaturateFloats(Register& result, DataType type) {
  if (type != DataType::kHalf && type != DataType::kBFloat16) return;
  auto* lanes = reinterpret_cast<uint16_t*>(result.bytes);
  for (size_t i = 0; i < BELAY_REG_BYTES / 2; ++i) lanes[i] = SaturateBits(lanes[i], type);
}

void ComputeLanes(const RegisterKernels& kernels, belay_reg_form form, void* dst, const void* a, const void* b,
                  const belay_mask& mask, Saturation saturation) {
  const auto type = static_cast<DataType>(form.type);
  if (saturation.integers && IsInteger(type) && BitsOf(type) <= 32) {
    if (form.op == BELAY_REG_ADD) form.op = kSaturatingAdd;
    if (form.op == BELAY_REG_SUB) form.op = kSaturatingSub;
  }
  Register result;
  if (form.op == BELAY_REG_MUL_ADD_DST || form.op == BELAY_REG_MUL_DST_ADD) std::memcpy(&result, dst, sizeof(result));
  kernels.Find(form)(form, &result, a, b, nullptr);
  if (saturation.floats && IsArithmetic(form.op)) SaturateFloats(result, type);
  Commit(kernels, dst, &result, BytesOfLanes(mask, WidthOf(type)), form.flags);
}

/// The lanes of a conversion. Two 4-bit elements go together, as a byte.
struct Geometry {
  explicit Geometry(belay_reg_conversion conversion)
      : dst_type(ElementOf(conversion.dst_type)),
        src_type(ElementOf(conversion.src_type)),
        widens(BitsOf(dst_type) > BitsOf(src_type)),
        narrow_width(WidthOf(widens ? src_type : dst_type)),
        positions(widens ? BitsOf(dst_type) / BitsOf(src_type) : BitsOf(src_type) / BitsOf(dst_type)),
        position(conversion.part % positions) {}

  static DataType ElementOf(uint8_t code) {
    return static_cast<DataType>(code) == DataType::kInt4Pair ? DataType::kInt4 : static_cast<DataType>(code);
  }
  uint32_t lane_width() const { return narrow_width * positions; }

  DataType dst_type, src_type;
  bool widens;
  uint32_t narrow_width, positions, position;
};

/// Returns false for a conversion that has no kernel of its own. dst may be src.
bool ConvertDirectly(const RegisterKernels& kernels, const Geometry& lanes, Rounding rounding, Saturation saturation,
                     void* dst, const void* src) {
  const auto run = [&](uint8_t step, DataType type, uint8_t option) {
    const bool exists = kernels.Find({step, static_cast<uint8_t>(type)}) != nullptr;
    if (exists) kernels.Run(step, type, dst, src, nullptr, option);
    return exists;
  };
  const bool is_nearest = rounding == Rounding::kNearestEven;
  if (lanes.dst_type == DataType::kFloat)
    return run(kWidenToFloat, lanes.src_type, lanes.position) || (is_nearest && run(kInt32ToFloat, lanes.src_type, 0));
  if (lanes.src_type != DataType::kFloat) return false;
  if (lanes.dst_type == DataType::kInt32)
    return saturation.casts && run(kFloatToInt32, DataType::kFloat, static_cast<uint8_t>(rounding));
  return is_nearest && !saturation.floats && run(kNarrowFromFloat, lanes.dst_type, lanes.position);
}

/// By way of the instruction that converts dense elements in memory.
void ConvertDensely(const RegisterKernels& kernels, const Geometry& lanes, Rounding rounding, Saturation saturation,
                    Register& result, const void* src) {
  const DataType narrow = WordOf(lanes.narrow_width);
  Register dense, copy;
  const bool narrows = lanes.positions > 1 && !lanes.widens;
  if (lanes.widens) {
    kernels.Run(lanes.positions == 2 ? kTakeHalves : kTakeQuarters, narrow, &copy, src, nullptr, lanes.position);
  } else {
    std::memcpy(&copy, src, sizeof(copy));
  }
  const uint32_t count = 8 * BELAY_REG_BYTES / std::max(BitsOf(lanes.dst_type), BitsOf(lanes.src_type));
  const auto operand = [&](Register& data, DataType type) { return Operand::Dense({data.bytes}, BitsOf(type), count); };
  Execute(VectorConvert{.dst_type = lanes.dst_type,
                        .src_type = lanes.src_type,
                        .mode = static_cast<CastMode>(static_cast<int>(rounding) + 1),
                        .dst = operand(narrows ? dense : result, lanes.dst_type),
                        .src = operand(copy, lanes.src_type),
                        .lanes = Lanes::Counted(count, count),
                        .saturation = saturation});
  if (narrows)
    kernels.Run(lanes.positions == 2 ? kPlaceHalves : kPlaceQuarters, narrow, &result, &dense, nullptr, lanes.position);
}

}  // namespace

void RegisterKernels::AddForWidth(uint8_t op, uint32_t width, RegisterKernel kernel, int variant) {
  for (int type = 0; type < static_cast<int>(DataType::kOther); ++type) {
    if (WidthOf(static_cast<DataType>(type)) == width) Add(op, static_cast<DataType>(type), kernel, variant);
  }
}

void Commit(const RegisterKernels& kernels, void* dst, const void* result, const belay_mask& bytes, uint8_t flags) {
  kernels.blend_bytes(dst, result, (flags & BELAY_REG_MERGES) != 0 ? dst : &kZeros, bytes);
}

void Compute(const RegisterKernels& kernels, belay_reg_form form, void* dst, const void* a, const void* b,
             const belay_mask* mask, Saturation saturation) {
  if (mask == nullptr) mask = &kAllBits;
  if (IsLaneWise(form.op)) return ComputeLanes(kernels, form, dst, a, b, *mask, saturation);
  Register former;
  if (!IsOnMasks(form.op) && form.op != BELAY_REG_SELECT && (dst == a || dst == b)) {
    std::memcpy(&former, dst, sizeof(former));
    if (a == dst) a = &former;
    if (b == dst) b = &former;
  }
  kernels.Find(form)(form, dst, a, b, mask);
}

void Convert(const RegisterKernels& kernels, belay_reg_conversion conversion, void* dst, const void* src,
             const belay_mask& mask, Saturation saturation) {
  const Geometry lanes(conversion);
  const auto rounding = static_cast<Rounding>(conversion.rounding);
  const uint32_t position_offset = lanes.position * lanes.narrow_width;
  const belay_mask active = MapWords([&](uint64_t word) { return word >> (lanes.widens ? position_offset : 0); }, mask);
  const bool is_whole = HasEveryLane(active, lanes.lane_width()) && (conversion.flags & BELAY_REG_MERGES) == 0;
  Register result;
  if (!ConvertDirectly(kernels, lanes, rounding, saturation, is_whole ? dst : &result, src)) {
    ConvertDensely(kernels, lanes, rounding, saturation, result, src);
  } else if (is_whole) {
    return;
  }
  const uint64_t written =
      lanes.widens ? (1U << lanes.lane_width()) - 1 : ((1U << lanes.narrow_width) - 1) << position_offset;
  Commit(kernels, dst, &result,
         MapWords([&](uint64_t word) { return (word & LaneBits(lanes.lane_width())) * written; }, active),
         conversion.flags);
}

void AddWithCarry(bool subtracts, belay_mask& carry, void* dst, const void* a, const void* b,
                  const belay_mask* carry_in, const belay_mask& mask) {
  uint32_t sums[BELAY_REG_BYTES / 4] = {};
  belay_mask carries = {};
  ForEachActiveLane(mask, 4, [&](uint32_t lane) {
    const uint32_t addend = static_cast<const uint32_t*>(b)[lane];
    const uint64_t sum = uint64_t{static_cast<const uint32_t*>(a)[lane]} + (subtracts ? ~addend : addend) +
                         (carry_in != nullptr ? HasBit(*carry_in, 4 * lane) : subtracts);
    sums[lane] = static_cast<uint32_t>(sum);
    carries.words[lane / 16] |= sum >> 32 << lane % 16 * 4;
  });
  carry = carries;
  std::memcpy(dst, sums, sizeof(sums));
}

}  // namespace belay::detail
