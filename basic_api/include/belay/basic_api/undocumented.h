// Names that the vendor's headers expose without a page, and that production operators call. Each is a spelling of a
// documented call.
#pragma once

#include "belay/basic_api/copy/pointer_copy.h"
#include "belay/basic_api/cube/load_data.h"
#include "belay/basic_api/cube/load_image.h"
#include "belay/basic_api/debug/assert.h"
#include "belay/basic_api/system/core_index.h"
#include "belay/basic_api/vector/fill.h"
#include "belay/basic_api/vector/reduce.h"

/// Is ASSERT. The message is for the vendor's own CPU build.
#define ASSERT_MSG(condition, ...) ASSERT(condition)

namespace belay::detail {

template <AscendC::ReduceType kType, typename T>
void ReduceBlocksAt(T* dst, T* src, int32_t repeats, const ReduceStrides& strides) {
  MarkReaches<Unit::kVector>();
  ReduceGroups({static_cast<ReduceOp>(kType), kDataTypeOf<T>, InUb(dst), InUb(src)}, ReduceScope::kBlock,
               LowerMask<false>(uint64_t{0}, repeats, LanesOfTypes<T>()), repeats, strides, {});
}

}  // namespace belay::detail

namespace AscendC {

/// Bits of the CTRL register.
inline constexpr uint32_t HF32_MODE_BIT = 46, HF32_TRANS_MODE_BIT = 47;

/// Gives the bits of a number, as an integer.
template <typename T>
uint64_t GetScalarBitcodeValue(T scalarValue) {
  return belay::detail::Scalar::Of(scalarValue).bits;
}

/// Is SetLoadDataPaddingValue, which repeats a byte so that it fills the register.
template <typename T>
void Load3DSetPaddingCal(T padValue) {
  if constexpr (sizeof(T) == 1) {
    SetLoadDataPaddingValue(static_cast<uint16_t>(GetScalarBitcodeValue(padValue) % 256 * 0x101));
  } else {
    SetLoadDataPaddingValue(padValue);
  }
}

/// Is LoadData.
template <typename... Arguments>
void LoadDataImpl(const Arguments&... arguments) {
  LoadData(arguments...);
}

/// These are GetBlockIdx and GetSubBlockIdx.
///@{
inline int64_t GetBlockIdxImpl() { return GetBlockIdx(); }
inline int64_t GetSubBlockIdxImpl() { return GetSubBlockIdx(); }
///@}

/// Duplicate on a pointer, under the mask that is set.
template <typename T>
void DuplicateIntrinsicsImpl(T* dstLocal, T scalarValue, uint8_t repeatTime, uint16_t dstBlockStride,
                             uint8_t dstRepeatStride) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Duplicate, T, TypesOf(FillPattern::kConstant));
  Issue(VectorFill{FillPattern::kConstant,
                   kDataTypeOf<T>,
                   {InUb(dstLocal), dstBlockStride, dstRepeatStride},
                   Scalar::Of(scalarValue),
                   LowerMask<false>(uint64_t{0}, repeatTime, MaskedLanesOf<T>())});
}

/// These are BlockReduceSum, BlockReduceMax and BlockReduceMin on pointers, under the mask that is set.
///@{
template <typename T>
void BlockReduceSumIntrinsicsImpl(T* dstLocal, T* srcLocal, int32_t repeatTime, int32_t dstRepStride,
                                  int32_t srcBlkStride, int32_t srcRepStride) {
  belay::detail::ReduceBlocksAt<ReduceType::SUM>(dstLocal, srcLocal, repeatTime,
                                                 {dstRepStride, srcBlkStride, srcRepStride});
}

template <typename T>
void BlockReduceMaxIntrinsicsImpl(T* dstLocal, T* srcLocal, int32_t repeatTime, int32_t dstRepStride,
                                  int32_t srcBlkStride, int32_t srcRepStride) {
  belay::detail::ReduceBlocksAt<ReduceType::MAX>(dstLocal, srcLocal, repeatTime,
                                                 {dstRepStride, srcBlkStride, srcRepStride});
}

template <typename T>
void BlockReduceMinIntrinsicsImpl(T* dstLocal, T* srcLocal, int32_t repeatTime, int32_t dstRepStride,
                                  int32_t srcBlkStride, int32_t srcRepStride) {
  belay::detail::ReduceBlocksAt<ReduceType::MIN>(dstLocal, srcLocal, repeatTime,
                                                 {dstRepStride, srcBlkStride, srcRepStride});
}
///@}

/// Is DataCopy from UB to L1, on pointers.
template <typename T>
void DataCopyUB2L1Impl(T* dst, T* src, const DataCopyParams& intriParams) {
  using namespace belay::detail;
  CopyBursts(AddressOfPointer(Memory::kL1, dst), InUb(src), intriParams, kBitsOf<T>);
}

/// Is DataCopy from L1 to UB, on pointers. The length and the gaps count 32-byte blocks.
template <typename T>
void CopyCbufToUbuf(T* dst, T* src, uint16_t blockCount, uint16_t blockLen, uint16_t srcStride, uint16_t dstStride) {
  using namespace belay::detail;
  CopyBursts(InUb(dst), AddressOfPointer(Memory::kL1, src), {blockCount, blockLen, srcStride, dstStride}, kBitsOf<T>);
}

}  // namespace AscendC

/// Copies tiling data to a core's stack. On the device it moves 8 bytes at a time.
inline void copy_data_align64(uint8_t* dst, const uint8_t* src, size_t bytes) { __builtin_memcpy(dst, src, bytes); }
