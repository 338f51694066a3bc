#include "runtime/host/acl/sharing.h"

#include <unistd.h>

#include <cstring>
#include <sstream>

namespace belay::detail::acl {
namespace {

/// With its final zero.
constexpr size_t kKeyBytes = 65;
constexpr const char* kKeyVersion = "b1";

uint32_t ShortMachine() { return static_cast<uint32_t>(ranks::ThisMachine()); }

}  // namespace

void RequireRoomForKey(const char* text, size_t room) {
  Require(text != nullptr && room >= kKeyBytes, ACL_ERROR_INVALID_PARAM, "a key needs room for {} bytes", kKeyBytes);
}

void WriteKey(const Key& key, char* text, size_t room) {
  std::memset(text, 0, std::min(room, kKeyBytes));
  fmt::format("{}-{:x}-{:x}-{:x}-{:x}", kKeyVersion, ShortMachine(), static_cast<uint64_t>(key.file), key.offset,
              key.bytes)
      .copy(text, room - 1);
}

Key ReadKey(const char* text) {
  std::string words(&Input(text, "key"), strnlen(text, kKeyBytes - 1));
  std::ranges::replace(words, '-', ' ');
  std::istringstream input(words);
  std::string version;
  uint64_t machine = 0, file = 0;
  Key key = {};
  input >> version >> std::hex >> machine >> file >> key.offset >> key.bytes;
  Require(!input.fail() && version == kKeyVersion, ACL_ERROR_RT_PARAM_INVALID,
          "that is no key which an export has given");
  Require(machine == ShortMachine(), ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the key is from another machine");
  key.file = ranks::FileKey{file};
  return key;
}

void Offer(ranks::Segment& segment, bool admits_everyone) {
  ranks::Segment::Header& header = segment.header();
  if (admits_everyone) header.admits_everyone = true;
  header.is_released = false;
  header.is_exported = true;
}

void AdmitImporters(ranks::FileKey key, const int32_t* processes, size_t count) {
  const std::shared_ptr<ranks::Segment> segment =
      ranks::ProcessOf(key) == getpid() ? ranks::Segment::Open(key) : nullptr;
  Require(segment != nullptr && segment->header().is_exported, ACL_ERROR_RT_PARAM_INVALID,
          "this process has not exported that, or has closed it");
  ranks::Segment::Header& header = segment->header();
  const std::lock_guard lock(*segment);
  Require(count <= ranks::Segment::kMostImporters - header.importer_count, ACL_ERROR_INVALID_PARAM,
          "at most {} processes can be named", ranks::Segment::kMostImporters);
  std::copy_n(&Input(processes, "pid"), count, header.importers + header.importer_count);
  header.importer_count += count;
}

std::shared_ptr<ranks::Segment> OpenOffer(ranks::FileKey key, ranks::Segment::Purpose purpose) {
  std::shared_ptr<ranks::Segment> segment = ranks::Segment::Open(key);
  Require(segment != nullptr && segment->header().is_exported, ACL_ERROR_RT_PARAM_INVALID,
          "process {} has ended, is another user's, or no longer exports that", ranks::ProcessOf(key));
  const ranks::Segment::Header& header = segment->header();
  Require(header.purpose == purpose, ACL_ERROR_RT_PARAM_INVALID, "the key is for another kind of thing");
  Require(header.admits_everyone || ranks::ProcessOf(key) == getpid() ||
              std::ranges::count(std::span(header.importers, header.importer_count), getpid()) != 0,
          ACL_ERROR_RT_PARAM_INVALID, "process {} has not named this one, {}, as an importer", ranks::ProcessOf(key),
          getpid());
  return segment;
}

std::string OwnerOf(const ranks::Segment& segment, Device& viewer) {
  const std::shared_ptr<ranks::Presence> owner = viewer.peers().Find(segment.header().users[0].presence);
  return owner != nullptr ? owner->Name() : "a process that has ended";
}

}  // namespace belay::detail::acl
