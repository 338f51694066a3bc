// Lowers the vector instructions that move elements to other places.
#include <cstring>

#include "belay/isa/vector_permute.h"
#include "belay/isa/vector_sort.h"
#include "c_api/operands.h"

using namespace belay::detail;

namespace {

constexpr int kAddressRegisters = std::extent_v<decltype(VectorRegisters::block_addresses)>;

/// A block stride of 0 counts as 1.
Operand BlocksOf(void* dst, uint16_t block_stride, uint16_t repeat_stride) {
  return {Locate("dst", dst), std::max<uint16_t>(block_stride, 1), repeat_stride};
}

/// The `index`-th pointer of an array of any type of pointer.
const void* PointerAt(const void* array, size_t index) {
  const void* pointer = nullptr;
  std::memcpy(static_cast<void*>(&pointer), static_cast<const char*>(array) + index * sizeof(pointer), sizeof(pointer));
  return pointer;
}

}  // namespace

void belay_broadcast_blocks(belay_type type, void* dst, const void* src, uint16_t block_stride, uint16_t repeat_stride,
                            uint8_t repeats) {
  if (!RunsHere(Unit::kVector)) return;
  Issue(BlockBroadcast{BitsOf(TypeOf(type)), BlocksOf(dst, block_stride, repeat_stride), Locate("src", src), repeats});
}

void belay_gather_blocks(void* dst, const void* src, const uint32_t* offsets, uint16_t repeat_stride,
                         uint8_t block_stride, uint8_t repeats) {
  if (!RunsHere(Unit::kVector)) return;
  Issue(VectorGather::OfBlocks(BlocksOf(dst, block_stride, repeat_stride), Locate("src", src),
                               Locate("src_offset", offsets), repeats, WholeUb()));
}

void belay_compress(belay_type type, void* dst, const void* src, const void* pattern, uint16_t repeats,
                    uint8_t block_stride, uint8_t fixed_pattern, uint16_t repeat_stride, uint8_t pattern_stride,
                    bool obeys_counter) {
  if (!RunsHere(Unit::kVector)) return;
  VectorRegisters& registers = CurrentCore().vector;
  const uint32_t bits = BitsOf(TypeOf(type));
  const uint32_t per_repeat =
      obeys_counter && registers.counter_mode ? static_cast<uint32_t>(registers.mask) : LanesPerRepeat(bits);
  Issue(VectorCompress{bits,
                       Locate("dst", dst),
                       {Locate("src0", src), block_stride, repeat_stride},
                       repeats,
                       per_repeat,
                       fixed_pattern,
                       fixed_pattern == 0 ? Locate("src1", pattern) : Address{},
                       pattern_stride,
                       &registers.results,
                       WholeUb()});
}

void belay_transpose(void* dst, const void* src) {
  if (!RunsHere(Unit::kVector)) return;
  Issue(MatrixTranspose{16, Locate("dst", dst), Locate("src", src), 1, kTransposedBlocks, kTransposedBlocks});
}

void belay_set_block_addresses(int which, const void* addresses) {
  if (!RunsHere(Unit::kVector)) return;
  CheckRange("addr", which, 0, kAddressRegisters - 1);
  for (size_t i = 0; i < kBlocksPerRepeat; ++i) {
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(Locate("an element of src_array", PointerAt(addresses, i)).host) -
        reinterpret_cast<uintptr_t>(WholeUb().host);
    if (offset > UINT32_MAX) Fail(FindingKind::kBadParameter, "src_array[%zu] must be in UB", i);
    CurrentCore().vector.block_addresses[which][i] = static_cast<uint32_t>(offset);
  }
}

void belay_transpose_blocks(uint32_t bits, int dst, int src, uint8_t repeats, uint16_t dst_stride, uint16_t src_stride,
                            bool dst_high, bool src_high) {
  if (!RunsHere(Unit::kVector)) return;
  CheckRange("dst", dst, 0, kAddressRegisters - 2);
  CheckRange("src", src, 0, kAddressRegisters - 2);
  const auto& addresses = CurrentCore().vector.block_addresses;
  BlockTranspose insn = {bits, repeats, dst_stride, src_stride, dst_high, src_high};
  for (uint32_t i = 0; i < kTransposedBlocks; ++i) {
    insn.dst[i] = OnChipAddress(Memory::kUb, addresses[dst + i / kBlocksPerRepeat][i % kBlocksPerRepeat]);
    insn.src[i] = OnChipAddress(Memory::kUb, addresses[src + i / kBlocksPerRepeat][i % kBlocksPerRepeat]);
  }
  Issue(insn);
}

void belay_sort_groups(belay_type type, void* dst, const void* scores, const uint32_t* indices, int32_t groups) {
  if (!RunsHere(Unit::kVector)) return;
  Issue(GroupSort{TypeOf(type), Locate("dst", dst), Locate("src0", scores), Locate("src1", indices),
                  static_cast<uint32_t>(groups)});
}

void belay_merge_lists(belay_type type, void* dst, const void* lists, uint8_t repeats, uint64_t lengths, bool stops,
                       uint8_t valid_lists) {
  if (!RunsHere(Unit::kVector)) return;
  ListMerge insn = {TypeOf(type), Locate("dst", dst),           {}, {}, valid_lists, stops,
                    repeats,      &CurrentCore().vector.results};
  std::memcpy(insn.lengths, &lengths, sizeof(lengths));
  for (uint32_t list = 0; list < kMergeWays; ++list) {
    if (insn.LengthOf(list) != 0) insn.lists[list] = Locate("an element of src", PointerAt(lists, list));
  }
  Issue(insn);
}
