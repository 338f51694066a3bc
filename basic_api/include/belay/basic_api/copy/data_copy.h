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

}  // namespace belay::detail

#define BELAY_DATA_COPY(Destination, Source)                                                           \
  template <typename T>                                                                                \
  void DataCopy(const Destination<T>& dst, const Source<T>& src, uint32_t count) {                     \
    using namespace belay::detail;                                                                     \
    CopyWholeBlocks(AddressOf(dst), AddressOf(src), count, kBitsOf<PrimT<T>>);                         \
  }                                                                                                    \
  template <typename T>                                                                                \
  void DataCopy(const Destination<T>& dst, const Source<T>& src, const DataCopyParams& repeatParams) { \
    using namespace belay::detail;                                                                     \
    CopyBursts(AddressOf(dst), AddressOf(src), repeatParams, kBitsOf<PrimT<T>>);                       \
  }                                                                                                    \
  template <typename T>                                                                                \
  void DataCopy(const Destination<T>& dst, const Source<T>& src, const DataCopyParams& intriParams,    \
                const DataCopyEnhancedParams& /*enhancedParams*/) {                                    \
    DataCopy(dst, src, intriParams);                                                                   \
  }

namespace AscendC {

// DataCopy(dst, src, count) rounds the length down to whole 32-byte blocks; use DataCopyPad for an exact length.
// DataCopy(dst, src, params) counts the length and the gaps in blocks. The length and the destination gap are in units
// of 64 bytes for the bias table, and of 128 for the fixpipe buffer.
BELAY_DATA_COPY(LocalTensor, GlobalTensor)
BELAY_DATA_COPY(GlobalTensor, LocalTensor)
BELAY_DATA_COPY(LocalTensor, LocalTensor)

template <typename T, typename U>
void DataCopy(const LocalTensor<T>&, const LocalTensor<U>&, const DataCopyParams&, const DataCopyEnhancedParams&) {
  static_assert(belay::detail::kRefused<T>,
                "DataCopy does not convert between L0C and UB on " BELAY_ARCH_NAME "; use Fixpipe");
}

}  // namespace AscendC

#undef BELAY_DATA_COPY
