// --ranks: starts a program once for each rank.
#pragma once

#include <cstdint>

#include "runtime/base/process.h"

namespace belay::frontends {

inline constexpr uint32_t kMostStartedRanks = 64;
/// The hidden command of `belay` that calls StartRanks.
inline constexpr const char* kStartRanksCommand = "start-ranks";

/// A command that runs `command` as so many ranks, or for 0 `command` itself.
Command AsRanks(const Command& command, uint32_t count);

/// Throws ToolFailed with the status of the first rank that fails. The others then get a few seconds to say what they
/// have met, and are ended.
void StartRanks(const Command& command, uint32_t count);

}  // namespace belay::frontends
