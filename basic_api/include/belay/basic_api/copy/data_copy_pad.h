// Copies of any length between global memory and UB.
#pragma once

#include "belay/basic_api/copy/params.h"
#include "belay/basic_api/tensor/global_tensor.h"
#include "belay/basic_api/tensor/local_tensor.h"
#include "belay/isa/copy.h"

namespace belay::detail {

template <typename Params>
constexpr Bursts BurstsOf(const Params& params) {
  return {params.blockCount, params.blockLen, params.srcStride, params.dstStride};
}

BELAY_API void LoadPadded(Address dst, Address src, const Bursts& shape, const AscendC::DataCopyPadParams& padding,
                          uint32_t element_bytes, bool is_compact = false) noexcept;
BELAY_API void StoreUnpadded(Address dst, Address src, const Bursts& shape, uint32_t element_bytes,
                             bool is_compact = false) noexcept;
BELAY_API void StoreAsNz(Address dst, Address src, const Bursts& shape, const AscendC::Nd2NzParams& params,
                         uint32_t element_bytes) noexcept;

template <AscendC::PaddingMode kMode>
constexpr bool IsCompact() {
  static_assert(kTargetChip.has_compact_padding || kMode == AscendC::PaddingMode::Normal,
                "DataCopyPad has no compact mode on " BELAY_ARCH_NAME);
  return kMode == AscendC::PaddingMode::Compact;
}

/// Also marks the kernel as one for vector cores, unless the chip has this copy into L1 too.
template <typename T>
uint32_t PaddedElementBytes() {
  constexpr uint32_t kBytes = sizeof(AscendC::PrimT<T>);
  static_assert(kBytes <= 8 && (kBytes & (kBytes - 1)) == 0, "DataCopyPad takes elements of 1, 2, 4 or 8 bytes");
  MarkReaches<kTargetChip.pads_into_l1 ? Unit::kAny : Unit::kVector>();
  return kBytes;
}

}  // namespace belay::detail

namespace AscendC {

/// Copies bursts of any length in bytes, where DataCopy takes only whole 32-byte blocks. The length and the source gap
/// are in bytes, and the destination gap in blocks. Each burst is padded to whole blocks, with its own first element if
/// no padding is asked for.
template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& dataCopyParams,
                 const DataCopyPadExtParams<PrimT<T>>& padParams) {
  using namespace belay::detail;
  LoadPadded(AddressOf(dst), AddressOf(src), BurstsOf(dataCopyParams),
             {padParams.isPad, padParams.leftPadding, padParams.rightPadding, Scalar::Of(padParams.paddingValue).bits},
             PaddedElementBytes<T>(), IsCompact<mode>());
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& dataCopyParams,
                 const DataCopyPadParams& padParams) {
  using namespace belay::detail;
  LoadPadded(AddressOf(dst), AddressOf(src), BurstsOf(dataCopyParams), padParams, PaddedElementBytes<T>(),
             IsCompact<mode>());
}

/// Copies bursts of any length from UB to global memory. The length and the destination gap are in bytes. The source
/// gap is in blocks, after a burst's last block.
template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& dataCopyParams) {
  using namespace belay::detail;
  MarkReaches<Unit::kVector>();
  StoreUnpadded(AddressOf(dst), AddressOf(src), BurstsOf(dataCopyParams), PaddedElementBytes<T>(), IsCompact<mode>());
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& dataCopyParams) {
  using namespace belay::detail;
  MarkReaches<Unit::kVector>();
  StoreUnpadded(AddressOf(dst), AddressOf(src), BurstsOf(dataCopyParams), PaddedElementBytes<T>(), IsCompact<mode>());
}

/// From UB to L1, while a Matmul object is registered. The bursts go to a workspace as they would to global memory, and
/// `nd2nzParams` describes one matrix in that workspace.
template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& dataCopyParams,
                 const Nd2NzParams& nd2nzParams) {
  using namespace belay::detail;
  StoreAsNz(AddressOf(dst), AddressOf(src), BurstsOf(dataCopyParams), nd2nzParams, PaddedElementBytes<T>());
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& dataCopyParams,
                 const Nd2NzParams& nd2nzParams) {
  using namespace belay::detail;
  StoreAsNz(AddressOf(dst), AddressOf(src), BurstsOf(dataCopyParams), nd2nzParams, PaddedElementBytes<T>());
}

/// Sets the padding of later calls whose `isPad` is false. A call whose `isPad` is true replaces it.
template <typename T, TPosition pos = TPosition::MAX>
void SetPadValue(T paddingValue) {
  using namespace belay::detail;
  static_assert(pos == TPosition::MAX || MemoryOf(pos) == Memory::kUb || kTargetChip.pads_into_l1,
                "SetPadValue applies only to copies into UB");
  CurrentCore().copy.pad = {static_cast<uint32_t>(Scalar::Of(paddingValue).bits), true};
}

}  // namespace AscendC
