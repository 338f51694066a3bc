// What the exports of memory, of events and of notifications have in common.
#pragma once

#include <memory>
#include <string>

#include "runtime/device/ranks/group.h"
#include "runtime/host/acl/call.h"

namespace belay::detail::acl {

/// What the text of a key stands for. The last two give a part of the segment's data.
struct Key {
  ranks::FileKey file;
  uint64_t offset = 0, bytes = 0;
};

void RequireRoomForKey(const char* text, size_t room);
void WriteKey(const Key& key, char* text, size_t room);
Key ReadKey(const char* text);

/// Lets other processes open the segment.
void Offer(ranks::Segment& segment, bool admits_everyone);
/// For a segment that this process has offered.
void AdmitImporters(ranks::FileKey key, const int32_t* processes, size_t count);
std::shared_ptr<ranks::Segment> OpenOffer(ranks::FileKey key, ranks::Segment::Purpose purpose);

/// Such as "rank 3", as `viewer` knows it.
std::string OwnerOf(const ranks::Segment& segment, Device& viewer);

}  // namespace belay::detail::acl
