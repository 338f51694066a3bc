// The template arguments of register calls.
#pragma once

#include "belay/basic_api/vector/cast.h"
#include "belay/basic_api/vector/compare.h"
#include "belay/basic_api/vector/precision.h"
#include "belay/basic_api/vector/reduce.h"

namespace AscendC::Reg {

/// Stands for the element type of the registers that a call is given.
struct DefaultType {};

/// What a call does with the inactive lanes of its destination. UNKNOWN zeroes them too.
enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };
enum class HighLowPart { LOWEST, HIGHEST };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class StoreMode { NOSTORED, STORED };
enum class RoundControl { NO_ROUND, ROUND };
enum class PairReduce { SUM };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class HistogramsBinType { BIN0, BIN1, BIN2, BIN3, BIN4, BIN5, BIN6, BIN7 };
using AscendC::ReduceType;

/// The part of each wide lane that the narrower type of a conversion takes.
enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
/// Has an effect only while bit 60 of CTRL is clear.
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };

struct CastTrait {
  RegLayout layoutMode{RegLayout::UNKNOWN};
  SatMode satMode{SatMode::UNKNOWN};
  MaskMergeMode mrgMode{MaskMergeMode::UNKNOWN};
  RoundMode roundMode{RoundMode::UNKNOWN};
};
inline constexpr CastTrait castTrait;

// A pointer to one of these may replace the MaskMergeMode of its call.
#define BELAY_SPECIFIC_MODE(Name, ...)             \
  struct Name##SpecificMode {                      \
    MaskMergeMode mrgMode{MaskMergeMode::ZEROING}; \
    __VA_ARGS__                                    \
    Name##Algo algo{};                             \
  }
BELAY_SPECIFIC_MODE(Exp);
BELAY_SPECIFIC_MODE(Ln);
BELAY_SPECIFIC_MODE(Log);
BELAY_SPECIFIC_MODE(Log2);
BELAY_SPECIFIC_MODE(Log10);
BELAY_SPECIFIC_MODE(Div, bool precisionMode = false;);
BELAY_SPECIFIC_MODE(Sqrt, bool precisionMode = false;);
#undef BELAY_SPECIFIC_MODE

enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = DIST_US };

// clang-format off
enum class LoadDist {
  DIST_NORM, DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32,
  DIST_US_B8 = 6, DIST_US_B16, DIST_DS_B8, DIST_DS_B16, DIST_BDINTLV, DIST_DINTLV_B8, DIST_DINTLV_B16,
  DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_BLK, DIST_E2B_B16, DIST_E2B_B32, DIST_UNPACK_B32, DIST_DINTLV_B32,
  DIST_UNPACK4_B8, DIST_SPLT4CHN_B8, DIST_SPLT2CHN_B8, DIST_SPLT2CHN_B16,
};

enum class StoreDist {
  DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32, DIST_FIRST_ELEMENT_B8, DIST_FIRST_ELEMENT_B16, DIST_FIRST_ELEMENT_B32,
  DIST_PACK_B16, DIST_PACK_B32, DIST_INTLV_B8, DIST_INTLV_B16, DIST_PACK_B64, DIST_INTLV_B32, DIST_PACK4_B32,
  DIST_MRG4CHN_B8, DIST_MRG2CHN_B8, DIST_MRG2CHN_B16, DIST_NORM,
};
// clang-format on

}  // namespace AscendC::Reg

namespace AscendC {

// The widening and the narrowing cast of even lanes, under the names that kernels borrow from the vendor's library.
inline constexpr Reg::CastTrait layoutZMrgZ = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN, Reg::MaskMergeMode::ZEROING,
                                               RoundMode::UNKNOWN};
inline constexpr Reg::CastTrait LayoutZMrgZRndRSatNS = {Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                                        Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

}  // namespace AscendC
