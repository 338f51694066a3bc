#include "belay/isa/copy.h"

#include <optional>

#include "runtime/isa/footprint.h"

namespace belay::detail {
namespace {

constexpr int64_t kMaxGlobalStride = (int64_t{1} << 40) - 1;

struct Path {
  Memory from, to;
  Pipe pipe;
  bool Architecture::* feature = nullptr;  ///< What a chip needs for this path, or null if all have it.
};

constexpr Path kPaths[] = {
    {Memory::kGlobal, Memory::kUb, Pipe::kMte2},
    {Memory::kUb, Memory::kGlobal, Pipe::kMte3},
    {Memory::kUb, Memory::kUb, Pipe::kVector},
    {Memory::kGlobal, Memory::kL1, Pipe::kMte2},
    {Memory::kL1, Memory::kGlobal, Pipe::kMte3, &Architecture::stores_from_l1},
    {Memory::kL1, Memory::kUb, Pipe::kMte1, &Architecture::couples_cores},
    {Memory::kUb, Memory::kL1, Pipe::kMte3},
    {Memory::kL1, Memory::kBias, Pipe::kMte1},
    {Memory::kL1, Memory::kFixpipe, Pipe::kFixpipe},
};

/// Whether a copy from L1 can give L0C the sums that a product starts from.
constexpr PerChip<bool> kPresetsL0C = {true, false};

Pipe PipeOfPath(Memory from, Memory to, Arch arch) {
  if (from == Memory::kL1 && to == Memory::kL0C && kPresetsL0C.On(arch)) return Pipe::kMte1;
  for (const Path& path : kPaths) {
    if (path.from != from || path.to != to) continue;
    if (path.feature == nullptr || ArchitectureOf(arch).*path.feature) return path.pipe;
  }
  Raise(FindingKind::kBadParameter, "there is no copy from {} to {} on {}", NameOf(from), NameOf(to),
        ArchitectureOf(arch).name);
}

void RequireWholeBlocks(const char* name, uint64_t pitch) {
  if (pitch % kBlockBytes != 0) {
    Raise(FindingKind::kMisaligned, "{} is {} bytes, which is not a multiple of {}", name, pitch, kBlockBytes);
  }
}

}  // namespace

void Describe(const BurstCopy& insn, Footprint& footprint) {
  footprint.pipe = PipeOfPath(insn.src.memory, insn.dst.memory, footprint.arch());
  RequireRange("blockCount", insn.bursts, 0, kMaxBursts);
  if (insn.is_atomic()) {
    footprint.RequireType(kAtomicTypes, insn.atomic.type);
    if (insn.burst_bytes * 8 % BitsOf(insn.atomic.type) != 0) {
      Raise(FindingKind::kBadParameter, "{} bytes are not whole elements of {}, the type set for atomic stores",
            insn.burst_bytes, NameOf(insn.atomic.type));
    }
  }
  footprint.Add("src", AccessMode::kRead, insn.src, insn.element_bits,
                {insn.burst_bytes, {insn.bursts, insn.src_pitch}});
  Access& dst = footprint.Add("dst", insn.is_atomic() ? AccessMode::kAtomic : AccessMode::kWrite, insn.dst,
                              insn.element_bits, {insn.burst_bytes, {insn.bursts, insn.dst_pitch}});
  if (insn.dst.memory != Memory::kGlobal)
    dst.alignment = std::max(CopyUnitOf(insn.dst.memory, footprint.arch()), AlignmentOf(insn.dst.memory));
}

void Describe(const PaddedCopy& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kMte2;
  if (insn.dst.memory != Memory::kL1 || !footprint.chip().pads_into_l1) RequireMemory("dst", insn.dst, Memory::kUb);
  RequireMemory("src", insn.src, Memory::kGlobal);
  RequireRange("srcStride", insn.shape.src_gap, -static_cast<int64_t>(insn.shape.length), kMaxGlobalStride);
  RequireRange("dstStride", insn.shape.dst_gap, 0, UINT32_MAX);
  RequireRange("blockCount", insn.shape.count, 0, kMaxBursts);
  RequireRange("leftPadding", insn.left_padding, 0, kBlockBytes / insn.element_bytes);
  RequireRange("rightPadding", insn.right_padding, 0, kBlockBytes / insn.element_bytes);
  if (insn.shape.length == 0) return;

  const uint32_t bits = 8 * insn.element_bytes;
  const Axis rows = {insn.rows(), insn.dst_pitch()};
  const uint64_t left = insn.left_bytes();
  const uint64_t data_end = left + insn.row_bytes();
  const AccessMode pads = insn.uses_pad_value() && !insn.pad.is_specified ? AccessMode::kClobber : AccessMode::kWrite;
  footprint.Add("src", AccessMode::kRead, insn.src, bits, {insn.shape.length, {insn.shape.count, insn.src_pitch()}});
  footprint.Add("dst", pads, insn.dst, bits, {left, rows});
  Access& data = footprint.Add("dst", AccessMode::kWrite, insn.dst + left, bits, {insn.row_bytes(), rows});
  if (left != 0) data.alignment = 1;
  footprint.Add("dst", pads, insn.dst + data_end, bits, {insn.padded_bytes() - data_end, rows}).alignment = 1;
}

void Describe(const NdToNzCopy& insn, Footprint& footprint) {
  footprint.pipe = PipeOfPath(insn.src.memory, insn.dst.memory, footprint.arch());
  footprint.flow = Flow::kPermute;
  if (insn.dst.memory != Memory::kL1) RequireMemory("src", insn.src, Memory::kGlobal);
  RequireRange("ndNum", insn.matrices, 0, kMaxBursts);
  RequireRange("nValue", insn.rows, 0, 16384);
  RequireRange("the bytes of a row", static_cast<int64_t>(insn.row_bytes), 0, int64_t{UINT32_MAX} * 8);
  if (insn.matrices > 1) RequireWholeBlocks("dstNzMatrixStride", insn.dst_matrix_pitch);

  const Axis rows = {insn.rows, insn.dst_row_pitch};
  const Axis matrices = {insn.matrices, insn.dst_matrix_pitch};
  const uint64_t padded_bytes = RoundUpTo<uint64_t>(insn.row_bytes, kBlockBytes);
  const uint64_t element_bytes = insn.element_bits / 8;
  const Strided source = insn.is_column_major
                             ? Strided{insn.rows * element_bytes, {insn.row_bytes / element_bytes, insn.src_row_pitch}}
                             : Strided{insn.row_bytes, {insn.rows, insn.src_row_pitch}};
  footprint.Add("src", AccessMode::kRead, insn.src, insn.element_bits,
                {source.run_bytes, source.inner, {insn.matrices, insn.src_matrix_pitch}});
  if (insn.piece_bytes < kBlockBytes) {
    RequireRange("dValue", static_cast<int64_t>(insn.row_bytes / element_bytes), 0, 4);
    const uint64_t bytes = insn.row_bytes == 0 ? 0 : RoundUpTo(insn.rows * insn.piece_bytes, kBlockBytes);
    footprint.Add("dst", AccessMode::kWrite, insn.dst, insn.element_bits, {bytes, matrices});
    return;
  }
  const uint64_t pieces = padded_bytes / insn.piece_bytes;

  footprint.Add("dst", AccessMode::kWrite, insn.dst, insn.element_bits,
                {insn.piece_bytes, rows, {pieces, insn.dst_piece_pitch}, matrices});
  footprint.Add("dst", AccessMode::kWrite, insn.dst + pieces * insn.dst_piece_pitch, insn.element_bits,
                {padded_bytes % insn.piece_bytes, rows, matrices});
}

void Describe(const GridCopy& insn, Footprint& footprint) {
  footprint.RequireFeature(&Architecture::has_grid_copies, "multi-dimensional copy");
  footprint.uses_grid_cache = true;
  footprint.pipe = Pipe::kMte2;
  RequireMemory("dst", insn.dst, Memory::kUb);
  RequireMemory("src", insn.src, Memory::kGlobal);
  const uint64_t bytes = insn.element_bytes;
  Axis from[3], to[3];
  for (size_t i = 0; i < 3; ++i) {
    const GridCopy::Dimension& each = insn.dimensions[i];
    RequireRange("loopSize", each.size, 0, (1 << 20) - 1);
    RequireRange("loopSrcStride", static_cast<int64_t>(each.src_stride), 0, kMaxGlobalStride);
    RequireRange("loopDstStride", static_cast<int64_t>(each.dst_stride), 0, (1 << 20) - 1);
    if (each.size == 0) return;
    if (each.padded() != each.size) footprint.flow = Flow::kPermute;
    from[i] = {each.size, each.src_stride * bytes};
    to[i] = {each.padded(), each.dst_stride * bytes};
  }
  const auto shape = [bytes](const Axis* axes) {
    return axes[0].pitch == bytes ? Strided{axes[0].count * bytes, axes[1], axes[2]}
                                  : Strided{bytes, axes[0], axes[1], axes[2]};
  };
  if (!insn.is_all_padding) footprint.Add("src", AccessMode::kRead, insn.src, 8 * bytes, shape(from));
  footprint.Add("dst", AccessMode::kWrite, insn.dst, 8 * bytes, shape(to)).alignment = bytes;
}

void Describe(const VectorCopy& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kVector;
  footprint.Add("src", AccessMode::kRead, insn.src, insn.element_bits, insn.lanes);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, insn.element_bits, insn.lanes);
}

}  // namespace belay::detail
