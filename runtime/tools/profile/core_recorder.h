// Turns the footprints of one core into ops.
#pragma once

#include <deque>
#include <limits>
#include <optional>

#include "runtime/core/core.h"
#include "runtime/core/cross_core_flags.h"
#include "runtime/isa/register_access.h"
#include "runtime/tools/profile/chip_costs.h"
#include "runtime/tools/profile/dependences.h"
#include "runtime/tools/profile/memory_use.h"
#include "runtime/tools/profile/recording.h"
#include "runtime/tools/profile/warp_traffic.h"

namespace belay::detail::profile {

/// Each meaning that a signal can have has a key below this.
inline constexpr uint32_t kChannelKeyCount = 2048;
static_assert(kChannelKeyCount <= std::numeric_limits<Channel>::max());

/// What the recorders of a launch share: the signals that are on their way between cores.
struct LaunchNotes {
  /// Each of `senders` sends signal `ordinal` of `channel`.
  struct Round {
    CoreRange senders;
    Channel channel;
    uint32_t ordinal;
  };

  /// A write so small that another core may be polling for it.
  struct FlagWrite {
    uintptr_t block = 0;
    Await signal = {};
  };

  Recording recording;
  std::array<Channel, kChannelKeyCount> channels = {};                      ///< By key, counted from 1.
  std::map<std::pair<uint32_t, uint32_t>, std::deque<Round>> raised_flags;  ///< By receiver and flag.
  std::map<std::pair<uint32_t, Channel>, uint32_t> announced_rounds;        ///< By the first sender.
  std::map<std::array<uint32_t, 3>, uint32_t> messages_taken;               ///< By sender, receiver and channel.
  std::vector<FlagWrite> flag_writes;                                       ///< By a hash of the address.
};

class CoreRecorder {
 public:
  CoreRecorder(LaunchNotes& launch, const Core& core);

  void Add(const Footprint& footprint, SiteId site);
  /// Events are recorded without their sites.
  void Add(const SetEvent& set);
  void Add(const WaitEvent& wait);
  void AddBuffer(Memory memory, uint32_t offset, uint32_t bytes, SiteId site);
  /// `site` is called only for the first access that the instruction makes in a SIMT function.
  template <typename FindSite>
  void AddThreadAccess(const ThreadAccess& access, const void* instruction, bool may_merge, FindSite site) {
    if (warps_ == nullptr) warps_ = std::make_unique<WarpTraffic>();
    if (!warps_->Add(access, instruction)) warps_->AddFirst(access, instruction, may_merge, site());
    if (access.at.memory != Memory::kGlobal) NoteUseByThread(access, warps_->last_site());
  }
  void Finish();

 private:
  /// The first of the reads of an address that may be polls.
  struct Poll {
    uintptr_t block;
    SiteId site;
    TapeWriter::Position position;
    std::vector<uint32_t> sent;
  };

  /// The last access with a unit flag to some of L0C.
  struct FlaggedRange {
    const std::byte *begin, *end;
    Pipe pipe;
    Await signal;
  };

  void On(std::monostate, const Footprint& footprint);
  /// A step of a vector or SIMT function, of which only the end carries work.
  void On(const void* /*step*/, const Footprint& /*footprint*/) {}
  void On(const VectorFunctionEnd* end, const Footprint& footprint);
  void On(const ThreadEvent* event, const Footprint& footprint);
  void On(const ServerStep* step, const Footprint& footprint);
  void On(const ScalarAccess& access, const Footprint& footprint);
  void On(const CacheFlush& flush, const Footprint& footprint);
  void On(const SetEvent& set, const Footprint& /*footprint*/) { Add(set); }
  void On(const WaitEvent& wait, const Footprint& /*footprint*/) { Add(wait); }
  void On(const MutexStep& step, const Footprint& footprint);
  void On(const Barrier& barrier, const Footprint& footprint);
  void On(const CrossCoreSet& set, const Footprint& footprint);
  void On(const CrossCoreWait& wait, const Footprint& footprint);
  void On(const SendMessage& message, const Footprint& footprint);
  void On(const ReceiveMessage& message, const Footprint& footprint);

  void Append(Pipe pipe, const decltype(Op::action)& action, Issuer issuer = Issuer::kKernel);
  void UseSite(SiteId site);
  void NoteKind(KernelKind kind) { launch_.recording.kind = std::max(launch_.recording.kind, kind); }
  void NoteUseByThread(const ThreadAccess& access, SiteId site);
  void FlushScalars();
  Channel ChannelOf(uint32_t key);
  /// Sends a signal, and returns the wait for it.
  Await Send(Pipe pipe, uint32_t key, Issuer issuer);
  void NoteAccesses(const Footprint& footprint);
  void AppendTransfers(const Access& access, Pipe pipe, bool& continues);
  void AwaitFlagWrite(const Access& read, Pipe pipe);
  void PublishFlagWrite(const Access& write, Pipe pipe);
  void NoteSignalToOtherCores();

  LaunchNotes& launch_;
  const Core& core_;
  const CorePlace place_;
  const uint32_t number_;
  const DocumentedRates rates_;
  TapeWriter tape_;
  SiteId site_ = 0;
  std::optional<SiteId> last_barrier_;
  bool barrier_is_fresh_ = false;            ///< No other core has been signalled since.
  std::optional<Access> last_scalar_store_;  ///< To global memory, and not yet written back.
  Dependences dependences_;
  MemoryUse memory_use_;
  std::vector<uint32_t> sent_;  ///< By channel.
  /// Scalar accesses since the last op, which need no order among themselves.
  std::vector<std::pair<SiteId, ScalarAccesses>> scalars_;
  std::array<uintptr_t, 512> cached_lines_ = {};
  /// For each, the pipe of its last unlock, and the wait for that.
  std::array<std::pair<Pipe, std::optional<Await>>, kMutexCount> mutexes_ = {};
  /// The server and the turn of the last Wait.
  std::pair<const void*, uint32_t> last_wait_;
  std::unique_ptr<WarpTraffic> warps_;  ///< Made when a thread first touches memory.
  std::vector<Poll> polls_;
  std::vector<FlaggedRange> flagged_;
};

}  // namespace belay::detail::profile
