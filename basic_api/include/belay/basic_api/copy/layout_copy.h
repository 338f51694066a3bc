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

BELAY_API void CopyNdToNz(Address dst, Address src, const AscendC::Nd2NzParams& params, DataType type,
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

/// Rows become 32-byte pieces, the last one padded with zeros. int4b_t counts in bytes, not elements.
template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& intriParams) {
  using namespace belay::detail;
  CopyNdToNz(AddressOf(dst), AddressOf(src), intriParams, kDataTypeOf<PrimT<T>>, sizeof(PrimT<T>));
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& intriParams) {
  using namespace belay::detail;
  CopyNdToNz(AddressOf(dst), AddressOf(src), intriParams, kDataTypeOf<PrimT<T>>, sizeof(PrimT<T>));
}

/// The source is in pieces of 16 elements, which for a 32-bit type are two blocks.
template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& intriParams) {
  using namespace belay::detail;
  static_assert(sizeof(PrimT<T>) == 2 || sizeof(PrimT<T>) == 4,
                "DataCopy from NZ to ND takes 16-bit and 32-bit elements");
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
