// The accesses of all ranks to one segment, kept in that segment's own file so that each rank's checker sees them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "runtime/device/ranks/segment.h"
#include "runtime/tools/check/clocks.h"

namespace belay::detail::check {

/// An aligned stretch of this many bytes crosses a link whole, so it is also the unit of the history.
inline constexpr uint32_t kPacketBytes = 512;

/// An access to some bytes of one packet.
struct SharedRecord {
  enum class Kind : uint8_t {
    kUnused,
    kRead,
    kWrite,
    kAtomic,
    /// A poll has seen this packet of the write whose sequence number it carries, and so knows the packet to be there.
    kSighting,
  };

  bool writes() const { return kind == Kind::kWrite || kind == Kind::kAtomic; }
  bool Overlaps(uint32_t first, uint32_t last) const { return begin < last && first < end; }

  uint32_t next;
  uint32_t packet;
  uint16_t begin, end;
  /// The device, by its place among the segment's users.
  uint16_t user;
  Kind kind;
  Pipe pipe;
  uint32_t core : 31;
  /// The write has other packets, which may land before or after this one.
  uint32_t has_more_packets : 1;
  /// As other ranks count it.
  Epoch epoch;
  /// Counts the segment's writes.
  uint32_t sequence;
  /// In the ledger of its device: its line of source and, for a write, all that came before it.
  uint32_t site;
  uint64_t entry;
};

/// The caller holds the segment's lock.
class SharedHistory {
 public:
  using Test = std::function<bool(const SharedRecord&)>;

  explicit SharedHistory(ranks::Segment& segment);
  /// Whether any checker has entered anything.
  static bool Exists(ranks::Segment& segment);

  uint32_t last_sequence() const { return counts_.sequence; }
  uint32_t TakeSequence() { return ++counts_.sequence; }

  template <typename Visit>
  void ForEach(uint32_t packet, Visit visit) const {
    for (uint32_t at = heads_[packet]; at != 0; at = records_[at].next) visit(records_[at]);
  }

  /// Enters a record, and takes its bytes out of those that `is_replaced` accepts. Returns false if there is no room.
  template <typename IsReplaced>
  bool Add(const SharedRecord& record, IsReplaced is_replaced) {
    bool has_room = true;
    for (uint32_t* link = &heads_[record.packet]; *link != 0;) {
      SharedRecord& old = records_[*link];
      if (old.Overlaps(record.begin, record.end) && is_replaced(old)) has_room &= Cut(old, record.begin, record.end);
      link = old.begin == old.end ? Remove(link) : &old.next;
    }
    return Insert(record, heads_[record.packet]) && has_room;
  }

  /// Whether the write is ordered, by itself or through a poll that has seen its packet.
  template <typename IsOrdered>
  bool IsKnown(const SharedRecord& record, IsOrdered is_ordered) const {
    bool is_known = is_ordered(record);
    if (is_known || !record.has_more_packets) return is_known;
    ForEach(record.packet, [&](const SharedRecord& other) {
      is_known = is_known || (other.kind == SharedRecord::Kind::kSighting && other.sequence == record.sequence &&
                              is_ordered(other));
    });
    return is_known;
  }

  /// Any read or write that is not known.
  std::optional<SharedRecord> FindUnordered(const Test& is_ordered) const;

 private:
  struct Counts {
    uint32_t sequence, used_records, first_unused;
  };

  bool Insert(const SharedRecord& record, uint32_t& link);
  /// Returns `link`, which then leads to the next.
  uint32_t* Remove(uint32_t* link);
  bool Cut(SharedRecord& record, uint16_t begin, uint16_t end);

  Counts& counts_;
  /// For each packet, its first record or 0.
  uint32_t* heads_;
  SharedRecord* records_;
};

}  // namespace belay::detail::check
