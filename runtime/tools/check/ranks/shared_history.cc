#include "runtime/tools/check/ranks/shared_history.h"

#include "runtime/tools/check/limits.h"

namespace belay::detail::check {
namespace {

using ranks::Segment;

constexpr uint64_t kHeadsOffset = Segment::kShadowOffset + (uint64_t{1} << 20);
constexpr uint64_t kRecordsOffset = Segment::kShadowOffset + (uint64_t{1} << 36);

}  // namespace

SharedHistory::SharedHistory(Segment& segment)
    : counts_(segment.file().MapAs<Counts>(Segment::kShadowOffset)),
      heads_(reinterpret_cast<uint32_t*>(
          segment.file().Map(kHeadsOffset, (segment.header().data_bytes / kPacketBytes + 1) * sizeof(uint32_t)))),
      records_(reinterpret_cast<SharedRecord*>(
          segment.file().Map(kRecordsOffset, kMostSharedRecords * sizeof(SharedRecord)))) {}

bool SharedHistory::Exists(Segment& segment) {
  return segment.file().MapAs<Counts>(Segment::kShadowOffset).used_records != 0;
}

bool SharedHistory::Insert(const SharedRecord& record, uint32_t& link) {
  uint32_t index = counts_.first_unused;
  if (index != 0) {
    counts_.first_unused = records_[index].next;
  } else if (counts_.used_records + 1 < kMostSharedRecords) {
    index = ++counts_.used_records;
  } else {
    return false;
  }
  records_[index] = record;
  records_[index].next = std::exchange(link, index);
  return true;
}

uint32_t* SharedHistory::Remove(uint32_t* link) {
  const uint32_t index = *link;
  *link = records_[index].next;
  records_[index] = {.next = std::exchange(counts_.first_unused, index)};
  return link;
}

bool SharedHistory::Cut(SharedRecord& record, uint16_t begin, uint16_t end) {
  SharedRecord rest = record;
  rest.begin = std::min(end, record.end);
  if (record.begin >= begin) {
    record.begin = rest.begin;
    return true;
  }
  record.end = begin;
  return rest.begin == rest.end || Insert(rest, record.next);
}

std::optional<SharedRecord> SharedHistory::FindUnordered(const Test& is_ordered) const {
  for (const SharedRecord& record : std::span(records_ + 1, counts_.used_records)) {
    const bool is_access = record.writes() || record.kind == SharedRecord::Kind::kRead;
    if (is_access && !IsKnown(record, is_ordered)) return record;
  }
  return std::nullopt;
}

}  // namespace belay::detail::check
