// Collectives, sends and receives as tasks of a stream.
#include <fmt/format.h>

#include <numeric>

#include "hccl/hccl.h"
#include "runtime/device/ranks/context_layouts.h"
#include "runtime/device/ranks/exchange.h"
#include "runtime/device/ranks/peer_wait.h"
#include "runtime/host/acl/waiting.h"
#include "runtime/host/hccl/communicator.h"
#include "runtime/tools/check/host_findings.h"

using namespace belay::detail;
using hccl::Call;
using hccl::Communicator;
using hccl::Pointee;
using hccl::Require;
using ranks::Blocks;
using ranks::Collective;

namespace {

/// What one task exchanges. Its parts do not wait for each other, except those on one lane.
struct Job {
  struct Part {
    ranks::Lane lane;
    ranks::Transfer transfer;
  };

  std::shared_ptr<Communicator> communicator;
  std::shared_ptr<Stream> stream;
  std::vector<Part> parts;
};

/// The sends and receives that this thread has made since HcclGroupStart.
thread_local std::vector<Job> batched_work;
thread_local int batch_depth = 0;

/// Calls `visit(bytes)` once for each piece that the routes name, though several in a row may name the same.
template <typename Bytes, typename Visit>
void ForEachPiece(const ranks::Transfer& transfer, Bytes ranks::Route::* piece, Visit visit) {
  Bytes last;
  for (const ranks::Route& route : transfer.routes) {
    const Bytes bytes = route.*piece;
    if (!bytes.empty() && (bytes.data() != last.data() || bytes.size() != last.size())) visit(last = bytes);
  }
}

void RequireOnDevice(const char* name, std::span<const std::byte> bytes, ranks::ElementCode type, Device& device) {
  const Allocation* allocation = device.memory().Near(bytes.data());
  Require(allocation != nullptr && !allocation->is_host, HCCL_E_PTR, "{} is not device memory", name);
  Require(device.memory().index().Covers(bytes.data(), bytes.size()) && bytes.data() >= allocation->start &&
              bytes.data() + bytes.size() <= allocation->end(),
          HCCL_E_PARA, "{} needs {} bytes from offset {} of an allocation of {} bytes", name, bytes.size(),
          bytes.data() - allocation->start, allocation->bytes);
  Require(allocation->is_reserved || allocation->device == device.id(), HCCL_E_PARA,
          "{} is memory of device {}, and the communicator is on device {}", name, allocation->device, device.id());
  Require(reinterpret_cast<uintptr_t>(bytes.data()) % BytesOf(type) == 0, HCCL_E_PARA,
          "{} is not aligned to its elements of {}", name, NameOf(type));
}

void Run(const Job& work, std::vector<ranks::Exchange>& exchanges, const CallStack& calls, ranks::PeerWait& wait) {
  ranks::Group& group = *work.communicator->group;
  const auto describe = [&] {
    std::vector<std::string> waits;
    for (const ranks::Exchange& exchange : exchanges) {
      if (!exchange.is_done()) waits.push_back(exchange.DescribeWait());
    }
    return fmt::format("{}", fmt::join(waits, "; and "));
  };
  // The checker takes what leaves the device for a result, which must be defined.
  for (const Job::Part& part : work.parts) {
    ForEachPiece(part.transfer, &ranks::Route::send, [&](std::span<const std::byte> bytes) {
      group.device().AnnounceHostCopy(nullptr, bytes.data(), bytes.size());
    });
  }
  try {
    wait.time_limit = work.communicator->time_limit;
    wait.Await(
        [&] {
          bool is_over = true;
          for (ranks::Exchange& exchange : exchanges) is_over = exchange.Advance() && is_over;
          return is_over;
        },
        [&] { return Note{Locate(calls), "waits in this " + describe()}; });
  } catch (ranks::PeerFault& fault) {
    if (fault.kind == FindingKind::kDeadlock)
      fault.message += fmt::format("; rank {} waits in {}", group.rank(), describe());
    group.Break();
    throw;
  }
  for (const Job::Part& part : work.parts) {
    ForEachPiece(part.transfer, &ranks::Route::receive, [&](std::span<std::byte> bytes) {
      group.device().AnnounceHostCopy(bytes.data(), nullptr, bytes.size());
    });
  }
}

void Submit(Job given, const char* name) {
  const auto work = std::make_shared<const Job>(std::move(given));
  PeerTask task = {.name = name};
  for (const Job::Part& part : work->parts) {
    ForEachPiece(part.transfer, &ranks::Route::send, [&](auto bytes) { task.reads.push_back(bytes); });
    ForEachPiece(part.transfer, &ranks::Route::receive, [&](auto bytes) { task.writes.push_back(bytes); });
  }
  // The exchanges take their places in the group's order when the task is submitted, which for a graph is at each
  // replay.
  Enqueue(work->stream, {.work = std::move(task), .calls = check::CaptureHostCalls()}, [work](StreamTask& submitted) {
    auto exchanges = std::make_shared<std::vector<ranks::Exchange>>();
    for (const Job::Part& part : work->parts)
      exchanges->emplace_back(work->communicator->group, part.lane, part.transfer);
    std::get<PeerTask>(submitted.work).run = [work, exchanges, calls = submitted.calls](ranks::PeerWait& wait) {
      Run(*work, *exchanges, calls, wait);
    };
  });
}

/// The checks and the steps that every call shares.
class Request {
 public:
  Request(HcclComm comm, aclrtStream stream) : work_{hccl::RequireCommunicator(comm)} {
    Require(stream != nullptr, HCCL_E_PTR, "stream is null");
    work_.stream = acl::RequireStream(group().device(), stream);
    Require(&work_.stream->device == &group().device(), HCCL_E_PARA,
            "the stream is on device {}, and the communicator on device {}", work_.stream->device.id(),
            group().device().id());
  }

  uint32_t rank() const { return group().rank(); }
  uint32_t size() const { return group().size(); }

  uint32_t RequireRank(uint32_t rank, const char* name) const {
    Require(rank < size(), HCCL_E_PARA, "{} is {}, and the group has {} ranks", name, rank, size());
    return rank;
  }

  static ranks::ElementCode TypeOf(HcclDataType code) {
    const std::optional<ranks::ElementCode> type = ranks::ElementCodeOf(code);
    Require(type.has_value(), HCCL_E_NOT_SUPPORT, "{} is no data type that HCCL moves", static_cast<int>(code));
    return *type;
  }

  static ranks::ElementCode TypeOf(HcclDataType sent, HcclDataType received) {
    Require(sent == received, HCCL_E_PARA, "sendType and recvType differ");
    return TypeOf(sent);
  }

  ranks::Reduction ReductionOf(HcclReduceOp op, HcclDataType code) const {
    const Part& part = group().device().part();
    const bool needs_950 = code == HCCL_DATA_TYPE_UINT64 || code == HCCL_DATA_TYPE_FP64;
    Require(CanReduce(TypeOf(code)) && (!needs_950 || ranks::FabricOf(part) == ranks::Fabric::kAscend950),
            HCCL_E_NOT_SUPPORT, "{} cannot reduce {}", part.name, NameOf(TypeOf(code)));
    Require(Index(op) <= HCCL_REDUCE_MIN, HCCL_E_PARA, "{} is no reduction", Index(op));
    Require(op != HCCL_REDUCE_PROD || (code != HCCL_DATA_TYPE_INT16 && code != HCCL_DATA_TYPE_BFP16),
            HCCL_E_NOT_SUPPORT, "HCCL has no product of {}", NameOf(TypeOf(code)));
    return static_cast<ranks::Reduction>(op);
  }

  Blocks Whole(const void* start, uint64_t count) const { return Blocks::Whole(start, count, size()); }
  Blocks Spread(const void* start, uint64_t count) const { return Blocks::Even(start, count, count, size()); }
  Blocks None() const { return Blocks::None(size()); }
  Blocks Listed(const void* start, const void* counts, const void* offsets) const {
    Require(counts != nullptr && offsets != nullptr, HCCL_E_PTR, "an array of counts or of offsets is null");
    return Blocks::Listed(start, counts, offsets, size());
  }

  void Collect(const ranks::Operation& operation, const Blocks& send, const Blocks& receive, const char* name) {
    Add(ranks::Lane::kHostCollectives, MakeTransfer(operation, send, receive));
    Submit(std::move(work_), name);
  }

  void AddPair(const HcclSendRecvItem& item) {
    Require(Index(item.sendRecvType) <= HCCL_RECV, HCCL_E_PARA, "an item neither sends nor receives");
    const uint32_t peer = RequireRank(item.remoteRank, "the other rank");
    const bool sends = item.sendRecvType == HCCL_SEND;
    const Blocks buffer = Whole(item.buf, item.count);
    ranks::Transfer transfer =
        MakeTransfer({.collective = Collective::kSendAndReceive, .type = TypeOf(item.dataType), .count = item.count},
                     sends ? buffer : None(), sends ? None() : buffer);
    transfer.routes = {transfer.routes[peer]};
    if (item.count != 0) Add(sends ? ranks::SendingLane(peer) : ranks::ReceivingLane(peer), std::move(transfer));
  }

  void SubmitPairs(const char* name) {
    if (work_.parts.empty()) return;
    if (batch_depth == 0) return Submit(std::move(work_), name);
    for (Job& batched : batched_work) {
      if (batched.communicator != work_.communicator || batched.stream != work_.stream) continue;
      batched.parts.insert(batched.parts.end(), work_.parts.begin(), work_.parts.end());
      return;
    }
    batched_work.push_back(std::move(work_));
  }

 private:
  ranks::Group& group() const { return *work_.communicator->group; }

  void Add(ranks::Lane lane, ranks::Transfer transfer) {
    const ranks::ElementCode type = transfer.operation.type;
    ForEachPiece(transfer, &ranks::Route::send,
                 [&](auto bytes) { RequireOnDevice("sendBuf", bytes, type, group().device()); });
    ForEachPiece(transfer, &ranks::Route::receive,
                 [&](auto bytes) { RequireOnDevice("recvBuf", bytes, type, group().device()); });
    work_.parts.push_back({lane, std::move(transfer)});
  }

  Job work_;
};

HcclResult SendOrReceive(const HcclSendRecvItem& item, HcclComm comm, aclrtStream stream, const char* name) {
  return Call(
      [&](Device&) {
        Request request(comm, stream);
        Require(item.remoteRank != request.rank(), HCCL_E_NOT_SUPPORT,
                "a rank is its own partner only in HcclBatchSendRecv");
        request.AddPair(item);
        request.SubmitPairs(name);
      },
      name);
}

}  // namespace

bool belay::detail::hccl::IsBatching() { return batch_depth != 0; }

HcclResult HcclBarrier(HcclComm comm, aclrtStream stream) {
  return Call([&](Device&) {
    Request request(comm, stream);
    request.Collect({Collective::kBarrier}, request.None(), request.None(), "HcclBarrier");
  });
}

HcclResult HcclAllReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType, HcclReduceOp op,
                         HcclComm comm, aclrtStream stream) {
  return Call([&](Device&) {
    Request request(comm, stream);
    if (count == 0) return;
    request.Collect({Collective::kAllReduce, Request::TypeOf(dataType), request.ReductionOf(op, dataType), 0, count},
                    request.Whole(sendBuf, count), request.Whole(recvBuf, count), "HcclAllReduce");
  });
}

HcclResult HcclReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType, HcclReduceOp op,
                      uint32_t root, HcclComm comm, aclrtStream stream) {
  return Call([&](Device&) {
    Request request(comm, stream);
    request.RequireRank(root, "root");
    if (count == 0) return;
    request.Collect({Collective::kReduce, Request::TypeOf(dataType), request.ReductionOf(op, dataType), root, count},
                    request.Whole(sendBuf, count).OnlyOf(root),
                    request.rank() == root ? request.Whole(recvBuf, count) : request.None(), "HcclReduce");
  });
}

HcclResult HcclReduceScatter(void* sendBuf, void* recvBuf, uint64_t recvCount, HcclDataType dataType, HcclReduceOp op,
                             HcclComm comm, aclrtStream stream) {
  return Call([&](Device&) {
    Request request(comm, stream);
    if (recvCount == 0) return;
    request.Collect(
        {Collective::kReduceScatter, Request::TypeOf(dataType), request.ReductionOf(op, dataType), 0, recvCount},
        request.Spread(sendBuf, recvCount), request.Whole(recvBuf, recvCount), "HcclReduceScatter");
  });
}

HcclResult HcclReduceScatterV(void* sendBuf, const void* sendCounts, const void* sendDispls, void* recvBuf,
                              uint64_t recvCount, HcclDataType dataType, HcclReduceOp op, HcclComm comm,
                              aclrtStream stream) {
  return Call([&](Device&) {
    Request request(comm, stream);
    request.Collect({Collective::kReduceScatterV, Request::TypeOf(dataType), request.ReductionOf(op, dataType)},
                    request.Listed(sendBuf, sendCounts, sendDispls), request.Whole(recvBuf, recvCount),
                    "HcclReduceScatterV");
  });
}

HcclResult HcclBroadcast(void* buf, uint64_t count, HcclDataType dataType, uint32_t root, HcclComm comm,
                         aclrtStream stream) {
  return Call([&](Device&) {
    Request request(comm, stream);
    const bool is_root = request.RequireRank(root, "root") == request.rank();
    if (count == 0) return;
    Blocks others = request.Whole(buf, count);
    others.counts[root] = 0;
    request.Collect({Collective::kBroadcast, Request::TypeOf(dataType), ranks::Reduction::kNone, root, count},
                    is_root ? others : request.None(),
                    is_root ? request.None() : request.Whole(buf, count).OnlyOf(root), "HcclBroadcast");
  });
}

HcclResult HcclScatter(void* sendBuf, void* recvBuf, uint64_t recvCount, HcclDataType dataType, uint32_t root,
                       HcclComm comm, aclrtStream stream) {
  return Call([&](Device&) {
    Request request(comm, stream);
    const bool is_root = request.RequireRank(root, "root") == request.rank();
    if (recvCount == 0) return;
    request.Collect({Collective::kScatter, Request::TypeOf(dataType), ranks::Reduction::kNone, root, recvCount},
                    is_root ? request.Spread(sendBuf, recvCount) : request.None(),
                    request.Whole(recvBuf, recvCount).OnlyOf(root), "HcclScatter");
  });
}

HcclResult HcclAllGather(void* sendBuf, void* recvBuf, uint64_t sendCount, HcclDataType dataType, HcclComm comm,
                         aclrtStream stream) {
  return Call([&](Device&) {
    Request request(comm, stream);
    if (sendCount == 0) return;
    request.Collect({.collective = Collective::kAllGather, .type = Request::TypeOf(dataType), .count = sendCount},
                    request.Whole(sendBuf, sendCount), request.Spread(recvBuf, sendCount), "HcclAllGather");
  });
}

HcclResult HcclAllGatherV(void* sendBuf, uint64_t sendCount, void* recvBuf, const void* recvCounts,
                          const void* recvDispls, HcclDataType dataType, HcclComm comm, aclrtStream stream) {
  return Call([&](Device&) {
    Request request(comm, stream);
    request.Collect({Collective::kAllGatherV, Request::TypeOf(dataType)}, request.Whole(sendBuf, sendCount),
                    request.Listed(recvBuf, recvCounts, recvDispls), "HcclAllGatherV");
  });
}

HcclResult HcclAlltoAll(const void* sendBuf, uint64_t sendCount, HcclDataType sendType, const void* recvBuf,
                        uint64_t recvCount, HcclDataType recvType, HcclComm comm, aclrtStream stream) {
  return Call([&](Device&) {
    Request request(comm, stream);
    Require(sendCount == recvCount, HCCL_E_PARA, "sendCount is {}, and recvCount is {}", sendCount, recvCount);
    if (sendCount == 0) return;
    request.Collect(
        {.collective = Collective::kAllToAll, .type = Request::TypeOf(sendType, recvType), .count = sendCount},
        request.Spread(sendBuf, sendCount), request.Spread(recvBuf, recvCount), "HcclAlltoAll");
  });
}

HcclResult HcclAlltoAllV(const void* sendBuf, const void* sendCounts, const void* sdispls, HcclDataType sendType,
                         const void* recvBuf, const void* recvCounts, const void* rdispls, HcclDataType recvType,
                         HcclComm comm, aclrtStream stream) {
  return Call([&](Device&) {
    Request request(comm, stream);
    request.Collect({Collective::kAllToAllV, Request::TypeOf(sendType, recvType)},
                    request.Listed(sendBuf, sendCounts, sdispls), request.Listed(recvBuf, recvCounts, rdispls),
                    "HcclAlltoAllV");
  });
}

HcclResult HcclAlltoAllVC(const void* sendBuf, const void* sendCountMatrix, HcclDataType sendType, const void* recvBuf,
                          HcclDataType recvType, HcclComm comm, aclrtStream stream) {
  return Call([&](Device&) {
    Request request(comm, stream);
    const uint64_t* const matrix = &Pointee(static_cast<const uint64_t*>(sendCountMatrix), "sendCountMatrix");
    const auto packed = [&](const void* start, size_t first, size_t step) {
      Blocks blocks = request.Whole(start, 0);
      for (size_t rank = 0; rank < request.size(); ++rank) blocks.counts[rank] = matrix[first + rank * step];
      std::exclusive_scan(blocks.counts.begin(), blocks.counts.end(), blocks.offsets.begin(), uint64_t{0});
      return blocks;
    };
    request.Collect({Collective::kAllToAllV, Request::TypeOf(sendType, recvType)},
                    packed(sendBuf, size_t{request.rank()} * request.size(), 1),
                    packed(recvBuf, request.rank(), request.size()), "HcclAlltoAllVC");
  });
}

HcclResult HcclSend(void* sendBuf, uint64_t count, HcclDataType dataType, uint32_t destRank, HcclComm comm,
                    aclrtStream stream) {
  return SendOrReceive({HCCL_SEND, sendBuf, count, dataType, destRank}, comm, stream, "HcclSend");
}

HcclResult HcclRecv(void* recvBuf, uint64_t count, HcclDataType dataType, uint32_t srcRank, HcclComm comm,
                    aclrtStream stream) {
  return SendOrReceive({HCCL_RECV, recvBuf, count, dataType, srcRank}, comm, stream, "HcclRecv");
}

HcclResult HcclBatchSendRecv(HcclSendRecvItem* sendRecvInfo, uint32_t itemNum, HcclComm comm, aclrtStream stream) {
  return Call([&](Device&) {
    Request request(comm, stream);
    for (const HcclSendRecvItem& item : std::span(&Pointee(sendRecvInfo, "sendRecvInfo"), itemNum))
      request.AddPair(item);
    request.SubmitPairs("HcclBatchSendRecv");
  });
}

HcclResult HcclGroupStart() {
  return Call([](Device&) { ++batch_depth; });
}

HcclResult HcclGroupEnd() {
  return Call([](Device&) {
    Require(batch_depth != 0, HCCL_E_NOT_SUPPORT, "this thread has not called HcclGroupStart");
    if (--batch_depth != 0) return;
    for (Job& work : std::exchange(batched_work, {})) Submit(std::move(work), "HcclGroupEnd");
  });
}
