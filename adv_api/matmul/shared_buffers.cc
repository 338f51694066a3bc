#include "adv_api/matmul/shared_buffers.h"

#include <utility>

#include "belay/basic_api/sync/event.h"

namespace belay::detail::gemm {

using AscendC::HardEvent;

void RaisedFlag::Raise(PipeState& pipe, HardEvent which) {
  event = which;
  id = TakeEventId(pipe, event);
  Issue(SetEvent{EventOf(event, id)});
}

void RaisedFlag::Lower(PipeState& pipe) {
  if (id == AscendC::INVALID_TEVENTID) return;
  Issue(WaitEvent{EventOf(event, id)});
  ReturnEventId(pipe, event, std::exchange(id, AscendC::INVALID_TEVENTID));
}

void SharedBuffers::Settle(PipeState& pipe) {
  auto& shared = ExtensionOf<SharedBuffers>(pipe);
  if (!std::exchange(shared.is_busy, false)) return;
  for (RaisedFlag& flag : shared.flags) flag.Lower(pipe);
  OrderPipes(HardEvent::MTE1_MTE2);
  if (std::exchange(shared.follows_unit_flags, false)) OrderPipes(HardEvent::FIX_M);
}

}  // namespace belay::detail::gemm
