#pragma once

#include <memory>
#include <vector>

#include "runtime/device/device.h"
#include "runtime/tools/check/context.h"

namespace belay::detail::check {

/// Adds the observers that see across ranks, around those that `observers` holds already.
void AddRankObservers(Device& device, FindingSink& sink, Context& context,
                      std::vector<std::unique_ptr<Observer>>& observers);

class Ledger;

/// Finds buffers that are touched between their Commit and their Wait, and a Finalize that may cut a Wait short.
std::unique_ptr<Observer> MakeServerObserver(Context& context, std::shared_ptr<Ledger> ledger);

}  // namespace belay::detail::check
