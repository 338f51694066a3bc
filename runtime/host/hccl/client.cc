#include "belay/host/hccl/client.h"

#include <cstring>

#include "belay/chip/hccl_tiling_layout.h"
#include "belay/core/issue.h"
#include "belay/core/report.h"
#include "hccl/hccl_types.h"
#include "runtime/core/core.h"
#include "runtime/device/ranks/peer_launch.h"
#include "runtime/host/hccl/kernel_turns.h"
#include "runtime/isa/server_step.h"

namespace belay::detail {
namespace {

using hccl::CurrentFabric;
using hccl::RequireFabric;
using ranks::Fabric;
using ranks::Server;

constexpr int32_t kFailed = -1;
constexpr uint32_t kGroupCount = 2;

/// What a core keeps from one Hccl object to the next. Each launch starts it as zeros.
struct CoreRecord {
  struct Use {
    const void* context;
    uint32_t generation;
    bool has_finalized;
  };

  static CoreRecord& OfThisCore() {
    static const char kName = 0;
    return *static_cast<CoreRecord*>(Core::Current().BlockLocal(&kName, sizeof(CoreRecord)));
  }

  Use& UseOf(const void* context) {
    for (Use& use : uses) {
      if (use.context == context || use.context == nullptr) return use;
    }
    Fail(FindingKind::kBadParameter, "a kernel can use at most %u groups", kGroupCount);
  }

  bool has_contexts;
  uint8_t* contexts[kGroupCount];
  Use uses[kGroupCount];
};

ranks::PeerLaunch* CurrentLaunch() { return static_cast<ranks::PeerLaunch*>(Core::Current().run().plan().peers); }

Server& RequireServer(const void* context, uint32_t generation) {
  Server* const server = CurrentLaunch() != nullptr ? CurrentLaunch()->FindServer(context, generation) : nullptr;
  if (server == nullptr) {
    Fail(FindingKind::kBadParameter,
         "the context is of no group that this device is in; get it from GetHcclContext or "
         "HcclAllocComResourceByTiling");
  }
  return *server;
}

template <typename Test>
void WaitForServer(const Server& server, Test is_over) {
  struct ServerHasDone final : Condition {
    ServerHasDone(const Server& awaited, Test test) : server(awaited), is_over(test) {}
    bool Holds() const override { return is_over(); }
    std::string Describe() const override { return server.DescribeWait(); }

    const Server& server;
    Test is_over;
  };
  Core& core = Core::Current();
  core.WaitFor(ServerHasDone(server, is_over));
  core.activity.has_outside_input = true;
}

void AnnounceWait(const Server& server, uint32_t turn) {
  uint64_t received = 0;
  for (const ranks::Route& route : server.TransferOf(turn).routes)
    received += route.rank != server.group().rank() ? route.receive.size() : 0;
  Issue(ServerStep{.kind = ServerStep::Kind::kWait, .server = &server, .turn = turn, .received_bytes = received});
}

template <typename T>
T Load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

}  // namespace

uint8_t*& HcclContextOfCore(uint32_t index) noexcept {
  CoreRecord& record = CoreRecord::OfThisCore();
  if (!std::exchange(record.has_contexts, true)) {
    for (uint32_t i = 0; i < kGroupCount; ++i)
      record.contexts[i] = static_cast<uint8_t*>(Core::Current().run().plan().hccl_contexts[i]);
  }
  CheckRange("the index of the group", index, 0, kGroupCount - 1);
  return record.contexts[index];
}

void HcclClient::Init(uint8_t* context, const void* tiling, const Role& role) noexcept {
  if (context == nullptr) {
    Fail(
        FindingKind::kBadParameter,
        "the context is null; an operator gets one by MC2().HcclGroup, and runs with --ranks or a communicator's name");
  }
  RequireFabric(!role.uses_ccu || CurrentFabric() == Fabric::kAscend950);
  const CorePlace& place = CurrentCore().place;
  *this = {};
  context_ = context;
  tiling_ = static_cast<const uint8_t*>(tiling);
  uses_ccu_ = role.uses_ccu;
  signals_ = (place.kind == CoreKind::kVector ? role.is_for_vector : role.is_for_cube) && place.index() == role.core;
  if (const auto init = tiling != nullptr ? Load<InitTilingLayout>(tiling) : InitTilingLayout{};
      init.version == InitTilingLayout::kVersion) {
    skips_communication_ = init.debug_mode == InitTilingLayout::kComputeOnly;
    if (CurrentFabric() == Fabric::kAtlasA3) queues_ = init.queue_count;
  }
  // A core that starts late still means the first server, even if that has ended.
  CoreRecord::Use& use = CoreRecord::OfThisCore().UseOf(context);
  if (use.context != nullptr && CurrentLaunch() != nullptr)
    generation_ = std::max(use.generation + (use.has_finalized ? 1 : 0), CurrentLaunch()->CountFinalized(context));
  use = {context, generation_, false};
}

void HcclClient::RequireOpen() const {
  if (context_ == nullptr) Fail(FindingKind::kBadParameter, "InitV2 has not been called on this core");
  if (is_finalized_) Fail(FindingKind::kBadParameter, "Finalize has ended this object; call InitV2 again");
}

int32_t HcclClient::SetTiling(const void* tiling) noexcept {
  RequireOpen();
  const auto layout = tiling != nullptr ? Load<CollectiveTilingLayout>(tiling) : CollectiveTilingLayout{};
  if (tiling_ == nullptr || layout.command == HCCL_CMD_INVALID || layout.command >= std::size(options_)) {
    Remark(
        Severity::kWarning, FindingKind::kBadParameter, "this returns HCCL_FAILED, because %s",
        tiling_ == nullptr ? "Init was given no tiling" : "it is not given an Mc2CcTiling that GetTiling has filled");
    return kFailed;
  }
  const bool may_skip = layout.command == HCCL_CMD_ALLGATHER || layout.command == HCCL_CMD_ALLTOALL;
  const bool has_steps = layout.command == HCCL_CMD_ALLTOALLV && CurrentFabric() == Fabric::kAtlasA3;
  options_[layout.command] = {
      .is_set = true,
      .skips_own_block = may_skip && layout.skips_own_block == 1 && CurrentFabric() == Fabric::kAtlasA2,
      .step_size = has_steps ? layout.step_size : uint8_t{0},
      .source_type = layout.source_type,
      .target_type = layout.target_type};
  return HCCL_SUCCESS;
}

int32_t HcclClient::SetTilingAt(uint64_t offset) noexcept {
  return SetTiling(tiling_ != nullptr ? tiling_ + offset : nullptr);
}

int8_t HcclClient::Prepare(const CollectiveRequest& request, bool commits) noexcept {
  RequireOpen();
  if (request.repeats == 0) return kFailed;
  hccl::CheckRequest(request, uses_ccu_);
  const Options& options = options_[request.command];
  if (tiling_ != nullptr && !options.is_set)
    Remark(Severity::kError, FindingKind::kBadParameter, "SetCcTilingV2 has not been given a tiling of this opType");
  if (uses_ccu_ && options.source_type != options.target_type)
    Fail(FindingKind::kUnsupported, "Belay does not convert between types within a collective");
  if (request.command == HCCL_CMD_BATCH_WRITE) CheckRange("queueID", request.queue, 0, std::max(queues_ - 1, 0));
  if (message_count_++ == kMostHandles)
    Fail(FindingKind::kCapacity, "a group takes at most %d Prepare calls in one launch; use repeat", kMostHandles);

  const int8_t handle = handle_count_++;
  const uint32_t turns = request.repeats * hccl::TurnsOfRepeat(rank_count(), options.step_size);
  counts_[handle] = {.turns = static_cast<uint16_t>(turns), .step_size = options.step_size};
  if (queues_ != 0 && !skips_communication_) {
    // With queues every core signals for itself, and nothing waits for a Commit.
    if (request.command != HCCL_CMD_BATCH_WRITE)
      Fail(FindingKind::kBadParameter, "a tiling with queues is only for BatchWrite");
    hccl::WriteBatch(nullptr, 0, RequireServer(context_, generation_).group(),
                     reinterpret_cast<const std::byte*>(request.send), request.count);
  }
  if (signals_ && uses_server()) {
    Server& server = RequireServer(context_, generation_);
    if (std::ssize(server.requests()) != handle) {
      Fail(FindingKind::kBadParameter,
           "two cores or two objects signal one server; keep the calls to one kind of core, or name one in "
           "HcclServerConfig");
    }
    Server::Request& prepared =
        server.Prepare(hccl::TurnsOf(request, server.group(), options.skips_own_block, options.step_size),
                       Core::Current().CaptureCalls());
    if (request.command == HCCL_CMD_BATCH_WRITE) {
      prepared.items = reinterpret_cast<const std::byte*>(request.send);
      prepared.item_count = request.count;
    }
  }
  for (uint32_t turn = 0; commits && turn < turns; ++turn) Commit(handle);
  return handle;
}

HcclClient::Counts* HcclClient::CountsOf(int8_t handle) {
  RequireOpen();
  if (handle >= 0 && handle < handle_count_) return &counts_[handle];
  if (handle != kFailed)
    Remark(Severity::kError, FindingKind::kBadParameter, "no Prepare call of this core has returned handle %d", handle);
  return nullptr;
}

void HcclClient::Commit(int8_t handle) noexcept {
  Counts* const counts = CountsOf(handle);
  if (counts == nullptr) return;
  if (counts->committed == counts->turns) {
    return Remark(Severity::kWarning, FindingKind::kBadParameter,
                  "all %u turns of handle %d are committed already, so this does nothing", counts->turns, handle);
  }
  const uint32_t index = counts->committed++;
  if (!signals_ || !uses_server()) return;
  Server& server = RequireServer(context_, generation_);
  const Server::Request& request = server.requests()[handle];
  const uint32_t turn = request.first_turn + index;
  if (request.items != nullptr) {
    WaitForServer(server, [&] { return server.finished_turns() == turn; });
    hccl::WriteBatch(&server, turn, server.group(), request.items, request.item_count);
  } else {
    hccl::AnnounceTurn(&server, turn, server.TransferOf(turn));
  }
  server.Commit(turn);
}

int32_t HcclClient::Wait(int8_t handle) noexcept {
  Counts* const counts = CountsOf(handle);
  if (counts == nullptr) return kFailed;
  if (counts->awaited == counts->committed) {
    Remark(Severity::kWarning, FindingKind::kBadParameter,
           "this returns HCCL_FAILED without waiting, because this core has committed only %u turns of handle %d",
           counts->committed, handle);
    return kFailed;
  }
  const uint32_t turns = ++counts->awaited;
  if (!uses_server()) return HCCL_SUCCESS;
  const Server& server = RequireServer(context_, generation_);
  WaitForServer(server, [&] { return server.FinishedTurnsOf(handle) >= turns; });
  AnnounceWait(server, server.requests()[handle].first_turn + turns - 1);
  return HCCL_SUCCESS;
}

int32_t HcclClient::Query(int8_t handle) noexcept {
  RequireFabric(CurrentFabric() != Fabric::kAscend950);
  const Counts* const counts = CountsOf(handle);
  if (counts == nullptr) return kFailed;
  if (!uses_server()) return counts->committed;
  const Server& server = RequireServer(context_, generation_);
  Core& core = Core::Current();
  core.poll_detector().NoteSharedRead(&server, core.activity);
  const uint32_t turns = server.FinishedTurnsOf(handle);
  if (turns != 0) AnnounceWait(server, server.requests()[handle].first_turn + turns - 1);
  return static_cast<int32_t>(turns / hccl::TurnsOfRepeat(rank_count(), counts->step_size));
}

int32_t HcclClient::Iterate(int8_t handle, uint16_t* slices, uint16_t count, bool waits) noexcept {
  RequireFabric(CurrentFabric() == Fabric::kAtlasA3);
  Counts* const counts = CountsOf(handle);
  if (counts == nullptr) return kFailed;
  if (counts->step_size == 0)
    Fail(FindingKind::kBadParameter, "the handle is not of an AlltoAllV whose tiling has a step size");
  const uint32_t size = rank_count(), repeats = counts->turns / hccl::TurnsOfRepeat(size, counts->step_size);
  if (counts->slices_given >= repeats * size) return 0;
  for (uint16_t& slice : std::span(slices, count)) {
    const uint32_t step = counts->slices_given++ % size;
    if (waits && counts->slices_given % counts->step_size == 0) Wait(handle);
    slice = (waits ? rank() + size - step : rank() + step) % size;
  }
  return count;
}

void HcclClient::Follow(int8_t group, int8_t handle) noexcept {
  RequireOpen();
  RequireFabric(CurrentFabric() == Fabric::kAtlasA3);
  CheckRange("srcHandleID", handle, 0, kMostHandles - 1);
  const uint8_t* const other = HcclContextOfCore(group);
  if (message_count_++ == kMostHandles)
    Fail(FindingKind::kCapacity, "a group takes at most %d of these and of Prepare calls in one launch", kMostHandles);
  if (!signals_ || !uses_server()) return;
  const Server& followed = RequireServer(other, CoreRecord::OfThisCore().UseOf(other).generation);
  RequireServer(context_, generation_).Follow({&followed, static_cast<uint32_t>(handle)});
}

// The writes of a queue are done as they are prepared, so all that is left of a barrier is its checks.
void HcclClient::QueueBarrier(uint16_t queue) const noexcept {
  RequireOpen();
  RequireFabric(CurrentFabric() == Fabric::kAtlasA3);
  CheckRange("queueID", queue, 0, std::max(queues_ - 1, 0));
}

void HcclClient::Finalize(bool waits) noexcept {
  if (context_ == nullptr || is_finalized_)
    return Remark(Severity::kWarning, FindingKind::kBadParameter, "this core has no Hccl object that is in use");
  RequireFabric(waits || CurrentFabric() != Fabric::kAtlasA2);
  is_finalized_ = true;
  CoreRecord::OfThisCore().UseOf(context_).has_finalized = true;
  if (!signals_ || !uses_server() || handle_count_ == 0) return;
  Server& server = RequireServer(context_, generation_);
  if (waits) {
    WaitForServer(server, [&] { return !server.has_work(); });
    AnnounceWait(server, server.finished_turns() - 1);
  }
  Issue(ServerStep{.kind = ServerStep::Kind::kFinalize, .server = &server});
  server.Finalize();
}

uint32_t HcclClient::rank() const noexcept {
  if (context_ == nullptr) RequireOpen();
  return ranks::RankInContext(reinterpret_cast<const std::byte*>(context_));
}

uint32_t HcclClient::rank_count() const noexcept {
  if (context_ == nullptr) RequireOpen();
  return ranks::RankCountInContext(reinterpret_cast<const std::byte*>(context_));
}

uint8_t* HcclClient::Window(uint32_t rank, bool is_out) const noexcept {
  if (context_ == nullptr) RequireOpen();
  return reinterpret_cast<uint8_t*>(WindowInContext(CurrentFabric(), reinterpret_cast<const std::byte*>(context_), rank,
                                                    is_out ? ranks::Window::kOut : ranks::Window::kIn));
}

}  // namespace belay::detail
