// Lets one source hold the code of both kinds of core.
#pragma once

#include <cstdint>

#include "belay/core/core_state.h"

namespace AscendC {

inline constexpr int32_t MIX = 0, AIC = 1, AIV = 2;

}  // namespace AscendC

#if defined(__DAV_CUBE__) || defined(__DAV_VEC__)
#ifdef __DAV_CUBE__
constexpr int32_t g_coreType = AscendC::AIC;
#else
constexpr int32_t g_coreType = AscendC::AIV;
#endif
#define BELAY_IF_CORE_TYPE(test) constexpr(g_coreType test)
#else
// Code that belay-cc does not compile runs on both kinds, and asks.
#define BELAY_IF_CORE_TYPE(test) \
  ((belay::detail::CurrentCore().place.kind == belay::detail::CoreKind::kCube ? AscendC::AIC : AscendC::AIV) test)
#endif

/// Written `if ASCEND_IS_AIV { ... }`.
#define ASCEND_IS_AIV BELAY_IF_CORE_TYPE(== AscendC::AIV)
#define ASCEND_IS_AIC BELAY_IF_CORE_TYPE(== AscendC::AIC)
#define ASCEND_IS_NOT_AIV BELAY_IF_CORE_TYPE(!= AscendC::AIV)
#define ASCEND_IS_NOT_AIC BELAY_IF_CORE_TYPE(!= AscendC::AIC)
