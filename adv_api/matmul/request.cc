#include "adv_api/matmul/request.h"

#include "belay/basic_api/pipe/tpipe.h"

namespace belay::detail::gemm {

static_assert(std::is_trivially_copyable_v<Request>);

void Post(Request request) {
  request.l1_end = CurrentPipe().regions[Index(Memory::kL1)].end;
  Issue(SendMessage{kCubePeer, kRequestChannel, Pipe::kMte3, &request, sizeof(request)});
}

void WaitForReply(uint32_t peer, uint32_t object) {
  uint32_t sender = 0;
  Issue(ReceiveMessage{1U << peer, ReplyChannelOf(object), &sender});
}

}  // namespace belay::detail::gemm
