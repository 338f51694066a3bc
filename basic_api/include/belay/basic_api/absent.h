// The calls that only dav-3510 has, so that other chips refuse them by name.
#pragma once

#include "belay/isa/target.h"

#if !BELAY_USES_DAV3510_HEADERS && defined(__NPU_ARCH__)

#define BELAY_ABSENT(Name)                            \
  template <typename... Types, typename... Arguments> \
  int Name(const Arguments&...) __attribute__((unavailable(#Name " does not exist on " BELAY_ARCH_NAME)));

namespace AscendC {

BELAY_ABSENT(Neg)
BELAY_ABSENT(Prelu)
BELAY_ABSENT(Mull)
BELAY_ABSENT(AbsSub)
BELAY_ABSENT(ExpSub)
BELAY_ABSENT(MulsCast)
BELAY_ABSENT(Subs)
BELAY_ABSENT(Divs)
BELAY_ABSENT(Ands)
BELAY_ABSENT(Ors)
BELAY_ABSENT(Scatter)
BELAY_ABSENT(Interleave)
BELAY_ABSENT(DeInterleave)
BELAY_ABSENT(AtomicAdd)
BELAY_ABSENT(AtomicMax)
BELAY_ABSENT(AtomicMin)
BELAY_ABSENT(AtomicCas)
BELAY_ABSENT(AtomicExch)
BELAY_ABSENT(AllocMutexID)
BELAY_ABSENT(ReleaseMutexID)
BELAY_ABSENT(SetLoopModePara)
BELAY_ABSENT(ResetLoopModePara)
BELAY_ABSENT(NdDmaDci)
BELAY_ABSENT(MmadMx)
BELAY_ABSENT(LoadDataWithStride)
BELAY_ABSENT(SetLoadDataRepeatWithStride)
BELAY_ABSENT(DataCopyL1ToUB)
BELAY_ABSENT(GetSsbufBaseAddr)

}  // namespace AscendC

#undef BELAY_ABSENT
#endif
