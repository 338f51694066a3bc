// Names that the vendor's high-level headers expose without a page, and that production operators use.
#pragma once

#include "belay/adv_api/filter/select.h"
#include "belay/adv_api/softmax/flash.h"
#include "belay/basic_api/vector/compare.h"
#include "belay/basic_api/vector/fill.h"

namespace AscendC {

inline constexpr uint32_t TWO = 2, THREE = 3, FOUR = 4, FIVE = 5, SIX = 6, SEVEN = 7, EIGHT = 8, NINE = 9;
inline constexpr uint32_t TWELVE = 12, SIXTEEN = 16, THIRTY_TWO = 32, FORTYEIGHT = 48;
inline constexpr uint32_t FLOAT_PER_BLOCK = 8;
inline constexpr float NEG_ONE = -1;

/// Is SoftMaxFlashV2TilingFunc, with the room given in floats.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFuncImpl(uint32_t srcM, uint32_t srcK, uint32_t dataTypeSize1,
                                                     uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                                     bool isUpdate = false, bool isBasicBlock = false,
                                                     bool isDataFormatNZ = false, bool isFlashOutputBrc = false) {
  return SoftMaxFlashV2TilingFunc({srcM, srcK, srcM, srcK}, dataTypeSize1, dataTypeSize2,
                                  localWorkSpaceSize * sizeof(float), isUpdate, isBasicBlock, isDataFormatNZ,
                                  isFlashOutputBrc);
}

/// Makes zero the scalar that DropOut selects, for calls with isInitBitMode. It clears 256 bytes of the buffer.
template <typename T>
void DropOutBitModeInit(const LocalTensor<T>& sharedTmpBuffer) {
  const LocalTensor<int16_t> zeros = sharedTmpBuffer.template ReinterpretCast<int16_t>();
  Duplicate<int16_t>(zeros, 0, B16_DATA_NUM_PER_REPEAT);
  PipeBarrier<PIPE_V>();
#if !BELAY_HAS_VECTOR_REGISTERS
  SetCmpMask(zeros);
  PipeBarrier<PIPE_V>();
#endif
}

template <typename = void>
void DropOutBitModeInit() {
  DropOutBitModeInit(belay::detail::StackScratch());
}

}  // namespace AscendC
