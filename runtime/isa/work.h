// What an instruction asks of its pipe, for the profiler. The rates that turn it into time are in profile/chip_costs.h.
#pragma once

#include <cstdint>

namespace belay::detail {

enum class Effort : uint8_t {
  // The operands in the footprint give the amount.
  kStream,        ///< Bytes pass at the full rate of the pipe or path.
  kIterative,     ///< Division, square root, exponential and logarithm.
  kTwoPass,       ///< Two cycles for each repeat.
  kTreeReduce,    ///< A reduction that takes a cycle for each level of its tree.
  kSort,          ///< Sorting and merging, record by record.
  kGather,        ///< Elements at arbitrary addresses.
  kGatherBlocks,  ///< 32-byte blocks at arbitrary addresses.
  // `Work::steps` gives the amount.
  kRoutine,       ///< A library routine that runs so many instructions over its operands.
  kProduct,       ///< Products of two fractals.
  kFloatProduct,  ///< The same in float, without HF32.
  kRegisters,     ///< A vector function. Its end tells its RegisterWork.
  kThreads,       ///< The operations of the warps of one SIMT function.
};

struct Work {
  Effort effort = Effort::kStream;
  uint64_t steps = 0;
  uint64_t iterative_steps = 0;  ///< Further steps, at the rate of kIterative.
};

/// How many operations of each kind a vector function has done.
struct RegisterWork {
  uint32_t plain = 0, iterative = 0, reductions = 0;
  /// On 64-bit elements, which the device makes from several operations on their halves.
  uint32_t wide = 0, wide_divisions = 0;
  /// Of all these, those that take the result of the one before.
  uint32_t dependent = 0;
  uint32_t transfers = 0, barriers = 0;
};

}  // namespace belay::detail
