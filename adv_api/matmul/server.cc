#include "adv_api/matmul/server.h"

#include "adv_api/matmul/operand_feed.h"
#include "adv_api/matmul/request.h"

namespace belay::detail::gemm {
namespace {

using AscendC::HardEvent;

template <typename Copy>
void CopyForClient(Copy copy) {
  copy.dst = OnCubeCore(copy.dst);
  OrderPipes(HardEvent::MTE1_MTE2);
  AscendC::PipeBarrier<PIPE_MTE2>();
  Issue(copy);
  for (const HardEvent event : {HardEvent::MTE2_MTE1, HardEvent::MTE2_FIX}) OrderPipes(event);
}

void KeepClearOfTscm(uint32_t l1_end) {
  Region& l1 = CurrentPipe().regions[Index(Memory::kL1)];
  l1.end = std::min(l1.end, l1_end);
  if (l1.next > l1.end)
    Fail(FindingKind::kCapacity, "the tiling takes %u bytes of L1, and the TSCM buffers leave %u", l1.next, l1.end);
}

/// Carries out the body of one request.
struct Handler {
  void operator()(const ProductRequest& asked) const {
    CheckRange("the place of this Matmul among those registered", request.object, 0, std::ssize(objects) - 1);
    Perform(*objects[request.object], asked.product, asked.work);
  }
  void operator()(Hf32Setting setting) const { Apply(setting); }
  void operator()(const BurstCopy& copy) const { CopyForClient(copy); }
  void operator()(const NdToNzCopy& copy) const { CopyForClient(copy); }
  void operator()(NoWork /*nothing*/) const {
    // A reply must also tell that the operands of a block still in L0C have been read.
    if (request.reply_to != 0) OrderPipes(HardEvent::MTE2_FIX);
  }
  void operator()(Quit /*quit*/) const {}

  std::span<Connection* const> objects;
  const Request& request;
};

}  // namespace

void Serve(std::span<Connection* const> objects) {
  uint32_t clients = VectorPeersOf(CurrentCore().place);
  for (uint32_t listening = clients; clients != 0;) {
    Request request;
    uint32_t sender = 0;
    Issue(ReceiveMessage{listening, kRequestChannel, &sender, &request, sizeof(request)});
    if (std::holds_alternative<Quit>(request.body)) {
      clients &= ~(1U << sender);
    } else {
      KeepClearOfTscm(request.l1_end);
    }
    std::visit(Handler{objects, request}, request.body);
    for (uint32_t peer = 1; peer < kPeerCount; ++peer) {
      if ((request.reply_to >> peer & 1) != 0) Issue(SendMessage{peer, ReplyChannelOf(request.object), Pipe::kFixpipe});
    }
    listening = request.holds ? 1U << sender : clients;
  }
}

}  // namespace belay::detail::gemm
