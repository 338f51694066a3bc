// Arithmetic that operators' host code shares.
#pragma once

#include "belay/tiling/op/standard_headers.h"
#include "belay/tiling/op/system_log.h"
#include "belay/tiling_data/arithmetic.h"

namespace Ops::Base {

/// Says whether two numbers are equal, within the type's epsilon.
template <typename T, std::enable_if_t<std::is_floating_point_v<T>, bool> = true>
bool IsFloatEqual(T a, T b) {
  return a == b || std::abs(a - b) <= std::numeric_limits<T>::epsilon();
}

/// Gives the greatest power of two that is at most `n`, or 1.
constexpr uint64_t LastPow2(uint64_t n) { return uint64_t{1} << (63 - __builtin_clzll(n | 1)); }

struct SplitResult {
  int32_t splitCount = 0;
  int64_t splitFactor = 0, splitTailFactor = 0;
};

/// Cuts `length` into at most `parts` pieces, all equal but the last. False unless both are positive.
inline bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& result) {
  if (length <= 0 || parts <= 0) return false;
  const int64_t piece = CeilDiv<int64_t>(length, parts);
  result = {static_cast<int32_t>(CeilDiv(length, piece)), piece, (length - 1) % piece + 1};
  return true;
}

/// Cuts `length` into pieces of `piece`. If there is only one it is the tail, and splitFactor is 0.
inline bool SplitIntoEqualByFactor(int64_t length, int32_t piece, SplitResult& result) {
  if (length <= 0 || piece <= 0) return false;
  result = {static_cast<int32_t>(CeilDiv<int64_t>(length, piece)), length > piece ? piece : 0,
            (length - 1) % piece + 1};
  return true;
}

}  // namespace Ops::Base
