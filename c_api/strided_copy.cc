// Lowers the copies of dav-3510, which give strides in bytes and take their loops from registers.
#include "belay/c_api/dav3510/detail/library.h"
#include "belay/chip/transfer_modes.h"
#include "belay/core/grid_copy.h"
#include "belay/isa/copy.h"
#include "c_api/operands.h"

using namespace belay::detail;

namespace {

constexpr int kDstStrideBits = 21;

uint64_t& Setting(int which) { return CurrentCore().written.settings[which]; }

uint64_t BitField(uint64_t word, int first, int bits) { return word >> first & ((uint64_t{1} << bits) - 1); }

/// Each count is kept with its last bit flipped, so that a register which nobody has set means one iteration.
CopyLoops LoopsToL1() {
  const auto loop = [](int index) {
    const uint64_t strides = Setting(BELAY_L1_LOOP_STRIDES + index);
    return CopyLoops::Loop{static_cast<uint32_t>(BitField(Setting(BELAY_L1_LOOP_COUNTS), 32 * index, 32) ^ 1),
                           strides >> kDstStrideBits, BitField(strides, 0, kDstStrideBits)};
  };
  return {loop(0), loop(1)};
}

CopyLoops& LoopsOfUb(belay_loops which) {
  CopyRegisters& registers = CurrentCore().copy;
  return which == BELAY_LOOPS_TO_UB ? registers.load_loops : registers.store_loops;
}

Address LocateGlobal(const char* name, const void* pointer, uint8_t cache_mode) {
  Address at = Locate(name, pointer, BELAY_GM);
  at.bypasses_l2 = BypassesL2(cache_mode);
  return at;
}

/// On the chip, bursts either adjoin or start on block boundaries.
void RequireOnChipStride(const char* name, const belay_bursts& shape, uint64_t stride) {
  if (shape.count > 1 && stride != shape.length && stride % kBlockBytes != 0) {
    Fail(FindingKind::kBadParameter, "%s is %lu, and must be len_burst or a multiple of 32 on dav-3510", name, stride);
  }
}

}  // namespace

void belay_set_for_copies(int which, uint64_t value) { Setting(which) = value; }

void belay_set_loop_counts(belay_loops which, uint64_t inner, uint64_t outer) {
  CheckRange("loop1_size", static_cast<int64_t>(inner), 0, 1 << kDstStrideBits);
  CheckRange("loop2_size", static_cast<int64_t>(outer), 0, 1 << kDstStrideBits);
  if (which == BELAY_LOOPS_TO_L1) return belay_set_for_copies(BELAY_L1_LOOP_COUNTS, (inner ^ 1) | (outer ^ 1) << 32);
  LoopsOfUb(which).inner.count = static_cast<uint32_t>(inner);
  LoopsOfUb(which).outer.count = static_cast<uint32_t>(outer);
}

void belay_set_loop_strides(belay_loops which, bool is_outer, uint64_t src, uint64_t dst) {
  if (which == BELAY_LOOPS_TO_L1) {
    CheckRange("the destination stride", static_cast<int64_t>(dst), 0, (1 << kDstStrideBits) - 1);
    return belay_set_for_copies(BELAY_L1_LOOP_STRIDES + (is_outer ? 1 : 0), src << kDstStrideBits | dst);
  }
  CopyLoops::Loop& loop = is_outer ? LoopsOfUb(which).outer : LoopsOfUb(which).inner;
  loop.src_pitch = src;
  loop.dst_pitch = dst;
}

void belay_load_bursts(belay_memory to, uint32_t element_bytes, void* dst, const void* src, belay_bursts shape,
                       uint8_t left, uint8_t right, bool pads_with_value, uint8_t cache_mode) {
  const bool is_to_ub = to == BELAY_UB;
  if (!RunsHere(is_to_ub ? Unit::kVector : Unit::kCube)) return;
  RequireOnChipStride("dst_stride", shape, shape.dst_stride);
  const auto value = static_cast<uint32_t>(is_to_ub ? CurrentCore().copy.pad.bits : Setting(BELAY_L1_PADDING));
  PaddedCopy copy = {.shape = {shape.count, shape.length, 0, 0},
                     .element_bytes = element_bytes,
                     .left_padding = left,
                     .right_padding = right,
                     .pad = {value, pads_with_value},
                     .is_compact = (left | right) == 0 && (shape.count == 1 || shape.dst_stride == shape.length)};
  // Bursts that overlap in dst are issued one at a time.
  const bool overlaps = !copy.is_compact && shape.dst_stride < copy.padded_bytes();
  const CopyLoops bursts = {{overlaps ? shape.count : 1, shape.src_stride, shape.dst_stride}, {}};
  if (overlaps) {
    copy.shape.count = 1;
  } else if (shape.count > 1) {
    copy.shape.src_gap = static_cast<int64_t>(shape.src_stride - shape.length);
    if (!copy.is_compact)
      copy.shape.dst_gap = static_cast<int64_t>((shape.dst_stride - copy.padded_bytes()) / kBlockBytes);
  }
  const auto issue = [&](Address into, Address from) {
    copy.dst = into;
    copy.src = from;
    Issue(copy);
  };
  ForEachIteration(is_to_ub ? LoopsOfUb(BELAY_LOOPS_TO_UB) : LoopsToL1(), Locate("dst", dst, to),
                   LocateGlobal("src", src, cache_mode),
                   [&](Address into, Address from) { ForEachIteration(bursts, into, from, issue); });
}

void belay_store_bursts(uint32_t element_bytes, void* dst, const void* src, belay_bursts shape, uint8_t cache_mode) {
  if (!RunsHere(Unit::kVector)) return;
  RequireOnChipStride("src_stride", shape, shape.src_stride);
  ForEachIteration(LoopsOfUb(BELAY_LOOPS_FROM_UB), LocateGlobal("dst", dst, cache_mode), Locate("src", src),
                   [&](Address into, Address from) {
                     Issue(BurstCopy{into, from, shape.count, shape.length, shape.dst_stride, shape.src_stride,
                                     8 * element_bytes, CurrentAtomicMode()});
                   });
}

void belay_copy_in_block(belay_memory to, void* dst, const void* src, bool sub_block, uint16_t count, uint16_t length,
                         uint16_t src_gap, uint16_t dst_gap) {
  const bool is_to_ub = to == BELAY_UB;
  if (!RunsHere(is_to_ub ? Unit::kCube : Unit::kVector)) return;
  const Address into = AddressOnPeer(LocateOnPeer(dst, to), is_to_ub && sub_block ? 1 : 0);
  Issue(BurstCopy::OfBlocks(into, Locate("src", src, is_to_ub ? BELAY_L1 : BELAY_UB), {count, length, src_gap, dst_gap},
                            8, {}));
}

void belay_load_blocks(int mode, void* dst, const void* src, uint32_t count, uint32_t length, uint64_t src_stride,
                       uint32_t dst_stride) {
  if (!RunsHere(Unit::kCube)) return;
  if (mode == PAD_NONE) {
    return Issue(BurstCopy{Locate("dst", dst, BELAY_L1), Locate("src", src, BELAY_GM), count,
                           uint64_t{length} * kBlockBytes, uint64_t{dst_stride} * kBlockBytes, src_stride * kBlockBytes,
                           8});
  }
  // The side that has no padding is packed.
  const bool spreads = mode <= PAD_MODE5;
  const int64_t gap = count > 1 ? static_cast<int64_t>(spreads ? dst_stride : src_stride) - length : 0;
  CheckRange("n_burst", count, 0, UINT16_MAX);
  CheckRange("the stride less len_burst", gap, 0, UINT16_MAX);
  belay_load_respaced(mode, dst, src, count, length, spreads ? 0 : gap, spreads ? gap : 0);
}

void belay_load_matrices(uint32_t element_bytes, bool is_column_major, void* dst, const void* src, uint64_t line_bytes,
                         uint8_t cache_mode, uint16_t rows, uint32_t columns, uint64_t matrix_bytes,
                         bool has_small_pieces) {
  if (!RunsHere(Unit::kCube)) return;
  constexpr uint32_t kSmallPiece = 4;
  const auto field = [](int index) { return BitField(Setting(BELAY_NZ_SHAPE), 16 * index, 16); };
  Issue(
      NdToNzCopy{.dst = Locate("dst", dst, BELAY_L1),
                 .src = LocateGlobal("src", src, cache_mode),
                 .matrices = static_cast<uint32_t>(field(0)),
                 .rows = rows,
                 .row_bytes = uint64_t{columns} * element_bytes,
                 .src_matrix_pitch = matrix_bytes,
                 .src_row_pitch = line_bytes,
                 .dst_matrix_pitch = field(3) * kBlockBytes,
                 .dst_row_pitch = field(1) * kBlockBytes,
                 .dst_piece_pitch = field(2) * kBlockBytes,
                 .element_bits = 8 * element_bytes,
                 .piece_bytes = has_small_pieces && columns <= kSmallPiece ? kSmallPiece * element_bytes : kBlockBytes,
                 .is_column_major = is_column_major});
}

void belay_load_grid(uint32_t element_bytes, void* dst, const void* src, const uint32_t* sizes, uint8_t before,
                     uint8_t after, bool pads_with_value, uint8_t cache_mode) {
  if (!RunsHere(Unit::kVector)) return;
  GridCopy::Dimension dimensions[kMaxGridDimensions];
  for (int i = 0; i < static_cast<int>(kMaxGridDimensions); ++i) {
    if (i > 0) {
      before = BitField(Setting(BELAY_GRID_PAD_COUNTS), 16 * (i - 1), 8);
      after = BitField(Setting(BELAY_GRID_PAD_COUNTS), 16 * (i - 1) + 8, 8);
    }
    const uint64_t strides = Setting(BELAY_GRID_STRIDES + i);
    dimensions[i] = {sizes[i], before, after, strides >> 20, BitField(strides, 0, 20)};
  }
  IssueGridCopy({Locate("dst", dst),
                 LocateGlobal("src", src, cache_mode),
                 element_bytes,
                 {},
                 !pads_with_value,
                 Scalar::Of(Setting(BELAY_GRID_PADDING))},
                dimensions);
}
