#include "belay/isa/cube_load.h"

#include "runtime/isa/footprint.h"
#include "runtime/isa/unfolding.h"

namespace belay::detail {
namespace {

void RequireOperandMemory(Address dst) {
  if (dst.memory != Memory::kL0A && dst.memory != Memory::kL0B) {
    Raise(FindingKind::kBadParameter, "dst is in {}, and must be in L0A or L0B", NameOf(dst.memory));
  }
}

void RequireBursts(const Bursts& shape) {
  RequireRange("the number of bursts", shape.count, 0, kMaxBursts);
  RequireRange("the source's gap", shape.src_gap, 0, UINT32_MAX);
  RequireRange("the destination's gap", shape.dst_gap, 0, UINT32_MAX);
}

void AddSourceRectangle(Address src, uint32_t element_bits, const Rectangle& shape, int64_t piece_bytes,
                        Footprint& footprint) {
  const int64_t lowest = shape.first() + std::min<int64_t>(0, (shape.outer_count - int64_t{1}) * shape.src_stride);
  // An absurd start must not wrap around, and so pass the bounds check.
  RequireRange("the number of the first fractal of src", lowest, INT32_MIN, INT32_MAX);
  const Axis lines = {shape.outer_count, static_cast<uint64_t>(std::abs(shape.src_stride * piece_bytes))};
  footprint.Add("src", AccessMode::kRead, src + lowest * piece_bytes, element_bits,
                {static_cast<uint64_t>(shape.inner_count * piece_bytes), lines});
}

/// Only the rows and planes of the window, for a matrix; for a convolution, the whole of each plane that it touches.
void AddImage(const ImageToColumns& insn, const Unfolding& unfolding, Footprint& footprint) {
  const uint64_t plane_bytes = unfolding.pixels * kBlockBytes;
  const uint64_t first_block = unfolding.BlockColumnOf(0);
  uint64_t end_block = first_block + unfolding.window_blocks;
  if (insn.repeat.along_columns) end_block = unfolding.BlockColumnOf(unfolding.blocks - 1) + 1;
  const uint64_t first_plane = std::min<uint64_t>(first_block / unfolding.taps, unfolding.groups);
  const uint64_t end_plane = std::min<uint64_t>(CeilDivide<uint64_t>(end_block, unfolding.taps), unfolding.groups);

  uint64_t start = first_plane * plane_bytes;
  Strided shape = {(end_plane - first_plane) * plane_bytes};
  if (end_block > uint64_t{unfolding.groups} * unfolding.taps)
    shape.run_bytes += unfolding.pixels * unfolding.rest_bytes;
  uint64_t end = start + shape.run_bytes;
  if (unfolding.is_identity() && shape.run_bytes != 0) {
    const uint64_t first_row = std::min<uint64_t>(insn.window.first_row, unfolding.pixels);
    const uint64_t end_row =
        std::min(unfolding.FirstRowOf(unfolding.bands - 1) + unfolding.RowsOf(unfolding.bands - 1), unfolding.pixels);
    start += first_row * kBlockBytes;
    end -= (unfolding.pixels - end_row) * kBlockBytes;
    shape = {(end_row - first_row) * kBlockBytes, {end_plane - first_plane, plane_bytes}};
  }

  const auto offset = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(insn.src.host));
  if (insn.boundary == 0 || offset + end <= insn.boundary) {
    footprint.Add("src", AccessMode::kRead, insn.src + start, insn.element_bits, shape);
    return;
  }
  const uint64_t wrapped_start = (offset + start) % insn.boundary;
  const uint64_t before = std::min(end - start, insn.boundary - wrapped_start);
  const Address l1 = {insn.src.host - offset, 0, insn.src.memory, insn.src.from_tensor};
  footprint.Add("src", AccessMode::kRead, l1 + wrapped_start, insn.element_bits, {before});
  footprint.Add("src", AccessMode::kRead, l1, insn.element_bits, {std::min(end - start - before, wrapped_start)});
}

void AddUnfolded(const ImageToColumns& insn, const Unfolding& unfolding, Footprint& footprint) {
  const auto add = [&](uint64_t start, const Strided& shape) {
    footprint.Add("dst", AccessMode::kWrite, insn.dst + start, insn.element_bits, shape);
  };
  const Unfolding::Placement place = unfolding.placement();
  if (!unfolding.transposes() || insn.element_bits == 16)
    return add(0, {kFractalBytes, {unfolding.blocks, place.block_pitch}, {unfolding.bands, place.band_pitch}});
  if (insn.element_bits == 8)
    return add(0, {unfolding.blocks * place.block_pitch, {CeilDivide(unfolding.bands, 2U), place.band_pitch}});
  const bool ends_in_half = unfolding.RowsOf(unfolding.bands - 1) <= kFractalRows / 2;
  const Axis halves = {2 * unfolding.bands - (ends_in_half ? 1 : 0), place.half_band_pitch};
  const uint64_t pairs = unfolding.blocks / 2;
  add(0, {kFractalBytes, halves, {pairs, place.block_pitch}});
  add(pairs * place.block_pitch, {unfolding.blocks % 2 * kFractalBytes / 2, halves});
}

}  // namespace

void Describe(const FractalLoad& insn, Footprint& footprint) {
  const bool from_global = insn.src.memory == Memory::kGlobal;
  if (!from_global || insn.transposes) RequireMemory("src", insn.src, Memory::kL1);
  if (!from_global || insn.dst.memory != Memory::kL1) RequireOperandMemory(insn.dst);
  if (from_global && !footprint.chip().writes_l0_without_l1) RequireMemory("dst", insn.dst, Memory::kL1);
  footprint.pipe = from_global ? Pipe::kMte2 : Pipe::kMte1;
  if (insn.transposes || insn.run.descends) footprint.flow = Flow::kPermute;
  if (insn.run.repeats == 0) return;
  const int64_t lowest = std::min(insn.SourceOffset(0), insn.SourceOffset(insn.run.repeats - 1));
  footprint.Add("src", AccessMode::kRead, insn.src + lowest, insn.element_bits,
                {kFractalBytes,
                 {insn.fractals_per_tile(), insn.src_fractal_pitch()},
                 {insn.run.repeats, static_cast<uint64_t>(insn.run.src_stride * insn.src_unit())}});
  footprint.Add(
      "dst", AccessMode::kWrite, insn.dst, insn.element_bits,
      {kFractalBytes, {insn.run.repeats, insn.dst_pitch()}, {insn.fractals_per_tile(), insn.dst_fractal_pitch()}});
}

void Describe(const RectangleLoad& insn, Footprint& footprint) {
  footprint.RequireFeature(&Architecture::has_rectangle_loads, "LoadData2DParamsV2");
  const bool from_global = insn.src.memory == Memory::kGlobal;
  if (from_global) {
    RequireMemory("dst", insn.dst, Memory::kL1);
  } else {
    RequireOperandMemory(insn.dst);
  }
  if (!from_global) RequireMemory("src", insn.src, Memory::kL1);
  footprint.pipe = from_global ? Pipe::kMte2 : Pipe::kMte1;
  const Rectangle& shape = insn.shape;
  if (insn.transposes || shape.src_stride < 0) footprint.flow = Flow::kPermute;
  const uint64_t inner = insn.square_inner(), outer = insn.square_outer();
  if (shape.inner_count % inner != 0 || shape.outer_count % outer != 0) {
    Raise(FindingKind::kBadParameter, "to transpose elements of {} bits, {} must be a multiple of {}",
          insn.element_bits, outer == 1 ? "mStep" : "kStep", inner * outer);
  }
  AddSourceRectangle(insn.src, insn.element_bits, shape, kFractalBytes, footprint);
  const uint64_t along = insn.transposes ? shape.outer_count / outer * inner : shape.inner_count;
  const uint64_t lines = insn.transposes ? shape.inner_count / inner * outer : shape.outer_count;
  footprint.Add("dst", AccessMode::kWrite, insn.dst, insn.element_bits,
                {along * kFractalBytes, {lines, uint64_t{shape.dst_stride} * kFractalBytes}});
}

void Describe(const ScaleLoad& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kMte1;
  RequireMemory("srcMx", insn.src, Memory::kL1);
  const Rectangle& shape = insn.shape;
  AddSourceRectangle(insn.src, 8, shape, kBlockBytes, footprint);
  footprint.Add(
      "the scales", AccessMode::kWrite, insn.dst, 8,
      {uint64_t{shape.inner_count} * kBlockBytes, {shape.outer_count, uint64_t{shape.dst_stride} * kBlockBytes}});
}

void Describe(const SparseLoad& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kMte1;
  footprint.flow = Flow::kPermute;
  RequireMemory("dst", insn.dst, Memory::kL0B);
  RequireMemory("src", insn.src, Memory::kL1);
  RequireMemory("idx", insn.src_positions, Memory::kL1);
  const uint64_t start = uint64_t{insn.first} * kFractalBytes;
  const uint64_t bytes = uint64_t{insn.fractals} * kFractalBytes;
  footprint.Add("src", AccessMode::kRead, insn.src + start, 8, {bytes});
  footprint.Add("idx", AccessMode::kRead, insn.src_positions + start / kElementsPerPositionByte, 8,
                {bytes / kElementsPerPositionByte});
  footprint.Add("dst", AccessMode::kWrite, insn.dst, 8, {bytes});
  footprint.Add("idx", AccessMode::kWrite, insn.dst_positions, 8, {bytes / kElementsPerPositionByte});
}

void Describe(const BiasWidening& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kMte1;
  RequireMemory("dst", insn.dst, Memory::kBias);
  RequireMemory("src", insn.src, Memory::kL1);
  RequireBursts(insn.shape);
  footprint.Add("src", AccessMode::kRead, insn.src, 16, {insn.src_bytes(), {insn.shape.count, insn.src_pitch()}});
  footprint.Add("dst", AccessMode::kWrite, insn.dst, 32, {2 * insn.src_bytes(), {insn.shape.count, insn.dst_pitch()}});
}

void Describe(const RespacedCopy& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kMte2;
  footprint.flow = Flow::kPermute;
  RequireBursts(insn.shape);
  footprint.Add("src", AccessMode::kRead, insn.src, 8,
                {insn.shape.length * kBlockBytes, {insn.shape.count, insn.src_pitch()}});
  footprint.Add("dst", AccessMode::kWrite, insn.dst, 8,
                {insn.pieces() * insn.spacing.to, {insn.shape.count, insn.dst_pitch()}});
}

void Describe(const MatrixFill& insn, Footprint& footprint) {
  if (!footprint.chip().writes_l0_without_l1) RequireMemory("dst", insn.dst, Memory::kL1);
  if (insn.dst.memory != Memory::kL1) RequireOperandMemory(insn.dst);
  footprint.pipe = insn.dst.memory == Memory::kL1 ? Pipe::kMte2 : Pipe::kMte1;
  RequireRange("repeatTimes", insn.repeats, 0, INT16_MAX);
  RequireRange("blockNum", insn.length, 0, INT16_MAX);
  RequireRange("dstGap", insn.gap, 0, INT16_MAX);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, insn.element_bits,
                {insn.length * insn.unit_bytes(), {insn.repeats, insn.pitch()}});
}

void Describe(const ImageToColumns& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kMte1;
  footprint.flow = Flow::kPermute;
  RequireOperandMemory(insn.dst);
  RequireMemory("src", insn.src, Memory::kL1);
  const Unfolding unfolding(insn);
  if (unfolding.empty()) return;
  if (insn.element_bits < (insn.left_is_nz ? 8 : 16) && (insn.dst.memory == Memory::kL0B || insn.transposes)) {
    Raise(FindingKind::kBadParameter,
          "elements of {} bits cannot be transposed or go to L0B this way; use LoadDataWithTranspose",
          insn.element_bits);
  }
  if (insn.window.first_column * insn.element_bits % (8 * kBlockBytes) != 0) {
    Raise(FindingKind::kMisaligned, "kStartPt is {}, which is not a multiple of 32 bytes", insn.window.first_column);
  }
  if (insn.boundary != 0 && (insn.boundary < 1024 || insn.boundary % kBlockBytes != 0)) {
    Raise(FindingKind::kBadParameter, "the boundary of L1 is {}, and must be whole blocks and at least 1024 bytes",
          insn.boundary);
  }
  AddImage(insn, unfolding, footprint);
  AddUnfolded(insn, unfolding, footprint);
}

}  // namespace belay::detail
