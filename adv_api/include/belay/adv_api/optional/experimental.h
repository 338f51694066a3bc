// The routines that the vendor calls experimental. They exist on dav-3510, and use no scratch space.
#pragma once

#include "belay/adv_api/all.h"
#include "belay/adv_api/detail/special_functions.h"

#if !BELAY_USES_DAV3510_HEADERS
#error "BesselI0 and Ndtri do not exist on dav-2201; compile with --npu-arch=dav-3510"
#elif !defined(CANN_ASC_USE_EXPERIMENTAL)
#error "BesselI0 and Ndtri are experimental; define CANN_ASC_USE_EXPERIMENTAL"
#else

namespace AscendC::experimental {

/// Gives the modified Bessel function of the first kind and of order 0.
template <typename T, bool isReuseSource = false>
void BesselI0(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
              const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, uint32_t calCount) {
  using namespace belay::detail;
  static_assert(std::is_same_v<T, float>, "BesselI0 takes float");
  if (calCount != 0 && dstTensor.GetPhyAddr() == srcTensor.GetPhyAddr())
    Remark(Severity::kWarning, FindingKind::kBadParameter,
           "the result replaces the source, which the documentation forbids");
  MapElements(dstTensor, calCount, ModifiedBessel, ElementSource<T>(srcTensor));
}

template <typename T, bool isReuseSource = false>
void BesselI0(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, uint32_t calCount) {
  BesselI0(dstTensor, srcTensor, LocalTensor<uint8_t>(), calCount);
}

template <typename T, bool isReuseSource = false>
void BesselI0(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
              const LocalTensor<uint8_t>& sharedTmpBuffer = {}) {
  BesselI0(dstTensor, srcTensor, sharedTmpBuffer, srcTensor.GetSize());
}

/// Gives the inverse of the standard normal distribution. It is NaN outside 0 to 1.
template <typename T, bool isReuseSource = false>
void Ndtri(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, uint32_t calCount) {
  using namespace belay::detail;
  static_assert(std::is_same_v<T, float>, "Ndtri takes float");
  MapElements(dstTensor, calCount, NormalQuantile, ElementSource<T>(srcTensor));
}

template <typename T, bool isReuseSource = false>
void Ndtri(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor) {
  Ndtri(dstTensor, srcTensor, srcTensor.GetSize());
}

}  // namespace AscendC::experimental

#endif
