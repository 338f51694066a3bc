// The copies between global memory and UB, on raw pointers. They are undocumented, and operators call them all the
// same.
#pragma once

#include "belay/basic_api/copy/data_copy.h"
#include "belay/basic_api/copy/data_copy_pad.h"

namespace belay::detail {

inline Address InUb(const void* pointer) { return AddressOfPointer(Memory::kUb, pointer); }
inline Address InGlobalMemory(const void* pointer) { return AddressOfPointer(Memory::kGlobal, pointer); }

}  // namespace belay::detail

namespace AscendC {

/// Is DataCopy from global memory to UB. The length and the gaps count 32-byte blocks.
template <typename T>
void DataCopyGM2UBImpl(T* dst, T* src, const DataCopyParams& params) {
  using namespace belay::detail;
  CopyBursts(InUb(dst), InGlobalMemory(src), params, kBitsOf<T>);
}

/// Is DataCopy from UB to global memory. The length and the gaps count 32-byte blocks.
template <typename T>
void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& params) {
  using namespace belay::detail;
  CopyBursts(InGlobalMemory(dst), InUb(src), params, kBitsOf<T>);
}

/// Is DataCopyPad from global memory to UB. The length counts bytes.
template <typename T>
void DataCopyPadGm2UBImpl(T* dst, T* src, const DataCopyParams& params, const DataCopyPadParams& padding) {
  using namespace belay::detail;
  LoadPadded(InUb(dst), InGlobalMemory(src), BurstsOf(params), padding, PaddedElementBytes<T>());
}

template <typename T>
void DataCopyPadGm2UBImpl(T* dst, T* src, const DataCopyExtParams& params, const DataCopyPadExtParams<T>& padding) {
  using namespace belay::detail;
  LoadPadded(InUb(dst), InGlobalMemory(src), BurstsOf(params),
             {padding.isPad, padding.leftPadding, padding.rightPadding, Scalar::Of(padding.paddingValue).bits},
             PaddedElementBytes<T>());
}

/// Is DataCopyPad from UB to global memory. `params` is a DataCopyExtParams or a DataCopyParams.
template <typename T, typename Params = DataCopyExtParams>
void DataCopyPadUB2GMImpl(T* dst, T* src, const Params& params) {
  using namespace belay::detail;
  StoreUnpadded(InGlobalMemory(dst), InUb(src), BurstsOf(params), PaddedElementBytes<T>());
}

}  // namespace AscendC
