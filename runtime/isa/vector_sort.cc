#include "belay/isa/vector_sort.h"

#include "runtime/isa/footprint.h"

namespace belay::detail {

void Describe(const GroupSort& insn, Footprint& footprint) {
  footprint.RequireType(kSortTypes, insn.type);
  footprint.pipe = Pipe::kVector;
  footprint.flow = Flow::kOpaque;
  footprint.work = {Effort::kSort};
  RequireRange("repeatTime", insn.groups, 0, 255);
  if (insn.groups == 0) return;
  const auto add = [&](const char* name, AccessMode mode, Address start, uint32_t bits) {
    RequireMemory(name, start, Memory::kUb);
    footprint.Add(name, mode, start, bits, {uint64_t{insn.groups} * kSortGroup * bits / 8});
  };
  add("src0", AccessMode::kRead, insn.scores, BitsOf(insn.type));
  add("src1", AccessMode::kRead, insn.indices, 32);
  add("dst", AccessMode::kWrite, insn.dst, 8 * kSortRecordBytes);
}

// A merge that stops early is given the footprint of a full one, for which its caller must leave room.
void Describe(const ListMerge& insn, Footprint& footprint) {
  footprint.reaches_outside_memory = true;
  footprint.RequireType(kSortTypes, insn.type);
  footprint.pipe = Pipe::kVector;
  footprint.flow = Flow::kOpaque;
  footprint.work = {Effort::kSort};
  RequireRange("validBit", insn.valid_lists, 1, 15);
  RequireRange("repeatTimes", insn.repeats, 0, 255);
  constexpr const char* kNames[kMergeWays] = {"src1", "src2", "src3", "src4"};
  const Axis repeats = {insn.repeats, insn.total_bytes()};
  for (uint32_t list = 0; list < kMergeWays; ++list) {
    if (insn.LengthOf(list) == 0) continue;
    RequireMemory(kNames[list], insn.lists[list], Memory::kUb);
    footprint
        .Add(kNames[list], AccessMode::kRead, insn.lists[list], 8 * kSortRecordBytes,
             {insn.LengthOf(list) * kSortRecordBytes, repeats})
        .alignment = kSortRecordBytes;
  }
  RequireMemory("dst", insn.dst, Memory::kUb);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, 8 * kSortRecordBytes, {insn.total_bytes(), repeats});
}

}  // namespace belay::detail
