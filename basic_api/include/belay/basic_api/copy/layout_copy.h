// Copies that change the layout: between rows and fractals, and of slices.
#pragma once

#include "belay/basic_api/copy/params.h"
#include "belay/basic_api/tensor/global_tensor.h"
#include "belay/basic_api/tensor/local_tensor.h"

namespace belay::detail {

inline constexpr uint32_t kMaxSliceDimensions = 8;

struct Slice {
  Address tensor;
  const AscendC::SliceInfo* dimensions;
  const uint32_t* shape;  ///< The tensor's own, for dimensions that give no `shapeValue`.
  uint32_t rank;
};

/// The fields of Nd2NzParams, as wide as any chip has them.
struct NzShape {
  uint32_t matrices, rows;
  uint64_t columns, src_matrix_stride, src_stride, dst_piece_stride, dst_row_stride, dst_matrix_stride;
  bool has_small_pieces = false, is_column_major = false;
};

inline NzShape ShapeOf(const AscendC::Nd2NzParams& p, bool has_small_pieces = false) {
  return {p.ndNum,         p.nValue,        p.dValue,       p.srcNdMatrixStride,
          p.srcDValue,     p.dstNzC0Stride, p.dstNzNStride, p.dstNzMatrixStride,
          has_small_pieces};
}

BELAY_API void CopyNdToNz(Address dst, Address src, const NzShape& shape, DataType type,
                          uint32_t element_bytes) noexcept;
BELAY_API void CopyNzToNd(Address dst, Address src, const AscendC::Nz2NdParamsFull& params,
                          uint32_t element_bytes) noexcept;
BELAY_API void CopySlice(const Slice& dst, const Slice& src, uint32_t dimensions, uint32_t element_bytes) noexcept;

template <typename Destination, typename Source>
void CopySliceOfTensors(const Destination& dst, const Source& src, const AscendC::SliceInfo* dst_slice,
                        const AscendC::SliceInfo* src_slice, uint32_t dimensions) {
  MarkReaches<Unit::kVector>();
  const auto dst_shape = dst.GetShapeInfo();
  const auto src_shape = src.GetShapeInfo();
  CopySlice({AddressOf(dst), dst_slice, dst_shape.shape, dst_shape.shapeDim},
            {AddressOf(src), src_slice, src_shape.shape, src_shape.shapeDim}, dimensions,
            sizeof(typename Source::PrimType));
}

}  // namespace belay::detail

namespace AscendC {

/// Rows become 32-byte pieces. The rest of the last piece is zero in L1, and undefined in UB. 4-bit types count in
/// bytes. With `enableSmallC0`, on dav-3510, rows of up to four elements are padded to four and follow one another.
template <typename T, bool enableSmallC0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& intriParams) {
  using namespace belay::detail;
  static_assert(kTargetChip.has_small_c0 || !enableSmallC0, "DataCopy has no enableSmallC0 on " BELAY_ARCH_NAME);
  CopyNdToNz(AddressOf(dst), AddressOf(src), ShapeOf(intriParams, enableSmallC0), kDataTypeOf<PrimT<T>>,
             sizeof(PrimT<T>));
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& intriParams) {
  using namespace belay::detail;
  CopyNdToNz(AddressOf(dst), AddressOf(src), ShapeOf(intriParams), kDataTypeOf<PrimT<T>>, sizeof(PrimT<T>));
}

/// The source is in pieces of 16 elements, which for a 32-bit type are two blocks.
template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& intriParams) {
  using namespace belay::detail;
  static_assert(sizeof(PrimT<T>) == 2 || sizeof(PrimT<T>) == 4 || kTargetChip.has_byte_strided_copies,
                "DataCopy from NZ to ND takes 16-bit and 32-bit elements on " BELAY_ARCH_NAME);
  MarkReaches<Unit::kVector>();
  CopyNzToNd(AddressOf(dst), AddressOf(src), intriParams, sizeof(PrimT<T>));
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo dstSliceInfo[],
              const SliceInfo srcSliceInfo[], uint32_t dimValue = 1) {
  belay::detail::CopySliceOfTensors(dst, src, dstSliceInfo, srcSliceInfo, dimValue);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo dstSliceInfo[],
              const SliceInfo srcSliceInfo[], uint32_t dimValue = 1) {
  belay::detail::CopySliceOfTensors(dst, src, dstSliceInfo, srcSliceInfo, dimValue);
}

}  // namespace AscendC
