#include "belay/isa/vector_permute.h"

#include <bit>
#include <cstring>

#include "runtime/isa/footprint.h"

namespace belay::detail {
namespace {

/// Marks an operand whose contents decide the rest of the footprint, and tells whether it can be read yet. If not, the
/// machine is about to refuse it.
bool Steers(Access& access, Address ub) {
  access.steers = true;
  const uintptr_t offset = reinterpret_cast<uintptr_t>(access.start.host) - reinterpret_cast<uintptr_t>(ub.host);
  return offset <= UINT32_MAX && offset % kBlockBytes == 0 && offset + access.extent <= ub.buffer_end;
}

uint64_t CountBits(const std::byte* bits, uint64_t count) {
  uint64_t set = 0;
  for (uint64_t at = 0; at < count; at += 64) {
    uint64_t word = 0;
    std::memcpy(&word, bits + at / 8, sizeof(word));  // Within the pattern's last block.
    set += std::popcount(word & static_cast<uint64_t>(FirstLanes(count - at)));
  }
  return set;
}

/// Adds the offsets of a gather or scatter, and the span from the lowest element that they name to the highest.
template <typename Instruction>
void AddIndexed(const char* name, AccessMode mode, Address start, const Instruction& insn, Footprint& footprint) {
  RequireMemory(name, start, Memory::kUb);
  const uintptr_t base = reinterpret_cast<uintptr_t>(start.host) - reinterpret_cast<uintptr_t>(insn.ub.host);
  if (base > UINT32_MAX) Raise(FindingKind::kBadParameter, "{} must be in UB", name);
  Access& offsets = footprint.Add("the offset tensor", AccessMode::kRead,
                                  Operand::Dense(insn.offsets, 32, insn.lanes.per_repeat), 32, insn.lanes);
  if (!Steers(offsets, insn.ub)) return;

  uint32_t lowest = UINT32_MAX;
  uint32_t highest = 0;
  offsets.ForEachRun([&](uint64_t at, uint64_t bytes) {
    const auto* run = (insn.offsets + at).template As<const uint32_t>();
    uint32_t low = lowest;
    uint32_t high = highest;
    for (uint64_t i = 0; i < bytes / sizeof(uint32_t); ++i) {
      const uint32_t address = static_cast<uint32_t>(base) + run[i];
      low = std::min(low, address);
      high = std::max(high, address);
    }
    lowest = low;
    highest = high;
  });
  const uint32_t bytes = insn.element_bits / 8;
  lowest -= lowest % bytes;
  highest -= highest % bytes;
  footprint
      .Add(name, mode, start + (int64_t{lowest} - static_cast<int64_t>(base)), insn.element_bits,
           {uint64_t{highest} - lowest + bytes})
      .alignment = bytes;
}

}  // namespace

void Describe(const BlockBroadcast& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kVector;
  footprint.flow = Flow::kPermute;
  if (insn.repeats == 0) return;
  RequireMemory("dst", insn.dst.at, Memory::kUb);
  RequireMemory("src", insn.src, Memory::kUb);
  footprint.Add("src", AccessMode::kRead, insn.src, insn.element_bits, {uint64_t{insn.repeats} * insn.element_bits});
  footprint.Add("dst", AccessMode::kWrite, insn.dst.at, insn.element_bits,
                {kBlockBytes,
                 {kBlocksPerRepeat, insn.dst.block_stride * kBlockBytes},
                 {insn.repeats, insn.dst.repeat_stride * kBlockBytes}});
}

void Describe(const VectorGather& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kVector;
  footprint.flow = Flow::kPermute;
  footprint.work = {insn.element_bits == 8 * kBlockBytes ? Effort::kGatherBlocks : Effort::kGather};
  if (insn.lanes.repeats == 0) return;
  AddIndexed("src", AccessMode::kRead, insn.src, insn, footprint);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, insn.element_bits, insn.lanes);
}

void Describe(const VectorScatter& insn, Footprint& footprint) {
  footprint.RequireFeature(&Architecture::has_scatter, "Scatter");
  footprint.pipe = Pipe::kVector;
  footprint.flow = Flow::kPermute;
  footprint.work = {Effort::kGather};
  if (insn.lanes.repeats == 0) return;
  footprint.Add("src", AccessMode::kRead, insn.src, insn.element_bits, insn.lanes);
  AddIndexed("dst", AccessMode::kUpdate, insn.dst, insn, footprint);
}

void Describe(const VectorInterleave& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kVector;
  footprint.flow = Flow::kPermute;
  const uint32_t bytes = insn.element_bits / 8;
  const auto add = [&](const char* name, AccessMode mode, Address at, bool may_continue) {
    RequireMemory(name, at, Memory::kUb);
    Access& access = footprint.Add(name, mode, at, insn.element_bits, {uint64_t{insn.count} * bytes});
    if (may_continue) access.alignment = bytes;
  };
  const Address* src = insn.splits ? insn.merged : insn.apart;
  const Address* dst = insn.splits ? insn.apart : insn.merged;
  add("src0", AccessMode::kRead, src[0], false);
  add("src1", AccessMode::kRead, src[1], src[1].host == src[0].host + uint64_t{insn.count} * bytes);
  add("dst0", AccessMode::kWrite, dst[0], false);
  add("dst1", AccessMode::kWrite, dst[1], false);
}

void Describe(const VectorCompress& insn, Footprint& footprint) {
  footprint.reaches_outside_memory = true;
  footprint.pipe = Pipe::kVector;
  footprint.flow = Flow::kPermute;
  footprint.work = {Effort::kTwoPass};
  RequireRange("src1Pattern", insn.fixed_pattern, 0, 7);
  if (insn.repeats == 0 || insn.per_repeat == 0) return;
  RequireMemory("dst", insn.dst, Memory::kUb);
  RequireMemory("src0", insn.src.at, Memory::kUb);

  const uint64_t bytes = uint64_t{insn.per_repeat} * insn.element_bits / 8;
  const Axis blocks = {bytes / kBlockBytes, insn.src.block_stride * kBlockBytes};
  const Axis repeats = {insn.repeats, insn.src.repeat_stride * kBlockBytes};
  footprint.Add("src0", AccessMode::kRead, insn.src.at, insn.element_bits, {kBlockBytes, blocks, repeats});
  footprint.Add("src0", AccessMode::kRead, insn.src.at + blocks.count * blocks.pitch, insn.element_bits,
                {bytes % kBlockBytes, repeats});

  uint64_t kept = 0;
  if (insn.fixed_pattern != 0) {
    kept = insn.repeats * FixedPattern::Of(insn.fixed_pattern).CountIn(insn.per_repeat);
  } else {
    RequireMemory("src1Pattern", insn.pattern, Memory::kUb);
    const uint64_t pitch = insn.pattern_stride * kBlockBytes;
    Access& pattern = footprint.Add("src1Pattern", AccessMode::kRead, insn.pattern, 8,
                                    {CeilDivide(insn.per_repeat, 8U), {insn.repeats, pitch}});
    if (!Steers(pattern, insn.ub)) return;
    for (uint32_t i = 0; i < insn.repeats; ++i) kept += CountBits(insn.pattern.host + i * pitch, insn.per_repeat);
  }
  footprint.Add("dst", AccessMode::kWrite, insn.dst, insn.element_bits, {kept * insn.element_bits / 8});
}

void Describe(const BlockTranspose& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kVector;
  footprint.flow = Flow::kPermute;
  if (insn.repeats == 0) return;
  const uint32_t bytes = insn.element_bits == 8 ? kBlockBytes / 2 : kBlockBytes;
  const auto add = [&](const char* name, AccessMode mode, Address block, uint16_t stride, bool high_half) {
    RequireMemory(name, block, Memory::kUb);
    if (reinterpret_cast<uintptr_t>(block.host) % kBlockBytes != 0) {
      Raise(FindingKind::kMisaligned, "{} holds an address that is not a multiple of 32 bytes", name);
    }
    const uint64_t start = insn.RepeatOffset(0, stride) + (high_half ? kBlockBytes - bytes : 0);
    footprint.Add(name, mode, block + start, insn.element_bits, {bytes, {insn.repeats, stride * kBlockBytes}})
        .alignment = bytes;
  };
  for (const Address& block : insn.src) add("srcList", AccessMode::kRead, block, insn.src_stride, insn.src_high_half);
  for (const Address& block : insn.dst) add("dstList", AccessMode::kWrite, block, insn.dst_stride, insn.dst_high_half);
}

void Describe(const MatrixTranspose& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kVector;
  footprint.flow = Flow::kPermute;
  RequireRange("the number of matrices", insn.matrices, 0, UINT16_MAX);
  RequireRange("the longer side", std::max(insn.rows, insn.columns), 0, UINT16_MAX);
  const uint64_t bytes = uint64_t{insn.matrices} * insn.rows * insn.columns * (insn.element_bits / 8);
  if (bytes == 0) return;
  RequireMemory("dst", insn.dst, Memory::kUb);
  RequireMemory("src", insn.src, Memory::kUb);
  if (insn.scratch_bytes != 0) RequireMemory("sharedTmpBuffer", insn.scratch, Memory::kUb);
  footprint.Add("src", AccessMode::kRead, insn.src, insn.element_bits, {bytes});
  footprint.Add("sharedTmpBuffer", AccessMode::kClobber, insn.scratch, 8, {insn.scratch_bytes});
  footprint.Add("dst", AccessMode::kWrite, insn.dst, insn.element_bits, {bytes});
}

}  // namespace belay::detail
