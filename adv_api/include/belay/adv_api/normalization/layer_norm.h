// output = (inputX - mean) / sqrt(variance + epsilon) * gamma + beta along each row, computed in float.
// A stored row takes whole 32-byte blocks; the means and variances are packed.
#pragma once

#include "belay/adv_api/detail/norm_calls.h"
#include "belay/isa/device_assert.h"
#include "belay/tiling_data/reduce_pattern.h"

namespace AscendC {

/// Normalises each row, and stores its mean and its variance too. The shape comes from the tiling.
template <typename T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& sharedTmpBuffer, T epsilon, const LayerNormTiling& tiling) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(LayerNorm, T);
  RemarkOnPasses(tiling, sharedTmpBuffer);
  RunRoutine(LayerNormCall{ShapeOfNorm(tiling, tiling.bsCurLength),
                           {output, inputX, gamma, beta, sharedTmpBuffer, static_cast<float>(epsilon)},
                           outputMean,
                           outputVariance,
                           {}});
}

template <typename T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, T epsilon,
               const LayerNormTiling& tiling) {
  LayerNorm<T, isReuseSource>(output, outputMean, outputVariance, inputX, gamma, beta, belay::detail::StackScratch(),
                              epsilon, tiling);
}

struct LayerNormConfig {
  bool isNoBeta = false, isNoGamma = false;
  bool isOnlyOutput = false;  ///< Must stay false.
  bool isOutputRstd = true;   ///< Otherwise `outputRstd` receives the variance.
};

inline constexpr LayerNormConfig LNCFG_NORM = {};

struct LayerNormPara {
  uint32_t aLength, rLength, rLengthWithPadding;
};

/// `outputRstd` is 1 / sqrt(variance + epsilon).
template <typename U, typename T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<float>& outputMean, const LocalTensor<float>& outputRstd,
               const LocalTensor<T>& inputX, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const LayerNormPara& para,
               const LayerNormSeparateTiling& tiling) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(LayerNorm, T, kStagedTypes);
  static_assert(std::is_same_v<U, T> || std::is_same_v<U, float>,
                "gamma and beta must be float, or of the source's type");
  static_assert(!config.isOnlyOutput, "LayerNorm does not take isOnlyOutput on " BELAY_ARCH_NAME);
  RunRoutine(LayerNormCall{{para.aLength, para.rLength, para.rLengthWithPadding, tiling.aCurLength},
                           {output, inputX, config.isNoGamma ? AnyTensor() : gamma,
                            config.isNoBeta ? AnyTensor() : beta, sharedTmpBuffer, epsilon},
                           outputMean,
                           config.isOutputRstd ? AnyTensor() : outputRstd,
                           config.isOutputRstd ? outputRstd : AnyTensor()});
}

template <typename U, typename T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<float>& outputMean, const LocalTensor<float>& outputRstd,
               const LocalTensor<T>& inputX, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LayerNormPara& para, const LayerNormSeparateTiling& tiling) {
  LayerNorm<U, T, isReuseSource, config>(output, outputMean, outputRstd, inputX, gamma, beta, epsilon,
                                         belay::detail::StackScratch(), para, tiling);
}

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;  ///< Unless -1, it repeats that of the call.
  bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};

/// Makes the configuration of a Normalize that leaves out beta, gamma or both.
constexpr NormalizeConfig GetNormalizeConfig(bool isNoBeta, bool isNoGamma) {
  return {ReducePattern::AR, -1, isNoBeta, isNoGamma};
}

inline constexpr NormalizeConfig NLCFG_NORM = GetNormalizeConfig(false, false);
inline constexpr NormalizeConfig NLCFG_NOBETA = GetNormalizeConfig(true, false);
inline constexpr NormalizeConfig NLCFG_NOGAMMA = GetNormalizeConfig(false, true);
inline constexpr NormalizeConfig NLCFG_NOOPT = GetNormalizeConfig(true, true);

struct NormalizePara {
  uint32_t aLength, rLength, rLengthWithPadding;
};

/// Is LayerNorm with a mean and a variance that are already known.
template <typename U, typename T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& output, const LocalTensor<float>& outputRstd, const LocalTensor<float>& inputMean,
               const LocalTensor<float>& inputVariance, const LocalTensor<T>& inputX, const LocalTensor<U>& gamma,
               const LocalTensor<U>& beta, const LocalTensor<uint8_t>& sharedTmpBuffer, float epsilon,
               const NormalizePara& para) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Normalize, T, kStagedTypes);
  static_assert(std::is_same_v<U, T> || std::is_same_v<U, float>,
                "gamma and beta must be float, or of the source's type");
  static_assert(config.reducePattern == ReducePattern::AR && !config.isOnlyOutput,
                "Normalize takes only ReducePattern::AR, without isOnlyOutput");
  BELAY_DEVICE_ASSERT(config.aLength != 1 || kTargetChip.has_vector_registers,
                      "the aLength of a NormalizeConfig cannot be 1 on " BELAY_ARCH_NAME);
  RunRoutine(LayerNormCall{{para.aLength, para.rLength, para.rLengthWithPadding, 0},
                           {output, inputX, config.isNoGamma ? AnyTensor() : gamma,
                            config.isNoBeta ? AnyTensor() : beta, sharedTmpBuffer, epsilon},
                           {},
                           {},
                           outputRstd,
                           inputMean,
                           inputVariance});
}

template <typename U, typename T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& output, const LocalTensor<float>& outputRstd, const LocalTensor<float>& inputMean,
               const LocalTensor<float>& inputVariance, const LocalTensor<T>& inputX, const LocalTensor<U>& gamma,
               const LocalTensor<U>& beta, float epsilon, const NormalizePara& para) {
  Normalize<U, T, isReuseSource, config>(output, outputRstd, inputMean, inputVariance, inputX, gamma, beta,
                                         belay::detail::StackScratch(), epsilon, para);
}

/// Computes the LayerNorm of src * alpha + gx. Despite its name, `rstd` receives the variance.
template <typename T, bool isReuseSrc = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& rstd,
              const LocalTensor<T>& src, const LocalTensor<T>& gx, const LocalTensor<T>& beta,
              const LocalTensor<T>& gamma, const LocalTensor<uint8_t>& sharedTmpBuffer, T alpha, T epsilon,
              const DeepNormTiling& tiling) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(DeepNorm, T);
  RunRoutine(LayerNormCall{ShapeOfNorm(tiling, tiling.bsCurLength),
                           {dst, src, gamma, beta, sharedTmpBuffer, static_cast<float>(epsilon)},
                           mean,
                           rstd,
                           {},
                           {},
                           {},
                           gx,
                           static_cast<float>(alpha)});
}

template <typename T, bool isReuseSrc = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& rstd,
              const LocalTensor<T>& src, const LocalTensor<T>& gx, const LocalTensor<T>& beta,
              const LocalTensor<T>& gamma, T alpha, T epsilon, const DeepNormTiling& tiling) {
  DeepNorm<T, isReuseSrc, isBasicBlock>(dst, mean, rstd, src, gx, beta, gamma, belay::detail::StackScratch(), alpha,
                                        epsilon, tiling);
}

/// Computes dst = src / sqrt(mean(src * src) + epsilon) * gamma along each row.
template <typename T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             const LocalTensor<uint8_t>& sharedTmpBuffer, T epsilon, const RmsNormTiling& tiling) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(RmsNorm, T);
  RemarkOnPasses(tiling);
  RunRoutine(RmsNormCall{ShapeOfNorm(tiling, tiling.mainBsLength),
                         {dst, src, gamma, {}, sharedTmpBuffer, static_cast<float>(epsilon)}});
}

template <typename T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma, T epsilon,
             const RmsNormTiling& tiling) {
  RmsNorm<T, isBasicBlock>(dst, src, gamma, belay::detail::StackScratch(), epsilon, tiling);
}

}  // namespace AscendC
