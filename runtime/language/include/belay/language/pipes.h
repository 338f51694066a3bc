#pragma once

#include "belay/isa/sync.h"
#include "belay/language/builtins.h"

namespace belay::detail {

/// PIPE_ALL is no single pipe, and gives the scalar one.
constexpr Pipe PipeOf(pipe_t pipe) {
  if (pipe == PIPE_FIX) return Pipe::kFixpipe;
  return pipe <= PIPE_MTE3 ? static_cast<Pipe>(pipe) : Pipe::kScalar;
}

constexpr Barrier BarrierOf(pipe_t pipe) { return {PipeOf(pipe), pipe == PIPE_ALL}; }

}  // namespace belay::detail
