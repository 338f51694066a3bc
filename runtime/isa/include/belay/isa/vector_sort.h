// Sorting works on 8-byte records: a score in the low bytes, and a 32-bit index in the high four. The order is
// descending and stable. A NaN is above every number, and the two zeros are equal.
#pragma once

#include "belay/isa/instruction.h"
#include "belay/isa/type_support.h"
#include "belay/isa/vector_results.h"

namespace belay::detail {

inline constexpr TypeSupport kSortTypes = OnBothChips(kHalfAndFloat);
inline constexpr uint32_t kSortRecordBytes = 8;
inline constexpr uint32_t kSortGroup = 32;
inline constexpr uint32_t kMergeWays = 4;

/// Makes records of scores and indices, and sorts each group of 32.
struct GroupSort {
  static constexpr Unit kUnit = Unit::kVector;
  DataType type;
  Address dst, scores, indices;
  uint32_t groups;
};

/// Merges sorted lists, and leaves how much of each it took in VectorResults::merged. Each repeat moves every operand
/// on by the lists' total length.
struct ListMerge {
  static constexpr Unit kUnit = Unit::kVector;

  constexpr bool Uses(uint32_t list) const { return ((valid_lists >> list) & 1) != 0; }
  constexpr uint32_t LengthOf(uint32_t list) const { return Uses(list) ? lengths[list] : 0; }
  constexpr uint64_t total_bytes() const {
    return uint64_t{LengthOf(0) + LengthOf(1) + LengthOf(2) + LengthOf(3)} * kSortRecordBytes;
  }

  DataType type;
  Address dst;
  Address lists[kMergeWays];
  uint16_t lengths[kMergeWays];  ///< In records.
  uint16_t valid_lists;          ///< A bit for each.
  bool stops_when_one_ends;
  uint32_t repeats;
  VectorResults* results;
};

BELAY_API void Describe(const GroupSort& insn, Footprint& footprint);
BELAY_API void Describe(const ListMerge& insn, Footprint& footprint);
BELAY_API void Execute(const GroupSort& insn);
BELAY_API void Execute(const ListMerge& insn);

}  // namespace belay::detail
