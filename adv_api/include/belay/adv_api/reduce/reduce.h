// Reductions of a matrix along either axis. `srcShape` gives its rows and columns without the padding that brings each
// row to whole blocks. dst is packed. With `isReuseSource`, the source may be overwritten.
#pragma once

#include "belay/adv_api/detail/routine.h"

namespace AscendC::Pattern::Reduce {

struct AR {};  ///< A result for each row.
struct RA {};  ///< A result for each column.

}  // namespace AscendC::Pattern::Reduce

namespace belay::detail {

enum class Reduction : uint8_t { kSum, kMean, kProd, kMax, kMin, kAny, kAll };

constexpr TypeSupport TypesOf(Reduction reduction) {
  if (reduction == Reduction::kAny || reduction == Reduction::kAll)
    return OnBothChips({DataType::kUint8, DataType::kFloat});
  if (reduction == Reduction::kMax || reduction == Reduction::kMin)
    return Extended(kHalfAndFloat, kFloatTypes | kIntegerTypes);
  const TypeSet summed = kLongTypes | TypeSet{DataType::kInt32, DataType::kUint32};
  return Extended({DataType::kFloat}, reduction == Reduction::kSum ? summed : TypeSet{});
}

struct ReduceCall {
  Reduction reduction;
  bool along_rows, reuses_source, is_padded;
  AnyTensor dst, src, scratch;
  uint32_t rows, columns;
};

BELAY_API void Run(const ReduceCall& call) noexcept;

}  // namespace belay::detail

#define BELAY_REDUCTION(Name, reduction)                                                                           \
  template <typename T, typename pattern, bool isReuseSource = false>                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,     \
            const uint32_t srcShape[], bool srcInnerPad) {                                                         \
    using namespace belay::detail;                                                                                 \
    BELAY_REQUIRE_TYPE(Name, T, TypesOf(Reduction::reduction));                                                    \
    constexpr bool kAlongRows = std::is_same_v<pattern, Pattern::Reduce::AR>;                                      \
    static_assert(kAlongRows || std::is_same_v<pattern, Pattern::Reduce::RA>, #Name " takes only AR and RA");      \
    RunRoutine(ReduceCall{Reduction::reduction, kAlongRows, isReuseSource, srcInnerPad, dst, src, sharedTmpBuffer, \
                          srcShape[0], srcShape[1]});                                                              \
  }                                                                                                                \
  template <typename T, typename pattern, bool isReuseSource = false>                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t srcShape[], bool srcInnerPad) {   \
    Name<T, pattern, isReuseSource>(dst, src, belay::detail::StackScratch(), srcShape, srcInnerPad);               \
  }

namespace AscendC {

/// Stores the sum of each row (pattern AR) or of each column (RA). In this and the next six calls, dav-2201 takes rows
/// that are padded to 32 bytes, with `srcInnerPad` true. dav-3510 takes dense rows, and has no use for that argument.
BELAY_REDUCTION(ReduceSum, kSum)
/// Stores the mean of each row (pattern AR) or of each column (RA).
BELAY_REDUCTION(ReduceMean, kMean)
/// Stores the product of each row (pattern AR) or of each column (RA).
BELAY_REDUCTION(ReduceProd, kProd)
/// Stores the maximum of each row (pattern AR) or of each column (RA).
BELAY_REDUCTION(ReduceMax, kMax)
/// Stores the minimum of each row (pattern AR) or of each column (RA).
BELAY_REDUCTION(ReduceMin, kMin)

/// Stores whether any element of a row (pattern AR) or of a column (RA) is 1. Every element must be 0 or 1.
BELAY_REDUCTION(ReduceAny, kAny)
/// Stores whether all elements of a row (pattern AR) or of a column (RA) are 1. Every element must be 0 or 1.
BELAY_REDUCTION(ReduceAll, kAll)

}  // namespace AscendC

#undef BELAY_REDUCTION
