#pragma once

#include "adv_api/matmul/shared_buffers.h"
#include "belay/basic_api/sync/event.h"

namespace belay::detail::gemm {

/// Keeps a buffer's writer from starting until its reader has finished. It borrows an event ID while it is raised.
/// SharedBuffers holds its state, so it can stay raised from one request to the next.
class Fence {
 public:
  /// The first of each buffer's fences: two for each operand in L1, and two each for L0 and L0C.
  enum Place : uint8_t { kSlots = 0, kL0 = 4, kL0C = 6, kStagedBias = 8, kBiasTable, kCount };
  static_assert(kCount == SharedBuffers::kFlagCount);

  Fence(int64_t place, AscendC::HardEvent reader_to_writer)
      : flag_(SharedBuffers::OfThisCore().flags[place]), event_(reader_to_writer) {}

  void AfterReading() const {
    BeforeWriting();
    flag_.Raise(CurrentPipe(), event_);
  }

  void BeforeWriting() const { flag_.Lower(CurrentPipe()); }

 private:
  RaisedFlag& flag_;
  AscendC::HardEvent event_;
};

}  // namespace belay::detail::gemm
