#include "runtime/host/hccl/kernel_turns.h"

#include <cstring>

#include "belay/core/issue.h"
#include "belay/core/report.h"
#include "hccl/hccl_types.h"
#include "runtime/core/core.h"
#include "runtime/device/ranks/remote_ranks.h"
#include "runtime/isa/server_step.h"

namespace belay::detail::hccl {
namespace {

using ranks::Blocks;
using ranks::Collective;
using ranks::Fabric;

constexpr uint64_t kMostCcuBytes = uint64_t{256} << 20;
constexpr uint32_t kMostItemsOnA3 = 2047;

bool Reduces(const CollectiveRequest& request) {
  return request.command == HCCL_CMD_ALLREDUCE || request.command == HCCL_CMD_REDUCE_SCATTER;
}

ranks::ElementCode RequireType(uint32_t code) {
  const std::optional<ranks::ElementCode> type = ranks::ElementCodeOf(code);
  if (!type) Fail(FindingKind::kBadParameter, "%u is no data type of HCCL", code);
  return *type;
}

ranks::Transfer TransferOf(const CollectiveRequest& request, uint32_t size, uint64_t repeat) {
  const ranks::ElementCode type = RequireType(request.type);
  const uint64_t count = request.count, stride = request.stride != 0 ? request.stride : count;
  const uint64_t shift = repeat * count * BytesOf(type);
  const uint8_t *send = request.send + shift, *receive = request.receive + shift;
  const auto operation = [&](Collective collective) {
    return ranks::Operation{
        .collective = collective,
        .type = type,
        .reduction = Reduces(request) ? static_cast<ranks::Reduction>(request.reduction) : ranks::Reduction::kNone,
        .count = count};
  };
  const auto whole = [&](const uint8_t* start) { return Blocks::Whole(start, count, size); };
  const auto spread = [&](const uint8_t* start) { return Blocks::Even(start, count, stride, size); };
  const auto listed = [&](const uint8_t* start, const void* counts, const void* offsets) {
    Blocks blocks = Blocks::Listed(start, counts, offsets, size);
    for (uint32_t rank = 0; rank < size; ++rank) blocks.offsets[rank] += repeat * blocks.counts[rank];
    return blocks;
  };
  if (request.command == HCCL_CMD_ALLREDUCE)
    return MakeTransfer(operation(Collective::kAllReduce), whole(send), whole(receive));
  if (request.command == HCCL_CMD_ALLGATHER)
    return MakeTransfer(operation(Collective::kAllGather), whole(send), spread(receive));
  if (request.command == HCCL_CMD_REDUCE_SCATTER)
    return MakeTransfer(operation(Collective::kReduceScatter), spread(send), whole(receive));
  if (request.command == HCCL_CMD_ALLTOALL)
    return MakeTransfer(operation(Collective::kAllToAll), spread(send), spread(receive));
  return MakeTransfer(operation(Collective::kAllToAllV), listed(send, request.send_counts, request.send_offsets),
                      listed(receive, request.receive_counts, request.receive_offsets));
}

/// In step s of the pairwise algorithm a rank sends to the one s places after it, and hears from the one s before.
ranks::Transfer KeepSteps(ranks::Transfer transfer, uint32_t own, uint32_t first, uint32_t count) {
  const uint32_t size = transfer.routes.size();
  const auto is_kept = [&](uint32_t from, uint32_t to) { return (to + size - from) % size - first < count; };
  for (ranks::Route& route : transfer.routes) {
    if (!is_kept(own, route.rank)) route.send = {};
    if (!is_kept(route.rank, own)) route.receive = {};
  }
  return transfer;
}

struct Copy {
  const std::byte* source;
  std::byte* target;
  uint64_t bytes;
};

size_t ItemBytes() { return CurrentFabric() == Fabric::kAtlasA2 ? 32 : 64; }

Copy ReadItem(const std::byte* item, const ranks::Group& group) {
  const auto load = [&]<typename T>(size_t offset, T& value) { std::memcpy(&value, item + offset, sizeof(T)); };
  Copy copy = {};
  if (CurrentFabric() != Fabric::kAtlasA2) {
    uint32_t bytes = 0;
    load(28, bytes);
    load(32, copy.source);
    load(40, copy.target);
    copy.bytes = bytes;
    return copy;
  }
  uint32_t type = 0, rank = 0;
  load(0, copy.source);
  load(8, copy.target);
  load(16, copy.bytes);
  load(24, type);
  load(28, rank);
  CheckRange("an item's remoteRankId", rank, 0, group.size() - 1);
  copy.bytes = std::min<uint64_t>(copy.bytes, UINT64_MAX >> 8) * BytesOf(RequireType(type));
  const auto holds_target = [&](const Allocation* view) {
    return copy.target >= view->start && copy.target < view->end();
  };
  if (copy.bytes != 0 && std::ranges::none_of(group.member(rank).views, holds_target))
    Fail(FindingKind::kBadParameter, "an item's remoteBuf is in no window of its remoteRankId, %u", rank);
  return copy;
}

/// Returns false unless the target is a window on another machine.
bool WriteToOtherMachine(const ranks::Group& group, const Copy& copy) {
  for (uint32_t rank = 0; group.remote_ranks() != nullptr && rank < group.size(); ++rank) {
    for (const ranks::Window window : ranks::kWindows) {
      const Allocation& view = *group.member(rank).views[Index(window)];
      if (group.member(rank).presence != nullptr || copy.target < view.start || copy.target >= view.end()) continue;
      if (copy.bytes > static_cast<uint64_t>(view.end() - copy.target))
        Fail(FindingKind::kOutOfBounds, "an item writes past the end of a window of rank %u", rank);
      Issue(ServerStep{.kind = ServerStep::Kind::kWrite, .source = {copy.source, copy.bytes}});
      const std::vector<std::byte> bytes(copy.source, copy.source + copy.bytes);
      group.remote_ranks()->WriteWindow(rank, group.OffsetOf(window) + (copy.target - view.start), bytes);
      return true;
    }
  }
  return false;
}

}  // namespace

Fabric CurrentFabric() { return ranks::FabricOf(Core::Current().run().plan().part); }

void RequireFabric(bool has_call) {
  if (!has_call)
    Fail(FindingKind::kBadParameter, "%s does not have this call; see BELAY_SOC",
         Core::Current().run().plan().part.name);
}

void CheckRequest(const CollectiveRequest& request, bool uses_ccu) {
  if (request.send == nullptr) Fail(FindingKind::kBadParameter, "its first argument is null");
  if (request.command == HCCL_CMD_BATCH_WRITE) {
    RequireFabric(CurrentFabric() != Fabric::kAscend950);
    if (CurrentFabric() == Fabric::kAtlasA3)
      CheckRange("itemNum", static_cast<int64_t>(request.count), 0, kMostItemsOnA3);
    return;
  }
  if (request.receive == nullptr) Fail(FindingKind::kBadParameter, "recvBuf is null");
  const ranks::ElementCode type = RequireType(request.type);
  if (request.command == HCCL_CMD_ALLTOALLV) {
    RequireFabric(CurrentFabric() != Fabric::kAtlasA2);
    if (request.receive_type != request.type) Fail(FindingKind::kBadParameter, "sendType and recvType differ");
    if (request.send_counts == nullptr || request.send_offsets == nullptr || request.receive_counts == nullptr ||
        request.receive_offsets == nullptr)
      Fail(FindingKind::kBadParameter, "one of its arrays is null");
  }
  if (uses_ccu && request.count > kMostCcuBytes / BytesOf(type))
    Fail(FindingKind::kBadParameter, "the CCU moves at most 256 MiB in one turn");
  if (!Reduces(request)) return;
  if (!IsAmong(static_cast<HcclDataType>(request.type), HCCL_DATA_TYPE_INT8, HCCL_DATA_TYPE_INT16, HCCL_DATA_TYPE_INT32,
               HCCL_DATA_TYPE_FP16, HCCL_DATA_TYPE_FP32, HCCL_DATA_TYPE_BFP16))
    Fail(FindingKind::kBadParameter, "a kernel's collective cannot reduce %s", NameOf(type));
  if (request.reduction != HCCL_REDUCE_SUM && request.reduction != HCCL_REDUCE_MAX &&
      request.reduction != HCCL_REDUCE_MIN)
    Fail(FindingKind::kBadParameter, "op is %u, and must be the sum, the maximum or the minimum", request.reduction);
}

uint32_t TurnsOfRepeat(uint32_t ranks, uint32_t step_size) { return step_size != 0 ? CeilDivide(ranks, step_size) : 1; }

std::vector<ranks::Transfer> TurnsOf(const CollectiveRequest& request, const ranks::Group& group, bool skips_own_block,
                                     uint32_t step_size) {
  if (request.command == HCCL_CMD_BATCH_WRITE) return {ranks::Transfer{}};
  std::vector<ranks::Transfer> turns;
  for (uint32_t repeat = 0; repeat < request.repeats; ++repeat) {
    ranks::Transfer whole = TransferOf(request, group.size(), repeat);
    if (skips_own_block) whole.routes[group.rank()] = {group.rank()};
    for (uint32_t turn = 0; turn < TurnsOfRepeat(group.size(), step_size); ++turn)
      turns.push_back(step_size != 0 ? KeepSteps(whole, group.rank(), turn * step_size, step_size) : whole);
  }
  return turns;
}

void AnnounceTurn(const void* server, uint32_t turn, const ranks::Transfer& transfer) {
  const ServerStep blank = {.kind = ServerStep::Kind::kCommit,
                            .server = server,
                            .turn = turn,
                            .reduces = transfer.operation.reduction != ranks::Reduction::kNone};
  const auto announce = [&]<typename Bytes>(Bytes ranks::Route::* piece, Bytes ServerStep::* operand) {
    ServerStep step = blank;
    for (const ranks::Route& route : transfer.routes) {
      const Bytes bytes = route.*piece;
      if (bytes.empty() || (bytes.data() == (step.*operand).data() && bytes.size() == (step.*operand).size())) continue;
      step.*operand = bytes;
      Issue(step);
    }
  };
  announce(&ranks::Route::send, &ServerStep::source);
  announce(&ranks::Route::receive, &ServerStep::target);
}

void WriteBatch(const void* server, uint32_t turn, const ranks::Group& group, const std::byte* items, uint32_t count) {
  Issue(ServerStep{.kind = ServerStep::Kind::kCommit, .source = {items, count * ItemBytes()}});
  for (uint32_t i = 0; i < count; ++i) {
    const Copy copy = ReadItem(items + i * ItemBytes(), group);
    if (copy.bytes == 0 || WriteToOtherMachine(group, copy)) continue;
    Issue(ServerStep{.kind = ServerStep::Kind::kWrite,
                     .server = server,
                     .turn = turn,
                     .source = {copy.source, copy.bytes},
                     .target = {copy.target, copy.bytes}});
  }
}

}  // namespace belay::detail::hccl
