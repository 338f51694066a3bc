// One device's ties to the devices with which it shares memory, in this process or in others.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/device/ranks/presence.h"
#include "runtime/device/ranks/segment.h"

namespace belay::detail::ranks {

class Group;
class PeerWait;

/// Addresses of this device that show a part of a segment.
struct View {
  bool Contains(const void* address) const { return address >= start && address < start + bytes; }

  std::byte* start;
  size_t bytes;
  /// Null for a window of a rank on another machine, which kernels cannot reach.
  std::shared_ptr<Segment> segment;
  /// Of `start`, in the segment's data.
  uint64_t offset;
  /// Such as "the in-window of rank 3".
  std::string name;
};

/// The checker's part in keeping order between ranks. It keeps a ledger of what its device knows to have happened.
class RankOrder {
 public:
  /// The entry of the ledger that holds all that the device's finished tasks have done and learnt.
  virtual uint64_t Publish() = 0;
  /// Later tasks of this device come after that entry of a peer's ledger.
  virtual void Learn(FileKey presence, uint64_t entry) = 0;
  /// Returns what the hosts of all ranks have waited for by now, which the launch comes after.
  virtual std::shared_ptr<const void> OnLaunchSubmitted() = 0;
  virtual void OnHostWaited() = 0;
  /// The host is about to free memory of this device that others share.
  virtual void OnRelease(Segment& segment) = 0;

 protected:
  ~RankOrder() = default;
};

/// Thread-safe. It costs nothing until the device first shares something.
class Peers {
 public:
  struct Peer {
    std::shared_ptr<Presence> presence;
    /// False once it has let go of all that the two shared.
    bool is_attached;
  };

  explicit Peers(uint32_t device) : device_(device) {}

  Presence& presence();
  /// Null if that device's process had ended before anyone here asked.
  std::shared_ptr<Presence> Find(FileKey key);

  void Attach(const std::shared_ptr<Segment>& segment);
  void Detach(const Segment& segment);
  /// For the owner. Peers that still use the memory afterwards draw a finding under the checker.
  void Release(Segment& segment);
  /// Counts peers on other machines, which may be at work whatever is seen here.
  void AddUnseenPeers(int32_t count) { unseen_peers_ += count; }
  bool is_linked() const { return is_linked_; }

  void AddView(View view);
  void RemoveView(const std::byte* start);
  /// By their addresses.
  std::vector<View> views() const;
  /// Whether its kernels can reach a peer.
  bool has_views() const { return has_views_; }

  void AddContext(const void* context, const std::shared_ptr<Group>& group);
  /// Null unless the address is the context of a group that this device is still in.
  std::shared_ptr<Group> GroupOfContext(const void* context) const;

  std::vector<Peer> List();
  /// Tells every peer that something which it waits for may have happened.
  void Ring();
  /// Whether this device or one of its peers is executing a task.
  bool IsAnyoneWorking();
  /// Counts the host threads that can do nothing more until this device's waiting tasks end.
  void AddWaitingHost(int32_t count);

  /// Null without the checker.
  std::atomic<RankOrder*> order = nullptr;
  /// Chooses which ranks run ahead.
  std::optional<uint64_t> shake_seed;
  /// In the cycles of GetSystemCycle. Each reading takes one.
  std::atomic<int64_t> virtual_clock = 0;

 private:
  friend class PeerWait;

  /// The caller of these holds the lock.
  Presence& PresenceLocked();
  std::shared_ptr<Presence> FindLocked(FileKey key);
  void UpdateList();
  void PublishStatus();

  const uint32_t device_;
  std::atomic<bool> is_linked_ = false, has_views_ = false;
  std::atomic<int32_t> unseen_peers_ = 0;

  mutable std::mutex mutex_;
  std::shared_ptr<Presence> presence_;
  std::map<FileKey, std::shared_ptr<Presence>> known_;
  std::vector<std::shared_ptr<Segment>> segments_;
  std::map<const std::byte*, View> views_;
  std::map<const void*, std::weak_ptr<Group>> contexts_;

  std::vector<Peer> list_;
  /// The sum of the segments' generations when the list was made, or nothing if it is out of date.
  std::optional<uint64_t> list_generation_;
  /// Something is exported that nobody has imported yet.
  bool awaits_importer_ = false;

  std::vector<const PeerWait*> tasks_;
  int32_t waiting_hosts_ = 0;
};

/// Tells the peers of this process's devices that it is ending in good order.
void AnnounceExitToPeers();

}  // namespace belay::detail::ranks
