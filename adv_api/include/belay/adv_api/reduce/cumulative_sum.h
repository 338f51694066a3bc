// Running sums of a matrix, added in float.
#pragma once

#include "belay/adv_api/detail/routine.h"

namespace AscendC {

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
  bool isLastAxis = true, isReuseSource = false;
  bool outputLastRow = false;  ///< Whether `lastRow` receives a copy of the last row of dst.
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};

inline constexpr CumSumConfig defaultCumSumConfig = {.isLastAxis = true, .isReuseSource = false, .outputLastRow = true};

/// `outter` rows of `inner` elements, which fill whole blocks.
struct CumSumInfo {
  uint32_t outter = 0, inner = 0;
};

}  // namespace AscendC

namespace belay::detail {

struct CumSumCall {
  AnyTensor dst, last_row, src, scratch;
  AscendC::CumSumInfo shape;
  bool along_rows;
  bool adds_in_tree;
};

BELAY_API void Run(const CumSumCall& call) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Stores the running sums along each row or, without `config.isLastAxis`, down each column. Only dav-3510 has the
/// Sklansky algorithm.
template <typename T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const LocalTensor<uint8_t>& sharedTmpBuffer, const CumSumInfo& cumSumInfo) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(CumSum, T);
  static_assert(kTargetChip.has_vector_registers || config.algorithm == CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE,
                "CumSum has no Sklansky algorithm on " BELAY_ARCH_NAME);
  RunRoutine(CumSumCall{dst, config.outputLastRow ? lastRow : AnyTensor(), src, sharedTmpBuffer, cumSumInfo,
                        config.isLastAxis, config.algorithm == CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY});
}

template <typename T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const CumSumInfo& cumSumInfo) {
  CumSum<T, config>(dst, lastRow, src, belay::detail::StackScratch(), cumSumInfo);
}

}  // namespace AscendC
