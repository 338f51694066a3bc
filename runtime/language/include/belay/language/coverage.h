// What belay-cc includes before a source that it builds with --cover. Valid C11 and C++17.
#pragma once

#include "belay/host/coverage.h"

/// belay-cc defines it after the source, when it knows the table.
static struct BelayCoverageUnit* belay_coverage_unit(void);

/// belay-cc puts a call of this at the start of each run of statements.
#ifdef __cplusplus
static constexpr int belay_cover(uint32_t counter) {
  if (!__builtin_is_constant_evaluated()) belay_count(belay_coverage_unit(), counter);
  return 0;
}
#else
static inline int belay_cover(uint32_t counter) {
  belay_count(belay_coverage_unit(), counter);
  return 0;
}
#endif
