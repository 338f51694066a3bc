#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "belay/chip/parts.h"
#include "runtime/core/allocation_map.h"
#include "runtime/device/ranks/outbox.h"
#include "runtime/device/ranks/peers.h"

namespace belay::detail {
class Device;
}

namespace belay::detail::ranks {

class RemoteRanks;

/// What a rank tells the others when a group forms.
struct RankCard {
  /// The same for ranks that can open each other's files.
  uint64_t machine;
  FileKey presence, windows, outbox;
  uint64_t window_bytes;
  /// As the machine numbers its devices.
  uint32_t physical_device;
};

uint64_t ThisMachine();

/// The memory of a rank that the others' kernels may use. The third holds flags, and only one family of parts has it.
enum class Window : uint8_t { kIn, kOut, kFlags };
inline constexpr std::array kWindows = {Window::kIn, Window::kOut, Window::kFlags};

/// One rank's side of a communicator. Thread-safe, once Meet has returned.
class Group : public std::enable_shared_from_this<Group> {
 public:
  struct Member {
    RankCard card;
    /// For a rank on another machine these two are null, and the outbox is a copy that RemoteRanks keeps up.
    std::shared_ptr<Presence> presence;
    std::shared_ptr<Segment> windows;
    std::shared_ptr<Outbox> outbox;
    /// Where this rank's kernels see its windows, once there is a context.
    std::array<const Allocation*, kWindows.size()> views = {};
  };

  /// Makes this rank's own files. This and the other calls throw std::system_error if the host refuses something.
  Group(Device& device, uint32_t rank, uint32_t size, uint64_t window_bytes, uint32_t physical_device);
  Group(const Group&) = delete;
  ~Group();

  /// Opens the files of the others, whose cards come in the order of their ranks. Throws PeerFault.
  void Meet(std::span<const RankCard> cards);
  /// For a group that spans machines.
  void Connect(std::unique_ptr<RemoteRanks> remote_ranks);
  /// Tells the others that this rank has lost step with them, after which no exchange of its own starts.
  void Break() const;
  /// Frees the windows and the contexts, and tells the others that this rank has left.
  void Close();

  Device& device() const { return device_; }
  uint32_t rank() const { return rank_; }
  uint32_t size() const { return members_.size(); }
  const Member& member(uint32_t rank) const { return members_[rank]; }
  const Member& own() const { return members_[rank_]; }
  /// Null unless some ranks are on other machines.
  RemoteRanks* remote_ranks() const { return remote_ranks_.get(); }

  uint64_t BytesOf(Window window) const;
  /// Where the window starts in the data of its rank's segment.
  uint64_t OffsetOf(Window window) const;
  /// Gives every rank's windows addresses on this device.
  void MapWindows();
  /// This rank's first two windows as one allocation.
  const Allocation& MapOwnBuffer();
  /// The context that kernels of this part read, in device memory. Throws PeerFault if it cannot hold the group.
  void* Context(const Part& part, const std::string& name);

  /// Exchanges on one lane happen in the order of their tickets, which are the numbers of their messages.
  uint64_t TakeTicket(Lane lane) { return tickets_[Index(lane)]++; }
  bool IsTurnOf(Lane lane, uint64_t ticket) const { return finished_[Index(lane)] == ticket; }
  void Finish(Lane lane) { ++finished_[Index(lane)]; }

 private:
  const Allocation& Map(uint32_t rank, uint64_t offset, uint64_t bytes, const char* name);

  Device& device_;
  const uint32_t rank_;
  std::vector<Member> members_;
  std::unique_ptr<RemoteRanks> remote_ranks_;
  std::array<std::atomic<uint64_t>, kLaneCount> tickets_ = {}, finished_ = {};

  std::recursive_mutex mutex_;
  std::map<const Part*, const Allocation*> contexts_;
  const Allocation* own_buffer_ = nullptr;
  bool is_closed_ = false;
};

}  // namespace belay::detail::ranks
