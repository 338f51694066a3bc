// Which algorithm dav-3510 computes a function by. Here all are equally exact, and differ only in subnormals.
#pragma once

#include "belay/isa/target.h"

#define BELAY_PRECISION_CONFIG(Name, kDefault, ...) \
  enum class Name##Algo{INTRINSIC, __VA_ARGS__};    \
  struct Name##Config {                             \
    Name##Algo algo = Name##Algo::INTRINSIC;        \
  };                                                \
  inline constexpr Name##Config kDefault = {};

namespace AscendC {

BELAY_PRECISION_CONFIG(Exp, DEFAULT_EXP_CONFIG, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
BELAY_PRECISION_CONFIG(Ln, DEFAULT_LN_CONFIG, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
BELAY_PRECISION_CONFIG(Log, DEFAULT_Log_CONFIG, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
BELAY_PRECISION_CONFIG(Log2, DEFAULT_Log2_CONFIG, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
BELAY_PRECISION_CONFIG(Log10, DEFAULT_Log10_CONFIG, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
BELAY_PRECISION_CONFIG(Reciprocal, DEFAULT_RECIPROCAL_CONFIG, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
BELAY_PRECISION_CONFIG(Sqrt, DEFAULT_SQRT_CONFIG, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE,
                       PRECISION_1ULP_FTZ_FALSE)
BELAY_PRECISION_CONFIG(Rsqrt, DEFAULT_RSQRT_CONFIG, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE,
                       PRECISION_1ULP_FTZ_FALSE)
BELAY_PRECISION_CONFIG(Div, DEFAULT_DIV_CONFIG, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_TRUE,
                       PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE)

}  // namespace AscendC

#undef BELAY_PRECISION_CONFIG

namespace belay::detail {

/// Whether the algorithm takes subnormal operands and results as zero. dav-2201 has one algorithm, which keeps them.
template <typename Algo>
constexpr bool Flushes(Algo algo) {
  bool flushes = algo == Algo::INTRINSIC || algo == Algo::PRECISION_1ULP_FTZ_TRUE;
  if constexpr (std::is_same_v<Algo, AscendC::DivAlgo>)
    flushes = algo != Algo::PRECISION_0ULP_FTZ_FALSE && algo != Algo::PRECISION_1ULP_FTZ_FALSE;
  return kTargetChip.has_flushing_algorithms && flushes && !(BELAY_VECTORS_KEEP_SUBNORMALS && algo == Algo::INTRINSIC);
}

}  // namespace belay::detail
