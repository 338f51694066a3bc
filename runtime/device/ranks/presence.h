#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <string>

#include "belay/chip/architecture.h"
#include "runtime/device/ranks/shared_file.h"
#include "runtime/report/finding.h"

namespace belay::detail::ranks {

/// A line of source with some words about it, in a form that another process can read.
struct SharedNote {
  static SharedNote Of(const Note& note);
  Note ToNote() const;

  char file[256], path[512], function[128], message[512];
  int32_t line;
};

/// How near a device is to being unable to go on. The order of the enumerators is used.
enum class Mood : uint8_t {
  kBusy,
  kIdle,   ///< It seems to wait for a peer, and its host waits for it.
  kStuck,  ///< It has shown that only a peer can change that.
};

/// What the other ranks can see of one device of one process. It stays readable after that process has ended.
class Presence {
 public:
  static constexpr uint32_t kMostPeers = 1024;
  /// From here on the file is the checker's.
  static constexpr uint64_t kLedgerOffset = uint64_t{1} << 20;

  struct Page {
    uint32_t version;
    int32_t device;
    /// Its rank in the first group that it joined, plus one, or 0.
    std::atomic<uint32_t> rank_plus_one;

    /// Whoever may have ended one of its waits adds one.
    std::atomic<uint32_t> doorbell, sleepers;
    /// A Mood above, and below the value of the doorbell for which that holds.
    std::atomic<uint64_t> status;
    /// The tasks that it is executing, and those that wait for a peer.
    std::atomic<uint32_t> working_tasks, resting_tasks;
    /// Its last task ended in error, or its process has ended in good order.
    std::atomic<bool> has_failed, has_exited;

    // These are up to date whenever the mood is not kBusy.
    std::atomic<bool> has_unseen_peers;
    std::atomic<uint32_t> peer_count;
    std::atomic<FileKey> peers[kMostPeers];
    /// And this whenever it is kStuck.
    SharedNote whereabouts;
    /// How often it has been found to be part of a deadlock. The rank that finds that leaves the cause here first, with
    /// all the devices that are stuck.
    std::atomic<uint32_t> deadlocks;
    SharedNote cause;
    uint32_t stuck_count;
    FileKey stuck[kMostPeers];

    /// For the checker: the launches that its host has submitted, and the last entry of its ledger that the host has
    /// waited for.
    std::atomic<uint64_t> submitted_launches, known_to_host;
    /// And how far the ledger, its lines of source and the epochs have got, which outlast any one checker.
    std::atomic<uint64_t> ledger_bytes, ledger_sites, ledger_epochs;
  };

  static std::shared_ptr<Presence> Create(int32_t device);
  /// Null if its process has ended.
  static std::shared_ptr<Presence> Open(FileKey key);

  explicit Presence(std::shared_ptr<SharedFile> file) : file_(std::move(file)), page_(file_->MapAs<Page>()) {}

  FileKey key() const { return file_->key(); }
  SharedFile& file() const { return *file_; }
  Page& page() const { return page_; }

  /// "rank 3", or "device 0 of process 1234" for one that is in no group.
  std::string Name() const;
  bool IsAlive() const;

  static uint64_t StatusOf(Mood mood, uint32_t doorbell) { return uint64_t{Index(mood)} << 32 | doorbell; }
  /// kBusy if the doorbell has rung since the status was published.
  Mood MoodOf(uint64_t status) const;

  void Ring() const;
  /// Returns early if the doorbell no longer holds `heard`.
  void Sleep(uint32_t heard, std::chrono::nanoseconds longest) const;

 private:
  const std::shared_ptr<SharedFile> file_;
  Page& page_;
};

}  // namespace belay::detail::ranks
