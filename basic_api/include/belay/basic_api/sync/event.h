// Events between the pipes of one core.
#pragma once

#include "belay/basic_api/sync/barrier.h"
#include "belay/basic_api/sync/hard_event.h"

namespace belay::detail {

/// Makes one pipe wait for what another has been given so far, through an ID that the core's TPipe has not lent out.
/// For composed routines, which cannot rely on auto-sync.
BELAY_API void OrderPipes(AscendC::HardEvent event) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Raises flag `eventID` (0 to 7) once the first pipe has finished its earlier instructions. Each needs one WaitFlag.
template <HardEvent event>
void SetFlag(int32_t eventID) {
  belay::detail::SetEventOrBarrier(belay::detail::EventOf(event, eventID));
}

/// Holds back the second pipe until the flag is raised, and lowers it.
template <HardEvent event>
void WaitFlag(int32_t eventID) {
  belay::detail::WaitEventOrNothing(belay::detail::EventOf(event, eventID));
}

template <pipe_t src, pipe_t dst>
class TQueSync {
  static_assert(src != dst && src != PIPE_ALL && dst != PIPE_ALL, "TQueSync needs two different pipes");

 public:
  /// Raises flag `id` once pipe `src` has finished its earlier instructions.
  void SetFlag(TEventID id) { belay::detail::SetEventOrBarrier(EventOf(id)); }
  /// Holds back pipe `dst` until the flag is raised, and lowers it.
  void WaitFlag(TEventID id) { belay::detail::WaitEventOrNothing(EventOf(id)); }

 private:
  static constexpr belay::detail::Event EventOf(TEventID id) {
    return {belay::detail::PipeOf(src), belay::detail::PipeOf(dst), id};
  }
};

}  // namespace AscendC
