// The parameters of copies. Their units differ from call to call, and are given with each.
#pragma once

#include <cstdint>

#include "belay/chip/transfer_modes.h"
#include "belay/isa/target.h"

namespace belay::detail {

/// The type of a field that some chips widen.
template <typename Narrow, typename Wide>
using CopyField = std::conditional_t<kTargetChip.has_wide_copy_fields, Wide, Narrow>;

}  // namespace belay::detail

namespace AscendC {

/// A stride here is a gap: from the end of one burst to the start of the next.
struct DataCopyParams {
  constexpr DataCopyParams() {}
  constexpr DataCopyParams(uint16_t count, uint16_t length, uint16_t src_gap, uint16_t dst_gap)
      : blockCount(count), blockLen(length), srcStride(src_gap), dstStride(dst_gap) {}

  uint16_t blockCount = 1, blockLen = 0;
  union {
    uint16_t srcStride = 0, srcGap;
  };
  union {
    uint16_t dstStride = 0, dstGap;
  };
};

/// DataCopyParams with wider fields, for DataCopyPad.
struct DataCopyExtParams {
  using Gap = belay::detail::CopyField<uint32_t, int64_t>;

  constexpr DataCopyExtParams() {}
  constexpr DataCopyExtParams(uint16_t count, uint32_t length, Gap src_gap, Gap dst_gap, uint32_t reserved)
      : blockCount(count), blockLen(length), srcStride(src_gap), dstStride(dst_gap), rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  Gap srcStride = 0, dstStride = 0;  ///< On dav-3510 a load may step back by up to `blockLen`.
  uint32_t rsv = 0;
};

/// Compact, on dav-3510, leaves no padding between the bursts in UB.
enum class PaddingMode : uint8_t { Normal, Compact };

struct DataCopyPadParams {
  constexpr DataCopyPadParams() {}
  constexpr DataCopyPadParams(bool sets_value, uint8_t left, uint8_t right, uint64_t bits)
      : isPad(sets_value), leftPadding(left), rightPadding(right), paddingValue(bits) {}

  bool isPad = false;                         ///< If false, the padding is what SetPadValue gave, or else unspecified.
  uint8_t leftPadding = 0, rightPadding = 0;  ///< In elements, at most 32 bytes each.
  uint64_t paddingValue = 0;                  ///< The bits of an element, not its value.
};

template <typename T>
struct DataCopyPadExtParams {
  constexpr DataCopyPadExtParams() {}
  constexpr DataCopyPadExtParams(bool sets_value, uint8_t left, uint8_t right, T value)
      : isPad(sets_value), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0, rightPadding = 0;
  T paddingValue = T{};
};

/// Strides here run from start to start.
struct Nd2NzParams {
  using Length = belay::detail::CopyField<uint16_t, uint32_t>;
  using Stride = belay::detail::CopyField<uint16_t, uint64_t>;

  constexpr Nd2NzParams() {}
  constexpr Nd2NzParams(uint16_t matrices, uint16_t rows, Length columns, Stride src_matrix, Stride src_row,
                        uint16_t dst_piece, uint16_t dst_row, Length dst_matrix)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(src_matrix),
        srcDValue(src_row),
        dstNzC0Stride(dst_piece),
        dstNzNStride(dst_row),
        dstNzMatrixStride(dst_matrix) {}

  uint16_t ndNum = 0, nValue = 0;                ///< Matrices and rows.
  Length dValue = 0;                             ///< Columns.
  Stride srcNdMatrixStride = 0, srcDValue = 0;   ///< In elements, between matrices and between rows.
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0;  ///< In blocks, between the pieces of a row and between rows.
  Length dstNzMatrixStride = 0;                  ///< In elements.
};

/// Strides here run from start to start.
struct Nz2NdParamsFull {
  constexpr Nz2NdParamsFull() {}
  constexpr Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t src_matrix, uint16_t src_piece,
                            uint16_t dst_row, uint16_t dst_matrix)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(src_matrix),
        srcNStride(src_piece),
        dstDStride(dst_row),
        dstNdMatrixStride(dst_matrix) {}

  uint16_t ndNum = 1, nValue = 0, dValue = 0;      ///< Matrices, rows and columns.
  uint16_t srcNdMatrixStride = 1;                  ///< In units of 256 elements.
  uint16_t srcNStride = 0;                         ///< In units of 16 elements, between the pieces of a row.
  uint16_t dstDStride = 0, dstNdMatrixStride = 1;  ///< In elements, between rows and between matrices.
};

/// One dimension of a slice, innermost first: pieces from `startIndex` to `endIndex` inclusive, `stride` apart.
struct SliceInfo {
  constexpr SliceInfo() {}
  constexpr SliceInfo(uint32_t start, uint32_t end, uint32_t gap, uint32_t blocks, uint32_t extent = 0)
      : startIndex(start), endIndex(end), stride(gap), burstLen(blocks), shapeValue(extent) {}

  uint32_t startIndex = 0, endIndex = 31, stride = 0;
  uint32_t burstLen = 32;   ///< The blocks in a piece of the innermost dimension. Outer pieces have length 1.
  uint32_t shapeValue = 0;  ///< The tensor's length in this dimension; if 0, its ShapeInfo has it.
};

/// In blocks, from start to start.
struct CopyRepeatParams {
  constexpr CopyRepeatParams() {}
  constexpr CopyRepeatParams(uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat)
      : dstStride(dst_block), srcStride(src_block), dstRepeatSize(dst_repeat), srcRepeatSize(src_repeat) {}

  uint16_t dstStride = 0, srcStride = 0;
  uint16_t dstRepeatSize = 8, srcRepeatSize = 8;
};

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

/// Meant for paths between L0C and UB, which dav-2201 lacks. Its other paths are defined to ignore them.
struct DataCopyEnhancedParams {
  constexpr DataCopyEnhancedParams() {}
  constexpr DataCopyEnhancedParams(BlockMode mode, DeqScale scale, uint64_t deq_value, uint8_t store_mode, bool relu,
                                   pad_t pad_mode, uint64_t pad_value)
      : blockMode(mode),
        deqScale(scale),
        deqValue(deq_value),
        sidStoreMode(store_mode),
        isRelu(relu),
        padMode(pad_mode),
        padValue(pad_value) {}

  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  pad_t padMode = PAD_NONE;
  uint64_t padValue = 0, deqTensorAddr = 0;
};

}  // namespace AscendC
