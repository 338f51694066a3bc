// Lowers the copies.
#include "belay/isa/copy.h"

#include "belay/isa/cube_load.h"
#include "c_api/operands.h"

using namespace belay::detail;

namespace {

/// Raw pointers carry no element type.
constexpr uint32_t kUntypedBits = 8;

bool CopiesHere(belay_memory to, belay_memory from) {
  return RunsHere(to == BELAY_UB || from == BELAY_UB ? Unit::kVector : Unit::kCube);
}

}  // namespace

void belay_copy_blocks(belay_memory to, const void* dst, belay_memory from, const void* src, uint16_t count,
                       uint32_t length, uint16_t src_gap, uint16_t dst_gap) {
  if (!CopiesHere(to, from)) return;
  const Address target = Locate("dst", dst, to);
  Issue(BurstCopy::OfBlocks(target, Locate("src", src, from), {count, length, src_gap, dst_gap}, kUntypedBits,
                            CurrentAtomicMode(), CopyUnitOf(target.memory, CurrentCore().arch)));
}

void belay_copy_bytes(belay_memory to, const void* dst, belay_memory from, const void* src, uint32_t bytes) {
  if (!CopiesHere(to, from)) return;
  const uint32_t copied = bytes / kBlockBytes * kBlockBytes;
  if (copied != bytes) {
    Remark(Severity::kError, FindingKind::kBadParameter, "%u bytes are not whole 32-byte blocks, so only %u are copied",
           bytes, copied);
  }
  Issue(BurstCopy{Locate("dst", dst, to), Locate("src", src, from), 1, copied, copied, copied, kUntypedBits,
                  CurrentAtomicMode()});
}

void belay_load_padded(uint32_t element_bytes, void* dst, const void* src, uint16_t count, uint32_t length,
                       uint8_t left, uint8_t right, uint32_t src_gap, uint32_t dst_gap) {
  if (!RunsHere(Unit::kVector)) return;
  Issue(PaddedCopy{Locate("dst", dst),
                   Locate("src", src, BELAY_GM),
                   {count, length, src_gap, dst_gap},
                   element_bytes,
                   left,
                   right,
                   CurrentCore().copy.pad});
}

void belay_store_unpadded(uint32_t element_bytes, void* dst, const void* src, uint16_t count, uint32_t length,
                          uint8_t left, uint8_t right, uint32_t src_gap, uint32_t dst_gap) {
  if (!RunsHere(Unit::kVector)) return;
  belay_require_zero("the padding of a store", left | right);
  Issue(BurstCopy::OfBytes(Locate("dst", dst, BELAY_GM), Locate("src", src), {count, length, src_gap, dst_gap},
                           8 * element_bytes, CurrentAtomicMode()));
}

void belay_load_respaced(int mode, void* dst, const void* src, uint16_t count, uint32_t length, uint16_t src_gap,
                         uint16_t dst_gap) {
  if (mode == 0) return belay_copy_blocks(BELAY_L1, dst, BELAY_GM, src, count, length, src_gap, dst_gap);
  if (!RunsHere(Unit::kCube)) return;
  constexpr RespacedCopy::Spacing kModes[] = {{1, 32}, {1, 16}, {2, 16}, {4, 16}, {8, 16}, {32, 4}, {32, 8}, {32, 16}};
  CheckRange("the padding mode", mode, 1, std::size(kModes));
  Issue(RespacedCopy{Locate("dst", dst, BELAY_L1),
                     Locate("src", src, BELAY_GM),
                     {count, length, src_gap, dst_gap},
                     kModes[mode - 1],
                     static_cast<uint16_t>(CurrentCore().cube.padding)});
}

void belay_load_nz(uint32_t element_bytes, void* dst, const void* src, uint16_t matrices, uint16_t rows,
                   uint16_t columns, uint16_t src_matrix, uint16_t src_row, uint16_t dst_piece, uint16_t dst_row,
                   uint16_t dst_matrix) {
  if (!RunsHere(Unit::kCube)) return;
  Issue(NdToNzCopy{Locate("dst", dst, BELAY_L1), Locate("src", src, BELAY_GM), matrices, rows, columns * element_bytes,
                   src_matrix * element_bytes, src_row * element_bytes, dst_matrix * element_bytes,
                   dst_row * kBlockBytes, dst_piece * kBlockBytes, 8 * element_bytes});
}

void belay_load_bias(uint64_t dst, const void* src, belay_type type, uint16_t count, uint16_t length, uint16_t src_gap,
                     uint16_t dst_gap) {
  if (!RunsHere(Unit::kCube)) return;
  const Address table = OnChipAddress(Memory::kBias, static_cast<uint32_t>(dst));
  const Bursts shape = {count, length, src_gap, dst_gap};
  const Arch arch = CurrentCore().arch;
  if (BitsOf(TypeOf(type)) == 16)
    return Issue(BiasWidening{table, Locate("src", src, BELAY_L1), shape, TypeOf(type), arch});
  Issue(BurstCopy::OfBlocks(table, Locate("src", src, BELAY_L1), shape, 32, {}, CopyUnitOf(Memory::kBias, arch)));
}
