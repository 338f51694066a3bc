// The checker's observers. Each is defined in the file of its name.
#pragma once

#include <memory>

#include "runtime/tools/check/context.h"

namespace belay::detail::check {

/// Follows events and barriers into the clocks; finds unpaired events.
std::unique_ptr<Observer> MakeEventObserver(Context& context);
/// Joins the clocks of pipes at mutexes, and finds locks and unlocks that do not alternate.
std::unique_ptr<Observer> MakeMutexObserver(Context& context);
/// Follows cross-core flags and messages into the clocks; finds counters that overflow.
std::unique_ptr<Observer> MakeSignalObserver(Context& context);
/// Finds core-race in the scratchpad that the cores of a block share, and follows the flags there into the clocks.
std::unique_ptr<Observer> MakeSharedBufferObserver(Context& context);
/// Finds pipe-race and core-race, which need the same history of accesses.
std::unique_ptr<Observer> MakeRaceObserver(Context& context);
/// Finds a missing LocalMemBar, and unaligned stores that are left open.
std::unique_ptr<Observer> MakeVectorFunctionObserver(Context& context);
/// Finds thread-race, and divergent barriers.
std::unique_ptr<Observer> MakeThreadObserver(Context& context);
std::unique_ptr<Observer> MakeCacheObserver(Context& context);
std::unique_ptr<Observer> MakeBoundsObserver(Context& context);
std::unique_ptr<Observer> MakeUndefinedObserver(Context& context);
/// Finds illegal overlap of operands, and values cut short.
std::unique_ptr<Observer> MakeParameterObserver(Context& context);
/// Finds modes that a kernel leaves changed.
std::unique_ptr<Observer> MakeModeObserver(Context& context);

}  // namespace belay::detail::check
