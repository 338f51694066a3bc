#pragma once

#include <pthread.h>

#include <atomic>
#include <memory>

#include "runtime/device/ranks/shared_file.h"

namespace belay::detail::ranks {

/// Memory that one device owns and others may use: a rank's windows, an exported allocation, or the words of a shared
/// event. Devices that are attached to one segment are each other's peers.
class Segment {
 public:
  static constexpr uint32_t kMostUsers = 512, kMostImporters = 256;
  /// Where the parts of its file start. The shadow is the checker's.
  static constexpr uint64_t kDataOffset = uint64_t{2} << 20, kShadowOffset = uint64_t{1} << 40;

  enum class Purpose : uint32_t { kWindows = 1, kExportedMemory, kPhysicalMemory, kEvent, kNotification };

  struct User {
    /// The key of the device's Presence.
    std::atomic<FileKey> presence;
    std::atomic<uint32_t> attachments;
  };

  struct Header {
    uint32_t version;
    Purpose purpose;
    uint64_t data_bytes;
    /// For exported memory: the size of the allocation, and the part of it that the key stands for.
    uint64_t allocation_bytes, export_offset;
    /// The first user is the owner.
    std::atomic<uint32_t> user_count;
    User users[kMostUsers];
    /// Advances whenever a user comes or goes.
    std::atomic<uint32_t> generation;
    /// The owner has freed the memory.
    std::atomic<bool> is_released;

    /// Which processes may import it.
    std::atomic<bool> is_exported, admits_everyone;
    std::atomic<uint32_t> importer_count;
    int32_t importers[kMostImporters];

    pthread_mutex_t mutex;
  };

  static std::shared_ptr<Segment> Create(Purpose purpose, uint64_t data_bytes);
  /// Null if the key names no segment of this version of Belay.
  static std::shared_ptr<Segment> Open(FileKey key);

  explicit Segment(std::shared_ptr<SharedFile> file) : file_(std::move(file)), header_(file_->MapAs<Header>()) {}

  FileKey key() const { return file_->key(); }
  SharedFile& file() const { return *file_; }
  Header& header() const { return header_; }

  /// Returns the device's index among the users, which it keeps. Throws std::system_error if there are too many.
  uint32_t Attach(FileKey presence);
  void Detach(FileKey presence);

  /// The lock is held for one instruction at a time, and passes on if its holder's process ends.
  void lock();
  void unlock();

 private:
  const std::shared_ptr<SharedFile> file_;
  Header& header_;
};

}  // namespace belay::detail::ranks
