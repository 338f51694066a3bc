#include "adv_api/matmul/operand_feed.h"

#include <cstring>

#include "belay/core/cube.h"

namespace belay::detail::gemm {
namespace {

/// A sparse matrix keeps two of every four elements, and a 2-bit position for each.
int64_t KeptOf(int64_t k) { return 2 * CeilDivide<int64_t>(k, 4); }
constexpr int64_t kPositionBytesPerFractal = kFractalBytes / kElementsPerPositionByte;

int64_t FractalsOf(int64_t rows, int64_t bytes) {
  return CeilDivide(rows, kFractalEdge) * CeilDivide<int64_t>(bytes, kBlockBytes);
}

struct Matrices {
  uint32_t count = 1;
  uint64_t src_pitch = 0, dst_pitch = 0;
};

void LoadRows(Address dst, Address src, int64_t rows, int64_t row_bytes, int64_t src_pitch, int64_t strip_rows,
              int64_t bits, Matrices matrices = {}) {
  Issue(NdToNzCopy{dst, src, matrices.count, static_cast<uint32_t>(rows), static_cast<uint64_t>(row_bytes),
                   matrices.src_pitch, static_cast<uint64_t>(src_pitch), matrices.dst_pitch, kBlockBytes,
                   static_cast<uint64_t>(strip_rows) * kBlockBytes, static_cast<uint32_t>(std::max<int64_t>(bits, 8))});
}

void LoadStrips(Address dst, Address src, int64_t strips, int64_t bytes, int64_t dst_pitch, int64_t src_pitch) {
  for (int64_t done = 0; done < strips; done += kMaxBursts) {
    Issue(BurstCopy{dst + done * dst_pitch, src + done * src_pitch,
                    static_cast<uint32_t>(std::min<int64_t>(kMaxBursts, strips - done)), static_cast<uint64_t>(bytes),
                    static_cast<uint64_t>(dst_pitch), static_cast<uint64_t>(src_pitch), 8});
  }
}

/// Tiles along one axis: their pitch in tiles in L1, and in fractals in L0.
struct TileAxis {
  int64_t count, src_pitch, dst_pitch;
};

}  // namespace

void LoadRow(Address dst, Address src, int64_t bytes) { LoadRows(dst, src, 1, bytes, 0, 1, 8); }

OperandFeed::OperandFeed(Side side, const ModuleCall& call, const Plan& plan, Address l1, Residency& residency)
    : side_(side),
      call_(call),
      product_(call.product),
      input_(side == kLeft ? product_.a : product_.b),
      plan_(side == kLeft ? plan.a : plan.b),
      k_(plan.k),
      format_((side == kLeft ? call.kind->a : call.kind->b).format),
      sparse_product_(call.kind->sparse),
      callback_(side == kLeft ? call.kind->load_a : call.kind->load_b),
      l1_(l1),
      slots_(residency.slots[side]),
      current_(residency.current[side]),
      current_was_read_(residency.current_was_read[side]) {}

int64_t OperandFeed::StripRows(int64_t outer, int64_t k) const {
  if (format_ == CubeFormat::VECTOR) return 1;
  return plan_.traits.k_is_inner ? RoundUpTo(outer, kFractalEdge) : RoundUpTo(k, plan_.traits.square());
}

L1Slot::Key OperandFeed::KeyOf(int64_t outer, int64_t k) const {
  return {input_.at.host + (plan_.matrices != 0 ? 0 : batch_offset()),
          input_.version,
          input_.transposed,
          plan_.pitch,
          plan_.outer.length,
          k_.length,
          outer / plan_.outer_step,
          k / plan_.k_step};
}

bool OperandFeed::Holds(int64_t slot, int64_t outer, int64_t k) const {
  const L1Slot::Key key = KeyOf(outer, k);
  return std::memcmp(&slots_[slot].key, &key, sizeof(key)) == 0;
}

void OperandFeed::Claim(int64_t slot, int64_t outer, int64_t k) {
  if (Holds(slot, outer, k)) return;
  FenceOf(slot).BeforeWriting();
  // A preloaded slot that was never read may still be arriving.
  if (slots_[slot].is_arriving) AscendC::PipeBarrier<PIPE_MTE2>();
  slots_[slot] = {KeyOf(outer, k)};
}

BlockInL1 OperandFeed::Fetch(int64_t slot, int64_t outer, int64_t k) {
  const int64_t outer_blocks = plan_.piece_outer, k_blocks = plan_.piece_k;
  const int64_t first_outer = outer - outer % outer_blocks, first_k = k - k % k_blocks;
  const int64_t index = first_outer % plan_.outer_step * plan_.k_step + first_k % plan_.k_step;
  BlockInL1 piece = {l1_ + slot * plan_.slot_bytes() + index * plan_.block_bytes,
                     0,
                     first_outer * plan_.outer.base,
                     first_k * k_.base,
                     plan_.outer.LengthOf(first_outer, outer_blocks),
                     k_.LengthOf(first_k, k_blocks)};
  piece.strip_rows = StripRows(piece.outer, piece.k);

  uint64_t& loaded = slots_[slot].loaded[index / 64];
  const uint64_t bit = uint64_t{1} << index % 64;
  if ((loaded & bit) != 0) return piece;
  loaded |= bit;
  slots_[slot].is_arriving = true;
  if (callback_ == nullptr) {
    Load(piece);
    return piece;
  }
  const auto offset = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(piece.matrix.host));
  const AscendC::LocalTensor<int8_t> tensor(side_ == kLeft ? AscendC::TPosition::A1 : AscendC::TPosition::B1, offset,
                                            outer_blocks * k_blocks * plan_.block_bytes);
  const auto call = [&](int row, int column, int rows, int columns) {
    callback_(tensor, input_.at.host + batch_offset(), row, column, rows, columns, product_.user_info,
              product_.user_data);
  };
  const auto along_outer = static_cast<int>(outer / outer_blocks), along_k = static_cast<int>(k / k_blocks);
  const auto piece_outer = static_cast<int>(piece.outer), piece_k = static_cast<int>(piece.k);
  if (side_ == kLeft) {
    call(along_outer, along_k, piece_outer, piece_k);
  } else {
    call(along_k, along_outer, piece_k, piece_outer);
  }
  return piece;
}

BlockInL1 OperandFeed::AskModule(int64_t outer, int64_t k) {
  const auto first_outer = static_cast<int32_t>(outer - outer % plan_.piece_outer);
  const auto first_k = static_cast<int32_t>(k - k % plan_.piece_k);
  const auto outer_length = static_cast<int32_t>(plan_.outer.LengthOf(first_outer, plan_.piece_outer));
  const auto k_length = static_cast<int32_t>(k_.LengthOf(first_k, plan_.piece_k));
  const ModuleTile tile = side_ == kLeft ? ModuleTile{first_outer, first_k, outer_length, k_length}
                                         : ModuleTile{first_k, first_outer, k_length, outer_length};
  if (borrowed_ && (borrowed_->first.row != tile.row || borrowed_->first.column != tile.column)) ReleaseTile();
  if (!borrowed_) {
    borrowed_.emplace(tile, BlockInL1{.matrix = call_.kind->modules.operands[side_].load(call_, tile),
                                      .strip_rows = StripRows(outer_length, k_length),
                                      .first_outer = first_outer * plan_.outer.base,
                                      .first_k = first_k * k_.base});
  }
  return borrowed_->second;
}

void OperandFeed::ReleaseTile() {
  if (borrowed_) call_.kind->modules.operands[side_].release(call_, borrowed_->first);
  borrowed_.reset();
}

void OperandFeed::ReleaseAfter(int64_t k) {
  if (borrowed_ && ((k + 1) % plan_.piece_k == 0 || k + 1 == k_.count())) ReleaseTile();
}

void OperandFeed::LoadTile(Address dst, const ModuleTile& tile) const {
  const bool is_left = side_ == kLeft;
  const int64_t outer = is_left ? tile.height : tile.width;
  const int64_t k = is_left ? tile.width : tile.height;
  Load({.matrix = dst,
        .strip_rows = StripRows(outer, k),
        .first_outer = (is_left ? tile.row : tile.column) * plan_.outer.base,
        .first_k = (is_left ? tile.column : tile.row) * k_.base,
        .outer = outer,
        .k = k});
}

BlockInL1 OperandFeed::Stage(int64_t outer, int64_t k) {
  BlockInL1 piece = {OnCubeCore(input_.at + batch_offset()), StripRows(plan_.outer.length, k_.length)};
  if (has_module()) {
    piece = AskModule(outer, k);
  } else if (!plan_.traits.in_l1) {
    if (!Holds(current_, outer, k)) {
      if (current_was_read_) FenceOf(current_).AfterReading();
      current_ = (current_ + 1) % plan_.slots;
      Claim(current_, outer, k);
    }
    current_was_read_ = true;
    piece = Fetch(current_, outer, k);
    piece.matrix = piece.matrix + (plan_.matrices != 0 ? input_.batch.index * plan_.matrix_bytes : 0);
    if (std::exchange(slots_[current_].is_arriving, false)) OrderPipes(AscendC::HardEvent::MTE2_MTE1);
  }
  return {piece.matrix,
          piece.strip_rows,
          outer * plan_.outer.base - piece.first_outer,
          k * k_.base - piece.first_k,
          plan_.outer.LengthOf(outer),
          k_.LengthOf(k)};
}

void OperandFeed::Preload(int64_t outer) {
  const int64_t next = (outer / plan_.outer_step + 1) * plan_.outer_step, other = 1 - current_;
  if (plan_.traits.in_l1 || plan_.slots != 2 || plan_.piece_k < k_.count() || next >= plan_.outer.count()) return;
  Claim(other, next, 0);
  Fetch(other, next, 0);
}

/// Here `piece.first_*` are places in the whole operand.
void OperandFeed::Load(const BlockInL1& piece) const {
  const OperandTraits& traits = plan_.traits;
  const bool sparse = sparse_product_ && side_ == kRight;
  const int64_t first_k = sparse ? piece.first_k / 2 : piece.first_k, k = sparse ? KeptOf(piece.k) : piece.k;
  const auto [first_row, rows, first_column, columns] = traits.k_is_inner
                                                            ? std::tuple(piece.first_outer, piece.outer, first_k, k)
                                                            : std::tuple(first_k, k, piece.first_outer, piece.outer);
  const int64_t row_bytes = CeilDivide<int64_t>(columns * traits.bits, 8);
  if (sparse) LoadPositions(piece);

  const Address start = input_.at + (plan_.matrices != 0 ? 0 : batch_offset());
  const Matrices matrices = {static_cast<uint32_t>(std::max<int64_t>(plan_.matrices, 1)),
                             static_cast<uint64_t>(input_.batch.pitch), static_cast<uint64_t>(plan_.matrix_bytes)};
  if (format_ == CubeFormat::NZ) {
    const Address src = start + (first_column / traits.c0() * plan_.pitch + first_row) * kBlockBytes;
    for (int64_t i = 0; i < matrices.count; ++i) {
      LoadStrips(piece.matrix + i * plan_.matrix_bytes, src + i * input_.batch.pitch,
                 CeilDivide<int64_t>(row_bytes, kBlockBytes), RoundUpTo(rows, kFractalEdge) * kBlockBytes,
                 piece.strip_rows * kBlockBytes, plan_.pitch * kBlockBytes);
    }
    return;
  }
  const int64_t pitch = (sparse ? plan_.pitch / 2 : plan_.pitch) * traits.bits / 8;
  const Address src = start + first_row * pitch + first_column * traits.bits / 8;
  LoadRows(piece.matrix, src, rows, row_bytes, pitch, piece.strip_rows, traits.bits, matrices);
  // Mmad would take one row of A for a vector, so it is given two.
  if (side_ == kLeft && traits.k_is_inner && format_ == CubeFormat::ND && rows % plan_.outer.base == 1 &&
      TakesOneRowForVector()) {
    LoadRows(piece.matrix + rows * kBlockBytes, src + (rows - 1) * pitch, 1, row_bytes, pitch, piece.strip_rows,
             traits.bits, matrices);
  }
}

/// They are NZ, with a fractal of 16 by 8 bytes for each of B's, and follow the block in its slot.
void OperandFeed::LoadPositions(const BlockInL1& piece) const {
  const int64_t strips = CeilDivide<int64_t>(KeptOf(piece.k), kBlockBytes),
                bands = CeilDivide(piece.outer, kFractalEdge);
  const int64_t all_bands = CeilDivide<int64_t>(product_.tiling.N, kFractalEdge);
  const int64_t first = piece.first_k / 2 / kBlockBytes * all_bands + piece.first_outer / kFractalEdge;
  LoadStrips(piece.matrix + strips * bands * kFractalBytes, product_.positions + first * kPositionBytesPerFractal,
             strips, bands * kPositionBytesPerFractal, bands * kPositionBytesPerFractal,
             all_bands * kPositionBytesPerFractal);
}

void OperandFeed::Feed(const BlockInL1& block, Address l0) const {
  const auto bits = static_cast<uint32_t>(plan_.traits.bits);
  if (sparse_product_ && side_ == kRight) {
    const auto fractals = static_cast<uint32_t>(FractalsOf(block.outer, KeptOf(block.k)));
    Issue(SparseLoad{l0, block.matrix, SparsePositionsOf(l0), block.matrix + int64_t{fractals} * kFractalBytes, 0,
                     fractals});
  } else if (format_ == CubeFormat::VECTOR) {
    const auto fractals = static_cast<uint8_t>(CeilDivide<int64_t>(block.k * bits, int64_t{8} * kFractalBytes));
    Issue(FractalLoad{l0, block.matrix + block.first_k * bits / 8, bits, {0, fractals, 1, 0}, false});
  } else if (bits == 32 && !plan_.traits.k_is_inner) {
    FeedTransposedFloats(block, l0);
  } else {
    FeedFractals(block, l0);
  }
}

void OperandFeed::FeedFractals(const BlockInL1& block, Address l0) const {
  const OperandTraits& traits = plan_.traits;
  const bool transposes = !traits.k_is_inner;
  const int64_t tile_rows = transposes ? traits.square() : kFractalEdge, fractals_per_tile = tile_rows / kFractalEdge;
  const int64_t bands = CeilDivide(block.outer, kFractalEdge), depth = CeilDivide(block.k, traits.c0());
  // Fractals run along the outer axis first, except in the L0A of dav-2201.
  const bool outer_first = side_ == kRight || CurrentCore().chip().l0a_is_nz;
  const int64_t band_pitch = outer_first ? 1 : sparse_product_ ? RoundUpTo<int64_t>(depth, 2) : depth;
  const int64_t strip_pitch = block.strip_rows / tile_rows;
  const TileAxis outer = {CeilDivide(bands, fractals_per_tile), transposes ? strip_pitch : 1,
                          band_pitch * fractals_per_tile};
  const TileAxis k = {depth, transposes ? 1 : strip_pitch, outer_first ? bands : 1};
  const auto [first_row, first_column] =
      transposes ? std::pair(block.first_k, block.first_outer) : std::pair(block.first_outer, block.first_k);
  const Address start = block.matrix + (first_column / traits.c0() * block.strip_rows + first_row) * kBlockBytes;

  // A last tile that is part empty runs into the next row of L0, which must be written after it.
  const bool overruns = outer_first && bands % fractals_per_tile != 0;
  const auto [calls, repeats] = overruns || k.count <= outer.count ? std::pair(k, outer) : std::pair(outer, k);
  const FractalRun run = {0,
                          static_cast<uint8_t>(repeats.count),
                          static_cast<uint16_t>(repeats.src_pitch),
                          static_cast<uint16_t>(repeats.dst_pitch - 1),
                          false,
                          static_cast<uint16_t>(fractals_per_tile > 1 ? band_pitch - 1 : 0)};
  for (int64_t i = 0; i < calls.count; ++i) {
    if (overruns && i != 0) AscendC::PipeBarrier<PIPE_MTE1>();
    Issue(FractalLoad{l0 + i * calls.dst_pitch * kFractalBytes,
                      start + i * calls.src_pitch * fractals_per_tile * kFractalBytes,
                      static_cast<uint32_t>(traits.bits), run, transposes});
  }
}

/// No fractal load transposes floats that lie as NZ. Taken for an image one pixel high, they can be unfolded instead.
void OperandFeed::FeedTransposedFloats(const BlockInL1& block, Address l0) const {
  const auto narrow = [](int64_t value) { return static_cast<uint16_t>(value); };
  const uint16_t channels = narrow(RoundUpTo(block.outer, plan_.traits.c0()));
  const Address image = block.matrix + block.first_outer / plan_.traits.c0() * block.strip_rows * kBlockBytes;
  const Window window = {narrow(block.first_k), 0, narrow(RoundUpTo(block.k, kFractalEdge)), channels};
  Issue(ImageToColumns{l0,
                       image,
                       32,
                       channels,
                       window,
                       {1, 1},
                       {1, 1},
                       {1, 1},
                       true,
                       {1, narrow(block.strip_rows)},
                       0,
                       0,
                       {},
                       CurrentCore().chip().l0a_is_nz});
}

}  // namespace belay::detail::gemm
