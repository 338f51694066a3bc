// The names of the events between two pipes.
#pragma once

#include <cstdint>

#include "belay/language/pipes.h"

// clang-format off
#define BELAY_HARD_EVENTS(X)                                                                        \
  X(MTE2, MTE1) X(MTE1, MTE2) X(MTE1, M) X(M, MTE1) X(MTE2, V) X(V, MTE2) X(MTE3, V) X(V, MTE3)     \
  X(M, V) X(V, M) X(V, V) X(MTE3, MTE1) X(MTE1, MTE3) X(MTE1, V) X(MTE2, M) X(M, MTE2) X(V, MTE1)   \
  X(M, FIX) X(FIX, M) X(MTE3, MTE2) X(MTE2, MTE3) X(S, V) X(V, S) X(S, MTE2) X(MTE2, S) X(S, MTE3)  \
  X(MTE3, S) X(MTE2, FIX) X(FIX, MTE2) X(FIX, S) X(M, S) X(FIX, MTE3) X(MTE1, FIX) X(FIX, MTE1)     \
  X(FIX, FIX)
// clang-format on

namespace AscendC {

/// A_B makes pipe B wait for pipe A.
enum class HardEvent : uint8_t {
#define BELAY_ENUMERATOR(from, to) from##_##to,
  BELAY_HARD_EVENTS(BELAY_ENUMERATOR) MAX
#undef BELAY_ENUMERATOR
};

using TEventID = int8_t;
inline constexpr TEventID INVALID_TEVENTID = -1;

}  // namespace AscendC

namespace belay::detail {

inline constexpr Pipe kPipesOfHardEvents[][2] = {
#define BELAY_PIPES(from, to) {PipeOf(PIPE_##from), PipeOf(PIPE_##to)},
    BELAY_HARD_EVENTS(BELAY_PIPES){Pipe::kScalar, Pipe::kScalar}
#undef BELAY_PIPES
};

constexpr Event EventOf(AscendC::HardEvent event, int32_t id) {
  return {kPipesOfHardEvents[Index(event)][0], kPipesOfHardEvents[Index(event)][1], id};
}

}  // namespace belay::detail

#undef BELAY_HARD_EVENTS
