#pragma once

#include "belay/basic_api/pipe/detail/pipe_state.h"
#include "belay/basic_api/sync/event.h"

namespace belay::detail::gemm {

/// Keeps a buffer's writer from starting until its reader has finished. It borrows an event ID while it is raised.
class Fence {
 public:
  explicit Fence(AscendC::HardEvent reader_to_writer) : kind_(reader_to_writer) {}
  Fence(const Fence&) = delete;
  Fence& operator=(const Fence&) = delete;
  ~Fence() { BeforeWriting(); }

  void AfterReading() {
    BeforeWriting();
    id_ = TakeEventId(CurrentPipe(), kind_);
    Issue(SetEvent{EventOf(kind_, id_)});
  }

  void BeforeWriting() {
    if (id_ == AscendC::INVALID_TEVENTID) return;
    Issue(WaitEvent{EventOf(kind_, id_)});
    ReturnEventId(CurrentPipe(), kind_, std::exchange(id_, AscendC::INVALID_TEVENTID));
  }

 private:
  AscendC::HardEvent kind_;
  AscendC::TEventID id_ = AscendC::INVALID_TEVENTID;
};

}  // namespace belay::detail::gemm
