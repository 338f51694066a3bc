// The mean and variance of a row that arrives in pieces. Each column keeps a running mean and a sum of squared
// deviations, which WelfordFinalize combines.
#pragma once

#include "belay/adv_api/detail/routine.h"

namespace AscendC {

struct WelfordUpdateConfig {
  constexpr WelfordUpdateConfig(bool keeps_the_rest) : isInplace(keeps_the_rest) {}

  bool isInplace;  ///< Whether the outputs take the inputs' values beyond `abComputeLength`.
};

inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {false};

struct WelfordUpdateParam {
  uint32_t rnLength;                   ///< Must be 1.
  uint32_t abLength, abComputeLength;  ///< The columns in all, and those that this piece has.
  float nRec;                          ///< 1 / the number of this piece.
};

struct WelfordFinalizePara {
  uint32_t rnLength, abLength;  ///< The pieces, and their columns.
  /// If the last piece was short: the values that each of the first columns has seen, and then each of the others.
  uint32_t headCount, headCountLength, tailCount, tailCountLength;
  float abRec, rRec;  ///< 1 / abLength, and 1 / the number of values.
  float rRecWithCorrection = 0;
};

struct WelfordFinalizeConfig {
  constexpr WelfordFinalizeConfig(bool corrects) : isCorrection(corrects) {}

  bool isCorrection;  ///< Whether the variance takes `rRecWithCorrection` for `rRec`, as dav-3510 allows.
};

inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG = {false};

}  // namespace AscendC

namespace belay::detail {

struct WelfordOperands {
  AnyTensor mean, variance, in_mean, in_variance, scratch;
};

struct WelfordUpdateCall {
  WelfordOperands operands;
  AnyTensor x;
  AscendC::WelfordUpdateParam para;
  bool copies_the_rest;
  bool reuses_source;
};

struct WelfordFinalizeCall {
  WelfordOperands operands;
  AnyTensor counts;
  AscendC::WelfordFinalizePara para;
  bool corrects;
};

BELAY_API void Run(const WelfordUpdateCall& call) noexcept;
BELAY_API void Run(const WelfordFinalizeCall& call) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Adds one piece of the row to each column's running mean and sum of squared deviations, which are float.
template <typename T, typename U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& outputMean, const LocalTensor<U>& outputVariance,
                   const LocalTensor<U>& inputMean, const LocalTensor<U>& inputVariance, const LocalTensor<T>& inputX,
                   const LocalTensor<uint8_t>& sharedTmpBuffer, const WelfordUpdateParam& para) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(WelfordUpdate, T, kStagedTypes);
  static_assert(std::is_same_v<U, float>, "WelfordUpdate keeps its statistics in float");
  RunRoutine(WelfordUpdateCall{{outputMean, outputVariance, inputMean, inputVariance, sharedTmpBuffer},
                               inputX,
                               para,
                               config.isInplace,
                               isReuseSource});
}

template <typename T, typename U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& outputMean, const LocalTensor<U>& outputVariance,
                   const LocalTensor<U>& inputMean, const LocalTensor<U>& inputVariance, const LocalTensor<T>& inputX,
                   const WelfordUpdateParam& para) {
  WelfordUpdate<T, U, isReuseSource, config>(outputMean, outputVariance, inputMean, inputVariance, inputX,
                                             belay::detail::StackScratch(), para);
}

/// Combines the statistics of the columns, and stores one mean and one variance.
template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const LocalTensor<uint8_t>& sharedTmpBuffer, const WelfordFinalizePara& para) {
  using namespace belay::detail;
  RunRoutine(WelfordFinalizeCall{
      {outputMean, outputVariance, inputMean, inputVariance, sharedTmpBuffer}, {}, para, config.isCorrection});
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const WelfordFinalizePara& para) {
  WelfordFinalize<isReuseSource, config>(outputMean, outputVariance, inputMean, inputVariance,
                                         belay::detail::StackScratch(), para);
}

/// `counts` gives the number of values that each column has seen.
template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const LocalTensor<int32_t>& counts, const LocalTensor<uint8_t>& sharedTmpBuffer,
                     const WelfordFinalizePara& para) {
  using namespace belay::detail;
  RunRoutine(WelfordFinalizeCall{
      {outputMean, outputVariance, inputMean, inputVariance, sharedTmpBuffer}, counts, para, config.isCorrection});
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const LocalTensor<int32_t>& counts, const WelfordFinalizePara& para) {
  WelfordFinalize<isReuseSource, config>(outputMean, outputVariance, inputMean, inputVariance, counts,
                                         belay::detail::StackScratch(), para);
}

}  // namespace AscendC
