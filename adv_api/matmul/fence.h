#pragma once

#include "belay/basic_api/pipe/detail/pipe_state.h"
#include "belay/basic_api/sync/event.h"

namespace belay::detail::gemm {

/// Keeps a buffer's writer from starting until its reader has finished. It borrows an event ID while it is raised.
/// The core's TPipe holds its state, so it can stay raised from one request to the next.
class Fence {
 public:
  /// The first of each buffer's fences: two for each factor in L1, and two each for L0 and L0C.
  enum Place : uint8_t { kSlots = 0, kL0 = 4, kL0C = 6, kStagedBias = 8, kBiasTable, kCount };
  static_assert(kCount == MatmulBuffers::kFlagCount);

  Fence(int64_t place, AscendC::HardEvent reader_to_writer)
      : flag_(CurrentPipe().matmul.flags[place]), event_(reader_to_writer) {}

  void AfterReading() const {
    BeforeWriting();
    flag_ = {event_, TakeEventId(CurrentPipe(), event_)};
    Issue(SetEvent{EventOf(event_, flag_.id)});
  }

  void BeforeWriting() const { LowerFlag(CurrentPipe(), flag_); }

 private:
  RaisedFlag& flag_;
  AscendC::HardEvent event_;
};

}  // namespace belay::detail::gemm
