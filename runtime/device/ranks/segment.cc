#include "runtime/device/ranks/segment.h"

#include <cerrno>
#include <system_error>

namespace belay::detail::ranks {
namespace {

constexpr uint32_t kVersion = 0x53470001;

}  // namespace

std::shared_ptr<Segment> Segment::Create(Purpose purpose, uint64_t data_bytes) {
  static_assert(sizeof(Header) <= kDataOffset);
  if (data_bytes > kShadowOffset - kDataOffset)
    throw std::system_error(ENOMEM, std::generic_category(), "cannot share a terabyte of memory");
  const auto segment = std::make_shared<Segment>(SharedFile::Create(2 * kShadowOffset));
  Header& header = segment->header();
  header.version = kVersion;
  header.purpose = purpose;
  header.data_bytes = data_bytes;
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&header.mutex, &attributes);
  pthread_mutexattr_destroy(&attributes);
  return segment;
}

std::shared_ptr<Segment> Segment::Open(FileKey key) {
  std::shared_ptr<SharedFile> file = SharedFile::Open(key);
  uint32_t version = 0;
  if (file != nullptr) file->Read(0, WritableBytesOf(version));
  return version == kVersion ? std::make_shared<Segment>(std::move(file)) : nullptr;
}

uint32_t Segment::Attach(FileKey presence) {
  const std::lock_guard guard(*this);
  uint32_t index = 0;
  while (index < header_.user_count && header_.users[index].presence != presence) ++index;
  if (index == kMostUsers)
    throw std::system_error(EUSERS, std::generic_category(), "at most 512 devices can share one piece of memory");
  header_.users[index].presence = presence;
  ++header_.users[index].attachments;
  if (index == header_.user_count) ++header_.user_count;
  ++header_.generation;
  return index;
}

void Segment::Detach(FileKey presence) {
  for (User& user : std::span(header_.users, header_.user_count)) {
    if (user.presence == presence) --user.attachments;
  }
  ++header_.generation;
}

void Segment::lock() {
  if (pthread_mutex_lock(&header_.mutex) == EOWNERDEAD) pthread_mutex_consistent(&header_.mutex);
}

void Segment::unlock() { pthread_mutex_unlock(&header_.mutex); }

}  // namespace belay::detail::ranks
