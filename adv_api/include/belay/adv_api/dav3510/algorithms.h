// On dav-3510 a template parameter chooses between a quick and an accurate way to compute some functions. Belay has one
// way, which is at least as accurate as either.
#pragma once

#include "belay/adv_api/math/functions.h"
#include "belay/tiling_data/algorithms.h"

namespace AscendC {

enum class AtanAlgo { TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION };
enum class ErfAlgo { PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION };
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
enum class PowerAlgo { INTRINSIC, DOUBLE_FLOAT_TECH };
enum class TanhAlgo { INTRINSIC, SUBSECTION_COMPENSATION };

inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;

struct AtanConfig {
  AtanAlgo algo = AtanAlgo::TAYLOR_EXPANSION;
};
struct ErfConfig {
  ErfAlgo algo = ErfAlgo::PADE_APPROXIMATION;
};
struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
struct PowerConfig {
  PowerAlgo algo = PowerAlgo::INTRINSIC;
};
struct TanhConfig {
  TanhAlgo algo = TanhAlgo::INTRINSIC;
};

}  // namespace AscendC

namespace belay::detail {

template <typename Config>
constexpr bool IsValidAlgorithm(const Config& config) {
  if constexpr (std::is_same_v<Config, AscendC::FmodConfig>)
    return config.iterationNum >= 1 && config.iterationNum <= AscendC::FMOD_ITERATION_NUM_MAX;
  return true;
}

}  // namespace belay::detail

namespace AscendC {

#define BELAY_WITH_ALGORITHM(Name, default_config)                                               \
  inline constexpr Name##Config default_config = {};                                             \
  template <typename T, bool isReuseSource, const Name##Config& config, typename... Arguments>   \
  void Name(const LocalTensor<T>& dstTensor, const Arguments&... arguments) {                    \
    static_assert(belay::detail::IsValidAlgorithm(config), "iterationNum must be from 1 to 11"); \
    Name<T, isReuseSource>(dstTensor, arguments...);                                             \
  }

/// Each is the routine of the same name, with a `config` that chooses the device's algorithm. Belay's result is the
/// same for every choice.
///@{
BELAY_WITH_ALGORITHM(Atan, defaultAtanConfig)
BELAY_WITH_ALGORITHM(Cos, defaultCosConfig)
BELAY_WITH_ALGORITHM(Erf, defaultErfConfig)
BELAY_WITH_ALGORITHM(Fmod, DEFAULT_FMOD_CONFIG)
BELAY_WITH_ALGORITHM(Power, defaultPowerConfig)
BELAY_WITH_ALGORITHM(Sin, defaultSinConfig)
BELAY_WITH_ALGORITHM(Tanh, DEFAULT_TANH_CONFIG)
///@}

#undef BELAY_WITH_ALGORITHM

}  // namespace AscendC
