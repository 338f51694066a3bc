// The Tensor API's copies into the cube unit, and between global memory and UB.
#include <algorithm>
#include <limits>

#include "basic_api/tensor_api/grid.h"
#include "belay/core/capture.h"
#include "belay/core/report.h"
#include "belay/isa/copy.h"

namespace belay::detail::te {
namespace {

template <typename T>
T Field(const char* name, int64_t value) {
  CheckRange(name, value, 0, std::numeric_limits<T>::max());
  return static_cast<T>(value);
}

/// Runs of bytes, which on chip start on blocks.
struct Runs {
  int64_t count, bytes, dst_pitch, src_pitch;
};

void CopyRuns(Address dst, Address src, Runs runs, const Grid& from, DataType type) {
  if (runs.count == 1 || (runs.dst_pitch == runs.bytes * (dst.memory == Memory::kBias ? 32 / from.bits : 1) &&
                          runs.src_pitch == runs.bytes)) {
    const int64_t padded = RoundUpTo<int64_t>(runs.count * runs.bytes, 4 * kBlockBytes);
    runs = {1, runs.count * runs.bytes, 2 * padded, padded};
  }
  if ((dst.memory != Memory::kGlobal && runs.dst_pitch % kBlockBytes != 0) ||
      (src.memory != Memory::kGlobal && runs.src_pitch % kBlockBytes != 0)) {
    Fail(FindingKind::kMisaligned, "rows on chip must be a multiple of %u bytes apart", kBlockBytes);
  }
  const int64_t blocks = CeilDivide<int64_t>(runs.bytes, kBlockBytes);
  const auto bits = static_cast<uint32_t>(std::max<int64_t>(from.bits, 8));
  for (int64_t done = 0; done < runs.count; done += kMaxBursts) {
    const auto count = static_cast<uint32_t>(std::min<int64_t>(kMaxBursts, runs.count - done));
    const Address to = dst + done * runs.dst_pitch, at = src + done * runs.src_pitch;
    if (src.memory == Memory::kGlobal) {
      Issue(PaddedCopy{to,
                       at,
                       {count, static_cast<uint64_t>(runs.bytes), runs.src_pitch - runs.bytes,
                        runs.dst_pitch / kBlockBytes - blocks},
                       bits / 8,
                       0,
                       0,
                       {}});
    } else if (dst.memory == Memory::kBias && bits == 16) {
      Issue(BiasWidening{to,
                         at,
                         {count, static_cast<uint64_t>(blocks), runs.src_pitch / kBlockBytes - blocks,
                          runs.dst_pitch / kBlockBytes - 2 * blocks},
                         type,
                         CurrentCore().arch});
    } else {
      const int64_t bytes = dst.memory == Memory::kGlobal
                                ? runs.bytes
                                : RoundUpTo<int64_t>(runs.bytes, CopyUnitOf(dst.memory, CurrentCore().arch));
      Issue(BurstCopy{to, at, count, static_cast<uint64_t>(bytes), static_cast<uint64_t>(runs.dst_pitch),
                      static_cast<uint64_t>(runs.src_pitch), bits, CurrentAtomicMode()});
    }
  }
}

void CopyAlike(const Grid& to, const Grid& from, DataType type) {
  if (to.is_transposed != from.is_transposed && !from.is_in_strips() && from.length == 1 && from.pitch == 1) {
    return CopyRuns(
        to.at, from.at,
        {from.matrices, from.BytesOf(from.lines), to.BytesOf(to.matrix_pitch), from.BytesOf(from.matrix_pitch)}, from,
        type);
  }
  if (to.is_transposed != from.is_transposed || to.strip_width != from.strip_width)
    Fail(FindingKind::kBadParameter, "a copy from %s to %s cannot make this layout from that one",
         NameOf(from.at.memory), NameOf(to.at.memory));
  const int64_t count = from.is_in_strips() ? CeilDivide(from.length, from.strip_width) : from.lines;
  const int64_t bytes = from.BytesOf(from.is_in_strips() ? from.lines * from.strip_width : from.length);
  if (count == 1)
    return CopyRuns(to.at, from.at,
                    {from.matrices, bytes, to.BytesOf(to.matrix_pitch), from.BytesOf(from.matrix_pitch)}, from, type);
  for (int64_t i = 0; i < from.matrices; ++i)
    CopyRuns(to.MatrixAt(i), from.MatrixAt(i), {count, bytes, to.BytesOf(to.pitch), from.BytesOf(from.pitch)}, from,
             type);
}

void CutIntoStrips(const Grid& to, const Grid& from) {
  NdToNzCopy insn = {to.at,
                     from.at,
                     Field<uint16_t>("the batch", from.matrices),
                     Field<uint16_t>("the number of rows", to.lines),
                     static_cast<uint64_t>(to.BytesOf(to.length)),
                     static_cast<uint64_t>(from.BytesOf(from.matrix_pitch)),
                     static_cast<uint64_t>(from.BytesOf(from.pitch)),
                     static_cast<uint64_t>(to.BytesOf(to.matrix_pitch)),
                     kBlockBytes,
                     static_cast<uint64_t>(to.BytesOf(to.pitch)),
                     static_cast<uint32_t>(std::max<int64_t>(from.bits, 8))};
  insn.is_column_major = to.is_transposed != from.is_transposed;
  if (insn.is_column_major && from.bits < 8)
    Fail(FindingKind::kBadParameter, "this copy cannot transpose elements of four bits");
  Issue(insn);
}

/// `piece_lines` is how many lines of a strip the instruction counts as one.
Rectangle RectangleOf(const Grid& to, const Grid& from, int64_t piece_lines) {
  const int64_t piece = piece_lines * from.strip_width;
  return {0,
          0,
          Field<uint16_t>("the number of rows", CeilDivide(from.lines, piece_lines)),
          Field<uint16_t>("the number of strips", CeilDivide(from.length, from.strip_width)),
          Field<int32_t>("the stride of src", from.pitch / piece),
          Field<uint16_t>("the stride of dst", to.pitch / piece)};
}

void LoadOperand(const Grid& to, const Grid& from) {
  const bool takes_scales = to.at.memory == Memory::kScalesA || to.at.memory == Memory::kScalesB;
  const bool is_transposed = to.at.memory == Memory::kL0B || to.at.memory == Memory::kScalesA;
  if (!from.is_in_strips() || !to.is_in_strips() || to.is_transposed != is_transposed ||
      (takes_scales && from.is_transposed != is_transposed)) {
    Fail(FindingKind::kBadParameter, "%s takes %s", NameOf(to.at.memory),
         takes_scales    ? (is_transposed ? "ZZ from ZZ" : "NN from NN")
         : is_transposed ? "ZN from NZ or ZN"
                         : "NZ from NZ or ZN");
  }
  for (int64_t i = 0; i < from.matrices; ++i) {
    if (takes_scales) {
      Issue(ScaleLoad{to.MatrixAt(i), from.MatrixAt(i), RectangleOf(to, from, 1)});
      continue;
    }
    RectangleLoad insn = {to.MatrixAt(i), from.MatrixAt(i), static_cast<uint32_t>(from.bits),
                          RectangleOf(to, from, kFractalRows), to.is_transposed != from.is_transposed};
    insn.shape.inner_count = RoundUpTo<uint16_t>(insn.shape.inner_count, insn.square_inner());
    insn.shape.outer_count = RoundUpTo<uint16_t>(insn.shape.outer_count, insn.square_outer());
    Issue(insn);
  }
}

void RequireBlocks(const char* name, const Grid& grid) {
  if (!grid.is_in_strips() || grid.BytesOf(grid.strip_width) == kBlockBytes) return;
  Fail(FindingKind::kBadParameter,
       "the fractals of %s are %ld elements wide, and must be %ld; give MakeFrameLayout the element type", name,
       grid.strip_width, 8 * kBlockBytes / grid.bits);
}

}  // namespace

void Move(const Matrices& dst, const Matrices& src) noexcept {
  if (!RunsHere(UnitOfCopy(dst.at, src.at))) return;
  const bool are_flat = Flattened(dst).count == 1 && Flattened(src).count == 1;
  const bool k_is_along_rows =
      dst.pattern == Pattern::kZz || dst.pattern == Pattern::kScaleAnd || dst.pattern == Pattern::kScaleAdn;
  Grid to = GridOf("dst", are_flat ? Flattened(dst) : dst, k_is_along_rows),
       from = GridOf("src", are_flat ? Flattened(src) : src, k_is_along_rows);
  Intersect(to, from);
  if (from.lines == 0 || from.length == 0 || from.matrices == 0) return;
  const Memory memory = dst.at.memory;
  if (memory == Memory::kBias && dst.type != (IsInteger(src.type) ? src.type : DataType::kFloat))
    Fail(FindingKind::kBadParameter, "the bias table cannot make %s from %s", NameOf(dst.type), NameOf(src.type));
  if (memory == Memory::kL0A || memory == Memory::kL0B || memory == Memory::kScalesA || memory == Memory::kScalesB) {
    RequireBlocks("dst", to);
    RequireBlocks("src", from);
    LoadOperand(to, from);
  } else if (to.is_in_strips() && !from.is_in_strips()) {
    RequireBlocks("dst", to);
    CutIntoStrips(to, from);
  } else {
    CopyAlike(to, from, src.type);
  }
}

void Unfold(const Matrices& dst, const Matrices& src, ImageToColumns insn) noexcept {
  if (!RunsHere(Unit::kCube)) return;
  if (src.pattern != Pattern::kNc1hwc0 || src.images != 1 || Flattened(src).count != 1 || dst.pattern != Pattern::kNz)
    Fail(FindingKind::kBadParameter, "Img2Col takes one whole image in NC1HWC0 to NZ");
  insn.dst = dst.at;
  insn.src = src.at;
  insn.element_bits = BitsOf(src.type);
  insn.channels = Field<uint16_t>("the number of channels", src.columns.length());
  insn.image.height = Field<uint16_t>("the height", src.count);
  insn.image.width = Field<uint16_t>("the width", src.rows.length());
  insn.repeat.dst_stride =
      Field<uint16_t>("the stride of dst", dst.columns.block_step * insn.element_bits / 8 / kFractalBytes);
  insn.left_is_nz = true;
  Issue(insn);
}

}  // namespace belay::detail::te
