#pragma once

#include <cstdint>

/// The values of the attribute `mistake`. One operator makes them all, so that the tests compile it once.
enum class Mistake : int64_t {
  kNone,
  kCountsIn32Bits,
  kSetsNoWorkspaceSize,
  kMeetsWithoutBatchMode,
  kRacesWhenDeterministic,
  kRacesWhenShortAndOverrunsWhenLong,
  kIndexesByValue,
  kCrashesInTiling,
  kTriples,
};

struct DoublingTiling {
  int64_t count;
  Mistake mistake;
};
