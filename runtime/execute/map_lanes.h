// Masks, strides and tails, written once for every element-wise instruction.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "belay/isa/lanes.h"
#include "belay/numeric/data_type.h"

namespace belay::detail {

/// A dense kernel is always given a multiple of this many lanes.
inline constexpr size_t kKernelLanes = 32;
inline constexpr size_t kMaxSources = 3;

using Sources = std::array<const std::byte*, kMaxSources>;

/// Computes `count` adjacent lanes, in ascending order. `dst` overlaps no source, except one that starts where it does
/// and is no narrower. `context` is what MapLanes was given.
using DenseKernel = void (*)(std::byte* dst, const Sources& sources, size_t count, const void* context);

struct TypedOperand {
  const Operand& operand;
  uint32_t bits;
};

/// Applies `kernel` to the active lanes. Repeats run in order, and each reads all its sources before it writes.
void MapLanes(const Lanes& lanes, TypedOperand dst, std::initializer_list<TypedOperand> sources, DenseKernel kernel,
              const void* context = nullptr);

/// MapLanes for a result of `type`. If that is a 16-bit float and `saturates` is set, infinities and NaN are replaced.
void MapLanes(const Lanes& lanes, const Operand& dst, DataType type, bool saturates,
              std::initializer_list<TypedOperand> sources, DenseKernel kernel, const void* context = nullptr);

/// One repeat of one operand, with its blocks side by side.
struct alignas(64) RepeatBuffer {
  std::byte bytes[kRepeatBytes];
};

/// Returns the first `lane_end` lanes of a repeat side by side: in place if they already are, or else in `staging`.
/// The rest of the repeat can be read, and holds unspecified values.
const std::byte* LoadRepeat(TypedOperand source, uint32_t repeat, uint32_t lane_end, RepeatBuffer& staging);

/// Writes the lanes of `values` that `mask` selects to a repeat of `dst`.
void StoreRepeat(TypedOperand dst, uint32_t repeat, LaneMask mask, const std::byte* values);

}  // namespace belay::detail
