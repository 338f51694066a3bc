#include "belay/basic_api/vector/sort.h"

#include <algorithm>
#include <utility>

#include "belay/basic_api/sync/barrier.h"
#include "belay/basic_api/vector/gather.h"
#include "belay/isa/copy.h"

namespace belay::detail {

void MergeGroups(DataType type, Address records, Address scratch, uint32_t groups) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  const uint32_t count = groups * kSortGroup;
  Address from = records;
  Address to = scratch;
  for (uint32_t sorted = kSortGroup; sorted < count; sorted *= kMergeWays) {
    AscendC::PipeBarrier<PIPE_V>();
    for (uint32_t first = 0; first < count; first += kMergeWays * sorted) {
      ListMerge merge = {
          .type = type, .dst = to + first * kSortRecordBytes, .repeats = 1, .results = &CurrentCore().vector.results};
      for (uint32_t list = 0, at = first; list < kMergeWays && at < count; ++list, at += sorted) {
        merge.lists[list] = from + at * kSortRecordBytes;
        merge.lengths[list] = static_cast<uint16_t>(std::min(sorted, count - at));
        merge.valid_lists |= 1U << list;
      }
      Issue(merge);
    }
    std::swap(from, to);
  }
  if (from.host == records.host) return;
  AscendC::PipeBarrier<PIPE_V>();
  Issue(BurstCopy::OfBlocks(records, from, {1, count * kSortRecordBytes / kBlockBytes}, 8 * kSortRecordBytes, {}));
}

void SplitRecords(DataType type, Address scores, Address indices, Address records, int32_t groups) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  CheckRange("repeatTime", groups, 0, 255);
  constexpr uint8_t kFirstOfTwo = 1;
  constexpr uint8_t kSecondOfTwo = 2;
  constexpr uint8_t kFirstOfFour = 3;
  const AscendC::GatherMaskParams params(1, groups, kBlocksPerRepeat, 0);
  Compress(scores, records, {}, type == DataType::kHalf ? kFirstOfFour : kFirstOfTwo, false, 0, params, BitsOf(type));
  AscendC::PipeBarrier<PIPE_V>();
  Compress(indices, records, {}, kSecondOfTwo, false, 0, params, 32);
}

}  // namespace belay::detail
