// The regions of L1 and L0C that all the Matmul objects of a core share, and the work under way in them.
#pragma once

#include "belay/basic_api/pipe/detail/pipe_state.h"

namespace belay::detail::gemm {

/// An event that Matmul has set, and not yet waited for.
struct RaisedFlag {
  /// Sets the event, through an ID that it borrows from the pipe.
  void Raise(PipeState& pipe, AscendC::HardEvent which);
  /// Waits for the event if it is set, and gives back its ID.
  void Lower(PipeState& pipe);

  AscendC::HardEvent event = AscendC::HardEvent::MAX;
  AscendC::TEventID id = AscendC::INVALID_TEVENTID;
};

/// The regions come from the core's TPipe and last as long as its buffers, so this lives in the pipe's extension.
struct SharedBuffers {
  static constexpr size_t kFlagCount = 10;

  static SharedBuffers& OfThisCore() { return ExtensionOf<SharedBuffers>(CurrentPipe()); }
  /// Lowers the flags, and orders whatever next writes these regions after what Matmul has issued.
  static void Settle(PipeState& pipe);

  /// `memory` is L1 or L0C.
  Region& RegionIn(Memory memory) { return memory == Memory::kL1 ? l1 : l0c; }

  Region l1, l0c;
  const void* last_user = nullptr;
  RaisedFlag flags[kFlagCount];
  bool is_busy = false;
  bool follows_unit_flags = false;  ///< No event tells when the fixpipe has left L0C.
  uint8_t l0_half[2] = {};          ///< The half of L0A, and of L0B, that was used last.
  /// These count the uses of L0 and of L0C, so that their halves alternate from one request to the next.
  uint8_t l0_uses = 0, l0c_uses = 0;
};

}  // namespace belay::detail::gemm
