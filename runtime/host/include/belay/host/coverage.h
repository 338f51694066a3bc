// Counts what device code has run, if BELAY_COVER asks for that. Valid C11 and C++17.
#pragma once

#include <stdint.h>

#include "belay/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The counters of one compiled source, or of the tiling keys of one kernel.
struct BelayCoverageUnit {
  const char* table;  ///< What each counter stands for. runtime/report/coverage_counts.h has the format.
  uint32_t counter_count;
  uint64_t* counters;  ///< Null until the unit is registered.
};

/// Enters the unit in the report, so that what it never runs counts as missed.
BELAY_API void belay_register_coverage(struct BelayCoverageUnit* unit);

/// Registers the unit if nothing has yet.
BELAY_API void belay_count(struct BelayCoverageUnit* unit, uint32_t counter);

#ifdef __cplusplus
}
#endif
