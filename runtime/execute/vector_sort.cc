#include "belay/isa/vector_sort.h"

#include <algorithm>
#include <cstring>

namespace belay::detail {
namespace {

/// An integer that orders as the score in the low bits of `record` does. It is always above INT32_MIN.
template <typename Bits>
int32_t KeyOf(uint64_t record) {
  constexpr uint32_t kSign = uint32_t{1} << (8 * sizeof(Bits) - 1);
  constexpr int32_t kInfinity = sizeof(Bits) == 2 ? 0x7C00 : 0x7F800000;
  const auto magnitude = static_cast<int32_t>(record & (kSign - 1));
  if (magnitude > kInfinity) return kInfinity + 1;
  return (record & kSign) != 0 ? -magnitude : magnitude;
}

/// Counts each record's rank, which takes no branches and vectorises.
template <typename Bits>
void SortGroups(const GroupSort& insn) {
  for (size_t first = 0; first < size_t{insn.groups} * kSortGroup; first += kSortGroup) {
    uint64_t records[kSortGroup];
    int32_t keys[kSortGroup];
    int32_t ranks[kSortGroup] = {};
    for (size_t i = 0; i < kSortGroup; ++i) {
      records[i] = uint64_t{insn.indices.As<uint32_t>()[first + i]} << 32 | insn.scores.As<Bits>()[first + i];
      keys[i] = KeyOf<Bits>(records[i]);
    }
    for (int32_t rival = 0; rival < int32_t{kSortGroup}; ++rival) {
      for (int32_t i = 0; i < int32_t{kSortGroup}; ++i) ranks[i] += keys[rival] + (rival < i ? 1 : 0) > keys[i] ? 1 : 0;
    }
    for (size_t i = 0; i < kSortGroup; ++i) insn.dst.As<uint64_t>()[first + ranks[i]] = records[i];
  }
}

template <typename Bits>
void MergeLists(const ListMerge& insn, size_t offset) {
  constexpr int32_t kEnded = INT32_MIN;
  uint32_t taken[kMergeWays] = {};
  int32_t heads[kMergeWays];
  const auto head = [&](uint32_t list) { return (insn.lists[list] + offset).As<const uint64_t>()[taken[list]]; };
  const auto key = [&](uint32_t list) { return taken[list] < insn.LengthOf(list) ? KeyOf<Bits>(head(list)) : kEnded; };
  bool one_ended = false;
  for (uint32_t list = 0; list < kMergeWays; ++list) {
    heads[list] = key(list);
    one_ended |= insn.Uses(list) && heads[list] == kEnded;
  }

  auto* out = (insn.dst + offset).As<uint64_t>();
  const uint64_t* end = out + insn.total_bytes() / kSortRecordBytes;
  while (out != end && !(one_ended && insn.stops_when_one_ends)) {
    const uint32_t left = heads[1] > heads[0] ? 1 : 0;
    const uint32_t right = heads[3] > heads[2] ? 3 : 2;
    const uint32_t best = heads[right] > heads[left] ? right : left;
    *out++ = head(best);
    ++taken[best];
    heads[best] = key(best);
    one_ended = heads[best] == kEnded;
  }
  std::ranges::copy(taken, insn.results->merged);
}

}  // namespace

void Execute(const GroupSort& insn) {
  if (insn.type == DataType::kHalf) {
    SortGroups<uint16_t>(insn);
  } else {
    SortGroups<uint32_t>(insn);
  }
}

void Execute(const ListMerge& insn) {
  const auto merge = insn.type == DataType::kHalf ? MergeLists<uint16_t> : MergeLists<uint32_t>;
  for (size_t repeat = 0; repeat < insn.repeats; ++repeat) merge(insn, repeat * insn.total_bytes());
}

}  // namespace belay::detail
