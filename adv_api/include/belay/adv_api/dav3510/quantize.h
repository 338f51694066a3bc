// Quantisation by tensor, channel, token or group. The source is `m` rows of `n` elements, which fill whole blocks.
// Its parameters are one, one for each column, one for each row, or one for each group of `groupSize` along axis
// `kDim`. None of these uses scratch space.
#pragma once

#include "belay/adv_api/detail/rescale.h"
#include "belay/adv_api/quantization/anti_quant.h"
#include "belay/adv_api/quantization/dequant.h"
#include "belay/adv_api/quantization/quant.h"

namespace AscendC {

enum class QuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
enum class DequantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
enum class AntiQuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };

// The older calls take only PER_TOKEN and PER_GROUP.
// clang-format off
enum class AscendQuantPolicy : int32_t {
  PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP };
enum class AscendAntiQuantPolicy : int32_t {
  PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP };
enum class AscendDeQuantPolicy : int32_t { PER_TOKEN, PER_GROUP, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP };
// clang-format on

struct QuantizeConfig {
  QuantizePolicy policy;
  bool hasOffset;
  RoundMode roundMode = RoundMode::CAST_RINT;
  int32_t kDim = 1;
};

struct DequantizeConfig {
  DequantizePolicy policy;
  bool hasOffset = false;  ///< Reserved.
  int32_t kDim = 1;
};

struct AntiQuantizeConfig {
  AntiQuantizePolicy policy;
  bool hasOffset;
  int32_t kDim = 1;
};

struct AscendDeQuantConfig {
  bool hasOffset;  ///< Reserved.
  int32_t kDim = 1;
};

struct AscendAntiQuantConfig {
  bool hasOffset;
  bool isTranspose;  ///< Puts the groups on the other axis.
  int32_t kDim = 1;
};

struct QuantizeParams {
  uint32_t m, n, groupSize = 0;
};
using DequantizeParams = QuantizeParams;
using AntiQuantizeParams = QuantizeParams;

/// `calCount`, a multiple of `n`, says how many of the `m` rows count.
struct AscendQuantParam {
  uint32_t m, n, calCount, groupSize = 0;
};
using AscendDeQuantParam = AscendQuantParam;
using AscendAntiQuantParam = AscendQuantParam;

}  // namespace AscendC

namespace belay::detail {

inline constexpr TypeSupport kQuantizedTypes =
    OnBothChips(kFp8Types | kFp4Types | TypeSet{DataType::kInt8, DataType::kHiFloat8});

template <typename T>
QuantParameter ParameterOf(const T& parameter) {
  if constexpr (std::is_convertible_v<T, AnyTensor>) {
    return parameter;
  } else {
    return static_cast<float>(parameter);
  }
}

/// Every policy that is in use numbers its cases as QuantizePolicy does.
template <typename Policy>
Sharing SharingOf(Policy policy, int32_t axis, uint32_t group_size) {
  if (policy == Policy::PER_GROUP) CheckRange("kDim", axis, 0, 1);
  const Sharing sharings[] = {
      {Sharing::kAll, Sharing::kAll}, {Sharing::kAll, 1}, {1, Sharing::kAll}, Sharing::OfGroups(group_size, axis == 1)};
  return sharings[static_cast<int>(policy)];
}

template <auto kPolicy>
constexpr AscendC::QuantizePolicy ByTokenOrGroup() {
  constexpr bool kIsByToken = kPolicy == decltype(kPolicy)::PER_TOKEN;
  static_assert(kIsByToken || kPolicy == decltype(kPolicy)::PER_GROUP, "the policy must be PER_TOKEN or PER_GROUP");
  return kIsByToken ? AscendC::QuantizePolicy::PER_TOKEN : AscendC::QuantizePolicy::PER_GROUP;
}

inline AscendC::QuantizeParams CountedRows(const AscendC::AscendQuantParam& para) {
  if (para.n == 0 || para.calCount % para.n != 0)
    Fail(FindingKind::kBadParameter, "calCount is %u, and must be a multiple of n, which is %u", para.calCount, para.n);
  return {para.calCount / para.n, para.n, para.groupSize};
}

template <typename Dst, typename Src, typename Scale, typename Offset>
void RunQuantize(const AscendC::QuantizeConfig& config, const AscendC::LocalTensor<Dst>& dst,
                 const AscendC::LocalTensor<Src>& src, const Scale& scale, const Offset& offset,
                 const AscendC::QuantizeParams& params) {
  BELAY_REQUIRE_TYPE(Quantize, Dst, kQuantizedTypes);
  BELAY_REQUIRE_TYPE(Quantize, Src, OnBothChips(kFloatTypes));
  const bool has_offset = config.hasOffset && !kFp4Types.Contains(kDataTypeOf<Dst>);
  RunRoutine(RescaleCall{dst, src, ParameterOf(scale), ParameterOf(offset),
                         has_offset ? OffsetStep::kAfterScale : OffsetStep::kNone, params.m, params.n,
                         SharingOf(config.policy, config.kDim, params.groupSize),
                         RoundingOf(static_cast<CastMode>(config.roundMode))});
}

template <typename Policy, typename Dst, typename Src, typename Scale>
void RunDequantize(Policy policy, int32_t axis, const AscendC::LocalTensor<Dst>& dst,
                   const AscendC::LocalTensor<Src>& src, const Scale& scale, const AscendC::QuantizeParams& params) {
  BELAY_REQUIRE_TYPE(Dequantize, Dst, OnBothChips(kFloatTypes));
  BELAY_REQUIRE_TYPE(Dequantize, Src, (OnBothChips({DataType::kInt32, DataType::kFloat})));
  RunRoutine(RescaleCall{dst, src, ParameterOf(scale), 0.0F, OffsetStep::kNone, params.m, params.n,
                         SharingOf(policy, axis, params.groupSize)});
}

template <typename Policy, typename Dst, typename Src, typename Scale, typename Offset>
void RunAntiQuantize(Policy policy, int32_t axis, bool has_offset, const AscendC::LocalTensor<Dst>& dst,
                     const AscendC::LocalTensor<Src>& src, const Scale& scale, const Offset& offset,
                     const AscendC::QuantizeParams& params) {
  BELAY_REQUIRE_TYPE(AntiQuantize, Dst, OnBothChips(kFloatTypes));
  BELAY_REQUIRE_TYPE(AntiQuantize, Src, kQuantizedTypes);
  RunRoutine(
      RescaleCall{dst, src, ParameterOf(scale), ParameterOf(offset),
                  has_offset && !kFp4Types.Contains(kDataTypeOf<Src>) ? OffsetStep::kBeforeScale : OffsetStep::kNone,
                  params.m, params.n, SharingOf(policy, axis, params.groupSize)});
}

}  // namespace belay::detail

namespace AscendC {

/// Computes dst = src * scale + offset. The 4-bit floats take no offset.
template <const QuantizeConfig& config, typename DstT, typename SrcT, typename ScaleT, typename OffsetT>
void Quantize(const LocalTensor<DstT>& dstTensor, const LocalTensor<SrcT>& srcTensor, const ScaleT& scale,
              const OffsetT& offset, const QuantizeParams& params) {
  belay::detail::RunQuantize(config, dstTensor, srcTensor, scale, offset, params);
}

template <const QuantizeConfig& config, typename DstT, typename SrcT, typename ScaleT, typename OffsetT>
void Quantize(const LocalTensor<DstT>& dstTensor, const LocalTensor<SrcT>& srcTensor,
              const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, const ScaleT& scale, const OffsetT& offset,
              const QuantizeParams& params) {
  Quantize<config>(dstTensor, srcTensor, scale, offset, params);
}

/// Computes dst = src * scale.
template <const DequantizeConfig& config, typename DstT, typename SrcT, typename ScaleT, typename OffsetT>
void Dequantize(const LocalTensor<DstT>& dstTensor, const LocalTensor<SrcT>& srcTensor, const ScaleT& scale,
                const OffsetT& /*offset*/, const DequantizeParams& params) {
  static_assert(!config.hasOffset, "Dequantize takes no offset");
  belay::detail::RunDequantize(config.policy, config.kDim, dstTensor, srcTensor, scale, params);
}

/// Computes dst = (src + offset) * scale. The 4-bit floats take no offset.
template <const AntiQuantizeConfig& config, typename DstT, typename SrcT, typename ScaleT, typename OffsetT>
void AntiQuantize(const LocalTensor<DstT>& dstTensor, const LocalTensor<SrcT>& srcTensor, const ScaleT& scale,
                  const OffsetT& offset, const AntiQuantizeParams& params) {
  belay::detail::RunAntiQuantize(config.policy, config.kDim, config.hasOffset, dstTensor, srcTensor, scale, offset,
                                 params);
}

#define BELAY_WITH_SCRATCH(Name)                                                                                  \
  template <const Name##Config& config, typename DstT, typename SrcT, typename ScaleT, typename OffsetT>          \
  void Name(const LocalTensor<DstT>& dstTensor, const LocalTensor<SrcT>& srcTensor, const ScaleT& scale,          \
            const OffsetT& offset, const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, const Name##Params& params) { \
    Name<config>(dstTensor, srcTensor, scale, offset, params);                                                    \
  }
BELAY_WITH_SCRATCH(Dequantize)
BELAY_WITH_SCRATCH(AntiQuantize)
#undef BELAY_WITH_SCRATCH

/// Is AscendQuant with both of its types named.
template <typename Dst, typename Src, bool isReuseSource = false, typename... Arguments>
void AscendQuant(const LocalTensor<Dst>& dst, const LocalTensor<std::enable_if_t<true, Src>>& src,
                 const Arguments&... arguments) {
  AscendQuant<Src, isReuseSource, ASCEND_QUANT_DEFAULT_CFG>(dst, src, arguments...);
}

/// `offset` is a tensor or a scalar.
template <typename Dst, typename Src, typename Scale, bool isReuseSource, const AscendQuantConfig& config,
          const AscendQuantPolicy& policy, typename Offset>
void AscendQuant(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, const LocalTensor<Scale>& scale,
                 const Offset& offset, const AscendQuantParam& para) {
  using namespace belay::detail;
  RunQuantize({ByTokenOrGroup<policy>(), config.hasOffset, config.roundMode, config.kDim}, dst, src, scale, offset,
              CountedRows(para));
}

template <typename Dst, typename Src, typename Scale, bool isReuseSource, const AscendQuantConfig& config,
          const AscendQuantPolicy& policy, typename Offset>
void AscendQuant(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src,
                 const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, const LocalTensor<Scale>& scale, const Offset& offset,
                 const AscendQuantParam& para) {
  AscendQuant<Dst, Src, Scale, isReuseSource, config, policy>(dst, src, scale, offset, para);
}

/// Computes dst = src * scale, with a scale for each token or group. `config.hasOffset` must be false.
template <typename Dst, typename Src, typename Scale, const AscendDeQuantConfig& config,
          const AscendDeQuantPolicy& policy>
void AscendDequant(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, const LocalTensor<Scale>& scale,
                   const LocalTensor<Scale>& /*offset*/, const AscendDeQuantParam& para) {
  using namespace belay::detail;
  static_assert(!config.hasOffset, "AscendDequant takes no offset");
  RunDequantize(ByTokenOrGroup<policy>(), config.kDim, dst, src, scale, CountedRows(para));
}

/// Computes dst = (src + offset) * scale, with a scale and an offset for each token or group.
template <typename Dst, typename Src, typename Scale, const AscendAntiQuantConfig& config,
          const AscendAntiQuantPolicy& policy>
void AscendAntiQuant(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, const LocalTensor<Scale>& scale,
                     const LocalTensor<Scale>& offset, const AscendAntiQuantParam& para) {
  using namespace belay::detail;
  RunAntiQuantize(ByTokenOrGroup<policy>(), config.isTranspose ? 1 - config.kDim : config.kDim, config.hasOffset, dst,
                  src, scale, offset, CountedRows(para));
}

#define BELAY_WITH_SCRATCH(Name, Prefix)                                                                            \
  template <typename Dst, typename Src, typename Scale, const Prefix##Config& config, const Prefix##Policy& policy> \
  void Name(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, const LocalTensor<Scale>& scale,              \
            const LocalTensor<Scale>& offset, const LocalTensor<uint8_t>& /*sharedTmpBuffer*/,                      \
            const Prefix##Param& para) {                                                                            \
    Name<Dst, Src, Scale, config, policy>(dst, src, scale, offset, para);                                           \
  }
BELAY_WITH_SCRATCH(AscendDequant, AscendDeQuant)
BELAY_WITH_SCRATCH(AscendAntiQuant, AscendAntiQuant)
#undef BELAY_WITH_SCRATCH

/// From 4-bit floats, with a scale for every 32 along k.
template <typename Src, typename Dst, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, const LocalTensor<fp8_e8m0_t>& scale,
                     uint32_t k, const AntiQuantShapeInfo& /*shapeInfo*/ = {}) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(AscendAntiQuant, Src, OnBothChips(kFp4Types));
  CheckRange("k", k, 1, UINT32_MAX);
  const uint32_t n = src.GetSize() / k;
  RunAntiQuantize(QuantizePolicy::PER_GROUP, isTranspose, false, dst, src, scale, 0,
                  {isTranspose ? n : k, isTranspose ? k : n, 32});
}

template <typename Src, typename Dst, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, const LocalTensor<fp8_e8m0_t>& scale,
                     const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, uint32_t k,
                     const AntiQuantShapeInfo& shapeInfo = {}) {
  AscendAntiQuant<Src, Dst, isTranspose>(dst, src, scale, k, shapeInfo);
}

}  // namespace AscendC
