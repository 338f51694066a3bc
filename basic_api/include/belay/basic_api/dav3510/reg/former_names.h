// The spellings of register calls from when the namespace was MicroAPI, which much production code keeps.
#pragma once

#include "belay/basic_api/dav3510/reg/aligned.h"
#include "belay/basic_api/dav3510/reg/arithmetic.h"
#include "belay/basic_api/dav3510/reg/cast.h"
#include "belay/basic_api/dav3510/reg/mask.h"
#include "belay/basic_api/dav3510/reg/permute.h"
#include "belay/basic_api/dav3510/reg/reduce.h"
#include "belay/basic_api/dav3510/reg/unaligned.h"

namespace AscendC::Reg {

/// `Former` takes part in overloading only where `call` is well-formed, since calls on tensors have the same names.
#define BELAY_REG_FORWARD(Former, parameters, call)                                              \
  template <BELAY_REG_UNWRAP parameters, typename... Args>                                       \
  auto Former(Args&&... args) -> decltype(BELAY_REG_UNWRAP call(static_cast<Args&&>(args)...)) { \
    BELAY_REG_UNWRAP call(static_cast<Args&&>(args)...);                                         \
  }
#define BELAY_REG_UNWRAP(...) __VA_ARGS__

/// For calls with no template arguments, or with one type and then any values.
#define BELAY_REG_RENAMED(Former, Name)                     \
  BELAY_REG_FORWARD(Former, (void* = nullptr), (Reg::Name)) \
  BELAY_REG_FORWARD(Former, (typename T, auto... kOptions), (Reg::Name<T, kOptions...>))
/// For those that may also name two types, or three.
#define BELAY_REG_RENAMED_2(Former, Name) \
  BELAY_REG_RENAMED(Former, Name)         \
  BELAY_REG_FORWARD(Former, (typename T, typename U, auto... kOptions), (Reg::Name<T, U, kOptions...>))
#define BELAY_REG_RENAMED_3(Former, Name) \
  BELAY_REG_RENAMED_2(Former, Name)       \
  BELAY_REG_FORWARD(Former, (typename T, typename U, typename V, auto... kOptions), (Reg::Name<T, U, V, kOptions...>))

/// Is the older name of LoadAlign.
BELAY_REG_RENAMED(DataCopy, LoadAlign)
/// Is the older name of StoreAlign.
BELAY_REG_RENAMED(DataCopy, StoreAlign)
/// Is the older name of LoadUnAlign.
BELAY_REG_RENAMED(DataCopyUnAlign, LoadUnAlign)
/// Is the older name of StoreUnAlign.
BELAY_REG_RENAMED(DataCopyUnAlign, StoreUnAlign)
/// Is the older name of LoadUnAlignPre.
BELAY_REG_RENAMED(DataCopyUnAlignPre, LoadUnAlignPre)
/// Is the older name of StoreUnAlignPost.
BELAY_REG_RENAMED(DataCopyUnAlignPost, StoreUnAlignPost)
/// Is the older name of Gather from UB.
BELAY_REG_RENAMED_3(DataCopyGather, Gather)
/// Is the older name of GatherB.
BELAY_REG_RENAMED(DataCopyGatherB, GatherB)
/// Is the older name of Scatter.
BELAY_REG_RENAMED_2(DataCopyScatter, Scatter)
/// Is the older name of Move.
BELAY_REG_RENAMED(Copy, Move)
/// Is the older name of Compares.
BELAY_REG_RENAMED(CompareScalar, Compares)
/// Is the older name of Squeeze.
BELAY_REG_RENAMED(GatherMask, Squeeze)
/// Is the older name of Unsqueeze.
BELAY_REG_RENAMED(PrefixSum, Unsqueeze)
/// Is the older name of MulAddDst.
BELAY_REG_RENAMED(Mula, MulAddDst)
/// Each is the older name of the call without "Fused".
///@{
BELAY_REG_RENAMED(FusedAbsSub, AbsSub)
BELAY_REG_RENAMED(FusedMulDstAdd, MulDstAdd)
BELAY_REG_RENAMED_2(FusedExpSub, ExpSub)
BELAY_REG_RENAMED_3(FusedMulsCast, MulsCast)
///@}
/// These are the older names of Add and Sub with a carry, and of AddC and SubC, which end in "s" here.
///@{
BELAY_REG_RENAMED(AddCarryOut, Add)
BELAY_REG_RENAMED(AddCarryOuts, AddC)
BELAY_REG_RENAMED(SubCarryOut, Sub)
BELAY_REG_RENAMED(SubCarryOuts, SubC)
///@}

/// These are the older names of Move, Not, And, Or, Xor, Select, Interleave, DeInterleave, Pack and UnPack on masks.
///@{
BELAY_REG_FORWARD(MaskMov, (void* = nullptr), (Reg::Move))
BELAY_REG_FORWARD(MaskNot, (void* = nullptr), (Reg::Not))
BELAY_REG_FORWARD(MaskAnd, (void* = nullptr), (Reg::And))
BELAY_REG_FORWARD(MaskOr, (void* = nullptr), (Reg::Or))
BELAY_REG_FORWARD(MaskXor, (void* = nullptr), (Reg::Xor))
BELAY_REG_FORWARD(MaskSel, (void* = nullptr), (Reg::Select))
BELAY_REG_FORWARD(MaskInterleave, (typename T), (Reg::Interleave<T>))
BELAY_REG_FORWARD(MaskDeInterleave, (typename T), (Reg::DeInterleave<T>))
BELAY_REG_FORWARD(MaskPack, (HighLowPart part = HighLowPart::LOWEST), (Reg::Pack<part>))
BELAY_REG_FORWARD(MaskUnPack, (HighLowPart part = HighLowPart::LOWEST), (Reg::UnPack<part>))
///@}

#define BELAY_REG_REDUCTION(Former, Name, ...)                                                       \
  BELAY_REG_FORWARD(Former, (typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING), \
                    (Reg::Name<__VA_ARGS__, mode>))
/// These are the older names of Reduce with SUM, MAX and MIN.
///@{
BELAY_REG_FORWARD(ReduceSum,
                  (typename T = DefaultType, typename U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING),
                  (Reg::Reduce<ReduceType::SUM, T, U, mode>))
BELAY_REG_REDUCTION(ReduceMax, Reduce, ReduceType::MAX, T, T)
BELAY_REG_REDUCTION(ReduceMin, Reduce, ReduceType::MIN, T, T)
///@}
/// These are the older names of ReduceDataBlock with SUM, MAX and MIN.
///@{
BELAY_REG_REDUCTION(ReduceSumWithDataBlock, ReduceDataBlock, ReduceType::SUM, T, T)
BELAY_REG_REDUCTION(ReduceMaxWithDataBlock, ReduceDataBlock, ReduceType::MAX, T, T)
BELAY_REG_REDUCTION(ReduceMinWithDataBlock, ReduceDataBlock, ReduceType::MIN, T, T)
///@}
/// Is the older name of PairReduceElem.
BELAY_REG_REDUCTION(PairReduceSum, PairReduceElem, PairReduce::SUM, T)

#undef BELAY_REG_REDUCTION
#undef BELAY_REG_RENAMED_3
#undef BELAY_REG_RENAMED_2
#undef BELAY_REG_RENAMED
#undef BELAY_REG_UNWRAP
#undef BELAY_REG_FORWARD

}  // namespace AscendC::Reg
