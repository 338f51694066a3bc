// How the iterative calls treat subnormals, on tensors and on registers alike. Only an algorithm whose name ends in
// FTZ_FALSE keeps them, and FAST_INVERSE.
#pragma once

namespace AscendC {

#define BELAY_ALGORITHMS(Name, NAME, ...)                                  \
  enum class Name##Algo{INTRINSIC, __VA_ARGS__, PRECISION_1ULP_FTZ_FALSE}; \
  struct Name##Config {                                                    \
    Name##Algo algo = Name##Algo::INTRINSIC;                               \
  };                                                                       \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG

BELAY_ALGORITHMS(Exp, EXP, PRECISION_1ULP_FTZ_TRUE);
BELAY_ALGORITHMS(Ln, LN, PRECISION_1ULP_FTZ_TRUE);
BELAY_ALGORITHMS(Log, Log, PRECISION_1ULP_FTZ_TRUE);
BELAY_ALGORITHMS(Log2, Log2, PRECISION_1ULP_FTZ_TRUE);
BELAY_ALGORITHMS(Log10, Log10, PRECISION_1ULP_FTZ_TRUE);
BELAY_ALGORITHMS(Reciprocal, RECIPROCAL, PRECISION_1ULP_FTZ_TRUE);
BELAY_ALGORITHMS(Sqrt, SQRT, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE);
BELAY_ALGORITHMS(Rsqrt, RSQRT, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE);
BELAY_ALGORITHMS(Div, DIV, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_TRUE,
                 PRECISION_0ULP_FTZ_FALSE);
#undef BELAY_ALGORITHMS

}  // namespace AscendC
