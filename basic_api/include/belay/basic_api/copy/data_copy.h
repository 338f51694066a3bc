// Copies of whole 32-byte blocks.
#pragma once

#include "belay/basic_api/copy/params.h"
#include "belay/basic_api/tensor/global_tensor.h"
#include "belay/basic_api/tensor/local_tensor.h"
#include "belay/isa/target.h"

namespace belay::detail {

BELAY_API void CopyWholeBlocks(Address dst, Address src, uint64_t count, uint32_t element_bits) noexcept;
BELAY_API void CopyBursts(Address dst, Address src, const AscendC::DataCopyParams& params,
                          uint32_t element_bits) noexcept;
BELAY_API void CopyFractals(Address dst, Address src, const AscendC::DataCopyParams& params,
                            uint32_t element_bits) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Copies `count` elements from global memory to UB or L1. The length is rounded down to whole 32-byte blocks; use
/// DataCopyPad for an exact length.
template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count) {
  using namespace belay::detail;
  CopyWholeBlocks(AddressOf(dst), AddressOf(src), count, kBitsOf<PrimT<T>>);
}

/// Copies up to 4095 bursts from global memory to UB or L1. The length and the gaps count 32-byte blocks, and a gap
/// runs from the end of one burst to the start of the next.
template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& repeatParams) {
  using namespace belay::detail;
  CopyBursts(AddressOf(dst), AddressOf(src), repeatParams, kBitsOf<PrimT<T>>);
}

/// Is the call above. This path is defined to ignore `enhancedParams`.
template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& intriParams,
              const DataCopyEnhancedParams& /*enhancedParams*/) {
  DataCopy(dst, src, intriParams);
}

/// Copies `count` elements from UB or L1 to global memory. The length is rounded down to whole 32-byte blocks; use
/// DataCopyPad for an exact length.
template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace belay::detail;
  CopyWholeBlocks(AddressOf(dst), AddressOf(src), count, kBitsOf<PrimT<T>>);
}

/// Copies up to 4095 bursts from UB or L1 to global memory. The length and the gaps count 32-byte blocks, and a gap
/// runs from the end of one burst to the start of the next.
template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& repeatParams) {
  using namespace belay::detail;
  CopyBursts(AddressOf(dst), AddressOf(src), repeatParams, kBitsOf<PrimT<T>>);
}

/// Is the call above. This path is defined to ignore `enhancedParams`.
template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& intriParams,
              const DataCopyEnhancedParams& /*enhancedParams*/) {
  DataCopy(dst, src, intriParams);
}

/// Copies `count` elements from one on-chip tensor to another. The length is rounded down to whole 32-byte blocks.
template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace belay::detail;
  CopyWholeBlocks(AddressOf(dst), AddressOf(src), count, kBitsOf<PrimT<T>>);
}

/// Copies up to 4095 bursts from one on-chip tensor to another. The length and the gaps count 32-byte blocks, and a gap
/// runs from the end of one burst to the start of the next. The length and the destination gap count 64 bytes in the
/// bias table (32 on dav-3510), and 128 in the fixpipe buffer.
template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& repeatParams) {
  using namespace belay::detail;
  CopyBursts(AddressOf(dst), AddressOf(src), repeatParams, kBitsOf<PrimT<T>>);
}

/// With BLOCK_MODE_MATRIX, copies from L1 to L0C on dav-2201: the length and the destination gap count fractals of 16
/// by 16 elements. The other paths are defined to ignore `enhancedParams`.
template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& intriParams,
              const DataCopyEnhancedParams& enhancedParams) {
  using namespace belay::detail;
  if (AddressOf(dst).memory == Memory::kL0C && enhancedParams.blockMode == BlockMode::BLOCK_MODE_MATRIX)
    return CopyFractals(AddressOf(dst), AddressOf(src), intriParams, kBitsOf<PrimT<T>>);
  DataCopy(dst, src, intriParams);
}

template <typename T, typename U>
void DataCopy(const LocalTensor<T>&, const LocalTensor<U>&, const DataCopyParams&, const DataCopyEnhancedParams&) {
  static_assert(belay::detail::kRefused<T>, "DataCopy does not convert between L0C and UB on " BELAY_ARCH_NAME
                                            "; use Fixpipe. Belay does not convert on the way from L1 to L0C either");
}

}  // namespace AscendC
