#include "belay/isa/vector_convert.h"

#include <array>
#include <string>

#include "runtime/isa/footprint.h"

namespace belay::detail {
namespace {

constexpr std::array kModeNames = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                   "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};

[[noreturn, gnu::cold]] void RefuseConversion(const VectorConvert& insn, Arch arch, CastModes modes) {
  const std::string pair = fmt::format("{} to {}", NameOf(insn.src_type), NameOf(insn.dst_type));
  std::string allowed;
  for (size_t mode = 0; mode < kModeNames.size(); ++mode) {
    if (((modes >> mode) & 1) != 0) allowed += fmt::format("{}{}", allowed.empty() ? "" : ", ", kModeNames[mode]);
  }
  const char* chip = ArchitectureOf(arch).name;
  const std::string cause = modes == 0 ? fmt::format("{} cannot convert {}", chip, pair)
                                       : fmt::format("roundMode is {}, and {} converts {} only with {}",
                                                     kModeNames[static_cast<size_t>(insn.mode)], chip, pair, allowed);
  throw Fault{
      .kind = FindingKind::kBadParameter, .message = cause + ", so nothing is written", .is_ignored_by_device = true};
}

/// Two 4-bit elements share a byte, which is written whole or not at all.
bool SplitsAByte(LaneMask mask) {
  constexpr LaneMask kEvenLanes = ~LaneMask{0} / 3;
  return ((mask ^ (mask >> 1)) & kEvenLanes) != 0;
}

}  // namespace

void Describe(const VectorConvert& insn, Footprint& footprint) {
  RequireRange("roundMode", static_cast<int>(insn.mode), 0, kModeNames.size() - 1);
  const CastModes modes = CastModesOf(insn.dst_type, insn.src_type, footprint.arch());
  if (((modes >> static_cast<int>(insn.mode)) & 1) == 0) RefuseConversion(insn, footprint.arch(), modes);
  if ((BitsOf(insn.dst_type) == 4 || BitsOf(insn.src_type) == 4) &&
      (SplitsAByte(insn.lanes.mask) || SplitsAByte(insn.lanes.last_mask))) {
    Raise(FindingKind::kBadParameter, "the count or mask must select 4-bit elements in pairs that share a byte");
  }
  footprint.pipe = Pipe::kVector;
  footprint.Add("src", AccessMode::kRead, insn.src, BitsOf(insn.src_type), insn.lanes);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, BitsOf(insn.dst_type), insn.lanes);
}

void Describe(const VectorBinaryConvert& insn, Footprint& footprint) {
  footprint.RequireType(ResultTypesOf(insn.op, insn.src_type), insn.dst_type);
  footprint.pipe = Pipe::kVector;
  footprint.Add("src0", AccessMode::kRead, insn.lhs, BitsOf(insn.src_type), insn.lanes);
  if (insn.op == NarrowingOp::kExpSub) footprint.work = {Effort::kIterative};
  if (insn.op != NarrowingOp::kMulScalar)
    footprint.Add("src1", AccessMode::kRead, insn.rhs, BitsOf(insn.src_type), insn.lanes);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, BitsOf(insn.dst_type), insn.lanes);
}

void Describe(const VectorDequantize& insn, Footprint& footprint) {
  constexpr uint32_t kHalfBlock = VectorDequantize::kBlockLanes;
  const Lanes& lanes = insn.lanes;
  footprint.pipe = Pipe::kVector;
  footprint.flow = Flow::kOpaque;
  if (lanes.repeats == 0) return;
  footprint.Add("src", AccessMode::kRead, insn.src, 16, lanes);
  if (insn.per_lane)
    footprint.Add("vdeq", AccessMode::kRead, insn.table, 64, {kHalfBlock * sizeof(uint64_t)}).steers = true;

  // Lanes cannot describe half blocks, so each half block up to the last active lane counts as written.
  RequireMemory("dst", insn.dst.at, Memory::kUb);
  const uint64_t repeat_pitch = uint64_t{insn.dst.repeat_stride} * kBlockBytes;
  const auto add_repeats = [&](uint32_t first, uint32_t count, LaneMask mask) {
    const Address start =
        insn.dst.at + static_cast<int64_t>(first * repeat_pitch + (insn.to_upper_half ? kHalfBlock : 0));
    const Axis blocks = {CeilDivide(LaneEnd(mask), kHalfBlock), uint64_t{insn.dst.block_stride} * kBlockBytes};
    Access& access = footprint.Add("dst", AccessMode::kWrite, start, 8, {kHalfBlock, blocks, {count, repeat_pitch}});
    if (insn.to_upper_half) access.alignment = kHalfBlock;
  };
  add_repeats(0, lanes.repeats - 1, lanes.mask);
  add_repeats(lanes.repeats - 1, 1, lanes.last_mask);
}

}  // namespace belay::detail
