#include "belay/basic_api/vector/detail/indexed.h"

#include <algorithm>
#include <vector>

#include "belay/core/report.h"

namespace belay::detail {
namespace {

uint32_t OffsetInUb(Address at) { return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(at.host)); }

/// The element that one active lane names.
struct Target {
  uint32_t repeat;
  uint32_t offset;  ///< In UB.
};

/// Empty if the offsets are not in UB, for which the instruction is about to be refused.
template <typename Instruction>
std::vector<Target> TargetsOf(const Instruction& insn, Address base) {
  const Lanes& lanes = insn.lanes;
  const uint64_t start = reinterpret_cast<uintptr_t>(insn.offsets.host) - reinterpret_cast<uintptr_t>(insn.ub.host);
  std::vector<Target> targets;
  if (start > UINT32_MAX || start % kBlockBytes != 0) return targets;
  for (uint32_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    for (uint32_t lane = 0; lane < lanes.per_repeat; ++lane) {
      if ((lanes.MaskOf(repeat) >> lane & 1) == 0) continue;
      const uint64_t index = uint64_t{repeat} * lanes.per_repeat + lane;
      if (start + (index + 1) * sizeof(uint32_t) > insn.ub.buffer_end) return {};
      targets.push_back({repeat, OffsetInUb(base) + insn.offsets.template As<const uint32_t>()[index]});
    }
  }
  return targets;
}

void RemarkOnAlignment(const std::vector<Target>& targets, Address base, uint32_t element_bytes) {
  const uint32_t capacity = CurrentCore().chip().CapacityOf(Memory::kUb);
  // An offset outside UB is a finding of its own.
  const auto stray = std::ranges::find_if(
      targets, [&](const Target& target) { return target.offset % element_bytes != 0 && target.offset < capacity; });
  if (stray == targets.end()) return;
  Remark(Severity::kError, FindingKind::kMisaligned,
         "offsets count bytes, and the offset %u is not at the start of an element of %u bytes",
         stray->offset - OffsetInUb(base), element_bytes);
}

}  // namespace

void RemarkOnOffsets(const VectorGather& insn) noexcept {
  const std::vector<Target> targets = TargetsOf(insn, insn.src);
  RemarkOnAlignment(targets, insn.src, insn.element_bits / 8);

  const uint32_t dst = OffsetInUb(insn.dst.at);
  const uint32_t repeat_pitch = insn.dst.repeat_stride * kBlockBytes;
  const auto was_overwritten = [&](const Target& target) {
    if (target.offset < dst || repeat_pitch == 0 || insn.dst.block_stride != 1) return false;
    const uint32_t lane = (target.offset - dst) % repeat_pitch * 8 / insn.element_bits;
    return (target.offset - dst) / repeat_pitch < target.repeat && lane < kMaxLanes &&
           (insn.lanes.mask >> lane & 1) != 0;
  };
  if (const auto late = std::ranges::find_if(targets, was_overwritten); late != targets.end()) {
    Remark(Severity::kError, FindingKind::kBadParameter,
           "dst overlaps src: repeat %u reads offset %u of UB, which an earlier repeat has overwritten", late->repeat,
           late->offset);
  } else if (!targets.empty() && insn.dst.at.host == insn.src.host) {
    Remark(Severity::kWarning, FindingKind::kBadParameter, "dst is also src, which this call does not allow");
  }
}

void RemarkOnOffsets(const VectorScatter& insn) noexcept {
  std::vector<Target> targets = TargetsOf(insn, insn.dst);
  RemarkOnAlignment(targets, insn.dst, insn.element_bits / 8);
  std::ranges::sort(targets, {}, &Target::offset);
  if (const auto twin = std::ranges::adjacent_find(targets, {}, &Target::offset); twin != targets.end()) {
    Remark(Severity::kWarning, FindingKind::kBadParameter,
           "two elements go to the offset %u, and the device may keep either", twin->offset - OffsetInUb(insn.dst));
  }
}

}  // namespace belay::detail
