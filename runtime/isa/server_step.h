// What a core tells the server that runs its device's collectives, or learns from it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "belay/isa/instruction.h"

namespace belay::detail {

/// The server does the work, so this only shows it to admission and to the observers.
struct ServerStep {
  static constexpr Unit kUnit = Unit::kAny;

  enum class Kind : uint8_t {
    kCommit,    ///< The server may use these bytes from now on. A turn with many pieces takes several of these.
    kWait,      ///< The core has learnt that the turn is over, and all before it.
    kWrite,     ///< A one-sided copy, which happens now.
    kFinalize,  ///< The server ends.
  };

  Kind kind;
  /// Tells the servers of one launch apart. Null if the bytes are free again at once.
  const void* server = nullptr;
  /// Among all the turns of that server, from 0.
  uint32_t turn = 0;
  std::span<const std::byte> source;
  std::span<std::byte> target;
  /// The elements of `source` enter a reduction.
  bool reduces = false;
  /// For kWait: the bytes that other ranks have sent for the turn.
  uint64_t received_bytes = 0;
};

void Describe(const ServerStep& insn, Footprint& footprint);
void Execute(const ServerStep& insn);

}  // namespace belay::detail
