// Two accesses that nothing orders, and how to say so.
#pragma once

#include <cstdint>

#include "runtime/tools/check/context.h"

namespace belay::detail::check {

/// The last note of a race.
inline constexpr const char* kHowToShake =
    "to see it happen, run without the checker and with --shake 1, --shake 2 and so on";

struct Race {
  SiteId site;  ///< Of the later access.
  bool writes;
  SiteId earlier_site;
  bool earlier_writes;
  CoreId earlier_core;
  Memory memory;
  uint64_t bytes;
  /// Why the race cannot change a result, which makes it a warning. Null if it can.
  const char* excuse = nullptr;
};

void ReportRace(const Core& core, const Race& race, SiteTable& sites, Reporter& reporter);

}  // namespace belay::detail::check
