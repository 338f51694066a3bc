// A copy within UB under the vector mask.
#pragma once

#include "belay/basic_api/copy/params.h"
#include "belay/basic_api/vector/detail/lanes.h"
#include "belay/isa/copy.h"
#include "belay/machine/target.h"

namespace belay::detail {

/// In counter mode `lanes` are those of each of the `repeats`.
BELAY_API void CopyLanes(Address dst, Address src, const Lanes& lanes, uint32_t repeats,
                         const AscendC::CopyRepeatParams& strides, uint32_t element_bits) noexcept;

template <bool kSetsMask, typename T, typename Mask>
void IssueCopy(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, Mask mask, uint8_t repeats,
               const AscendC::CopyRepeatParams& strides) {
  using Element = AscendC::PrimT<T>;
  static_assert(Takes<Element>(kVectorCopyTypes), "Copy does not take this element type on " BELAY_ARCH_NAME);
  MarkReaches<Unit::kVector>();
  CopyLanes(AddressOf(dst), AddressOf(src), LowerMask<kSetsMask>(mask, repeats, LanesOfTypes<T>()), repeats, strides,
            kBitsOf<Element>);
}

}  // namespace belay::detail

namespace AscendC {

/// Unlike other vector calls, in counter mode `mask` counts the elements of each repeat, and `repeatTime` applies.
template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t mask, uint8_t repeatTime,
          const CopyRepeatParams& repeatParams) {
  belay::detail::IssueCopy<isSetMask>(dst, src, mask, repeatTime, repeatParams);
}

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint64_t mask[], uint8_t repeatTime,
          const CopyRepeatParams& repeatParams) {
  belay::detail::IssueCopy<isSetMask>(dst, src, mask, repeatTime, repeatParams);
}

}  // namespace AscendC
