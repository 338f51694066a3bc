// A copy within UB under the vector mask.
#pragma once

#include "belay/basic_api/copy/params.h"
#include "belay/basic_api/vector/detail/lanes.h"
#include "belay/isa/copy.h"
#include "belay/isa/target.h"

namespace belay::detail {

/// In counter mode `lanes` are those of each of the `repeats`.
BELAY_API void CopyLanes(Address dst, Address src, const Lanes& lanes, uint32_t repeats,
                         const AscendC::CopyRepeatParams& strides, uint32_t element_bits) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Copies the active lanes within UB, on pipe V. Unlike other vector calls, in counter mode `mask` counts the elements
/// of each repeat, and `repeatTime` applies.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, uint8_t repeatTime,
          const CopyRepeatParams& repeatParams) {
  using namespace belay::detail;
  static_assert(Takes<PrimT<T>>(kVectorCopyTypes), "Copy does not take this element type on " BELAY_ARCH_NAME);
  MarkReaches<Unit::kVector>();
  CopyLanes(AddressOf(dst), AddressOf(src), LowerMask<isSetMask>(mask, repeatTime, LanesOfTypes<T>()), repeatTime,
            repeatParams, kBitsOf<PrimT<T>>);
}

}  // namespace AscendC
