// Records what the caller asks for. search.cc does the rest.
#include "belay/tiling/matmul/matmul_tiling.h"

#include <algorithm>
#include <tuple>

#include "belay/chip/architecture.h"
#include "tiling/log.h"
#include "tiling/matmul/search.h"
#include "tiling/platform/figures.h"

namespace matmul_tiling {

using belay::detail::CeilDivide;
using belay::detail::Refuse;
using platform_ascendc::CoreMemType;
using platform_ascendc::PlatformAscendC;

namespace {

using Lengths = std::initializer_list<int32_t>;

PlatformInfo InfoOf(const PlatformAscendC& platform) {
  const auto size_of = [&](CoreMemType memory) {
    uint64_t size = 0;
    platform.GetCoreMemSize(memory, size);
    return size;
  };
  return {platform.GetSocVersion(), size_of(CoreMemType::L1),   size_of(CoreMemType::L0_C),
          size_of(CoreMemType::UB), size_of(CoreMemType::L0_A), size_of(CoreMemType::L0_B)};
}

uint64_t BiasTableBytes(const PlatformInfo& chip) {
  using namespace belay::detail;
  return ArchitectureOf(chip.socVersion).CapacityOf(Memory::kBias);
}

int32_t RequirePositive(const char* function, Lengths lengths) {
  return std::ranges::min(lengths) > 0 ? 0 : Refuse(function, "{} is not a positive length", std::ranges::min(lengths));
}

int32_t RequirePositiveOrUnset(const char* function, Lengths lengths) {
  const auto* bad = std::ranges::find_if(lengths, [](int32_t length) { return length <= 0 && length != -1; });
  return bad == lengths.end() ? 0 : Refuse(function, "{} is neither a positive length nor -1", *bad);
}

/// The page of SetFixSplit says that GetTiling then fails. The vendor's search has no such test, and succeeds.
void WarnOfLongBase(char name, const belay::detail::AxisRequest& asked, int32_t single) {
  const int32_t length = asked.length > 0 ? asked.length : single;
  if (asked.base.exact <= belay::detail::RoundUpTo(length, 16)) return;
  belay::detail::LogDoubt(
      "GetTiling",
      fmt::format(
          "SetFixSplit gave base{0} = {1}, and its documentation allows no more than {0} = {2}, rounded up to 16", name,
          asked.base.exact, length));
}

}  // namespace

MatmulApiTilingBase::MatmulApiTilingBase() : MatmulApiTilingBase(PlatformAscendC(nullptr)) {}
MatmulApiTilingBase::MatmulApiTilingBase(const PlatformAscendC& ascendcPlatform)
    : MatmulApiTilingBase(InfoOf(ascendcPlatform)) {}

MatmulApiTilingBase::MatmulApiTilingBase(const PlatformInfo& platform) {
  request_.chip = request_.allowed = platform;
  request_.bias_table_bytes = BiasTableBytes(platform);
}

int32_t MatmulApiTilingBase::SetAType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans) {
  request_.a = {pos, type, dataType, isTrans};
  return 0;
}

int32_t MatmulApiTilingBase::SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans) {
  request_.b = {pos, type, dataType, isTrans};
  return 0;
}

int32_t MatmulApiTilingBase::SetCType(TPosition pos, CubeFormat type, DataType dataType) {
  request_.c = {pos, type, dataType};
  return 0;
}

int32_t MatmulApiTilingBase::SetBiasType(TPosition pos, CubeFormat type, DataType dataType) {
  request_.bias = {pos, type, dataType};
  return 0;
}

int32_t MatmulApiTilingBase::EnableBias(bool isBiasIn) {
  request_.given.isBias = isBiasIn ? 1 : 0;
  return 0;
}

int32_t MatmulApiTilingBase::SetDequantType(DequantType dequantType) {
  request_.quant_vector = dequantType == DequantType::TENSOR;
  return 0;
}

int32_t MatmulApiTilingBase::SetSparse(bool isSparseIn) {
  request_.sparse = isSparseIn;
  return 0;
}

// HF32 moves the same bytes as float, so it has the same tiling.
int32_t MatmulApiTilingBase::SetMadType(MatrixMadType madType) {
  request_.is_scaled = madType == MatrixMadType::MXMODE;
  return 0;
}

int32_t MatmulApiTilingBase::SetScaleAType(TPosition scalePos, CubeFormat scaleType, bool /*isScaleTrans*/) {
  const bool is_known = scaleType == CubeFormat::ND || scaleType == CubeFormat::VECTOR;
  if (scaleType == CubeFormat::NZ || (is_known && scalePos != TPosition::TSCM)) return 0;
  return Refuse("SetScaleAType or SetScaleBType", "scales are ND, NZ or VECTOR, and in TSCM they are NZ");
}

// The shapes are kept even if refused, so that GetTiling fails too.
int32_t MatmulApiTilingBase::SetShape(int32_t m, int32_t n, int32_t k) {
  std::tie(request_.m.length, request_.n.length, request_.k.length) = std::tuple(m, n, k);
  return RequirePositiveOrUnset("SetShape", {m, n, k});
}

int32_t MatmulApiTilingBase::SetOrgShape(int32_t orgMIn, int32_t orgNIn, int32_t orgKaIn, int32_t orgKbIn) {
  auto& to = request_.given;
  std::tie(to.M, to.N, to.Ka, to.Kb) = std::tuple(orgMIn, orgNIn, orgKaIn, orgKbIn);
  return RequirePositive("SetOrgShape", {orgMIn, orgNIn, orgKaIn, orgKbIn});
}

int32_t MatmulApiTilingBase::SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  auto& to = request_.given;
  std::tie(to.ALayoutInfoB, to.ALayoutInfoS, to.ALayoutInfoN, to.ALayoutInfoG, to.ALayoutInfoD) =
      std::tuple(b, s, n, g, d);
  return RequirePositive("SetALayout", {b, s, n, g, d});
}

int32_t MatmulApiTilingBase::SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  auto& to = request_.given;
  std::tie(to.BLayoutInfoB, to.BLayoutInfoS, to.BLayoutInfoN, to.BLayoutInfoG, to.BLayoutInfoD) =
      std::tuple(b, s, n, g, d);
  return RequirePositive("SetBLayout", {b, s, n, g, d});
}

int32_t MatmulApiTilingBase::SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  auto& to = request_.given;
  std::tie(to.CLayoutInfoB, to.CLayoutInfoS1, to.CLayoutInfoN, to.CLayoutInfoG, to.CLayoutInfoS2) =
      std::tuple(b, s, n, g, d);
  return RequirePositive("SetCLayout", {b, s, n, g, d});
}

int32_t MatmulApiTilingBase::SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k) {
  if (RequirePositive("SetBatchInfoForNormal", {batchA, batchB, m, n, k}) != 0) return -1;
  SetALayout(batchA, m, 1, 1, k);
  SetBLayout(batchB, n, 1, 1, k);
  SetCLayout(std::max(batchA, batchB), m, 1, 1, n);
  return SetBatchNum(std::max(batchA, batchB));
}

int32_t MatmulApiTilingBase::SetBatchNum(int32_t batch) {
  request_.given.BatchNum = batch;
  return RequirePositive("SetBatchNum", {batch});
}

int32_t MatmulApiTilingBase::SetFixSplit(int32_t baseMIn, int32_t baseNIn, int32_t baseKIn) {
  std::tie(request_.m.base.exact, request_.n.base.exact, request_.k.base.exact) = std::tuple(baseMIn, baseNIn, baseKIn);
  return RequirePositiveOrUnset("SetFixSplit", {baseMIn, baseNIn, baseKIn});
}

int32_t MatmulApiTilingBase::SetSplitRange(int32_t maxBaseM, int32_t maxBaseN, int32_t maxBaseK, int32_t minBaseM,
                                           int32_t minBaseN, int32_t minBaseK) {
  std::tie(request_.m.base.most, request_.n.base.most, request_.k.base.most) = std::tuple(maxBaseM, maxBaseN, maxBaseK);
  std::tie(request_.m.base.least, request_.n.base.least, request_.k.base.least) =
      std::tuple(minBaseM, minBaseN, minBaseK);
  return RequirePositiveOrUnset("SetSplitRange", {maxBaseM, maxBaseN, maxBaseK, minBaseM, minBaseN, minBaseK});
}

int32_t MatmulApiTilingBase::SetBufferSpace(int32_t l1Size, int32_t l0CSize, int32_t ubSize, int32_t btSize) {
  if (const int32_t least = std::min({l1Size, l0CSize, ubSize, btSize}); least < -1) {
    return Refuse("SetBufferSpace", "{} is neither a size nor -1", least);
  }
  const auto within = [](int32_t asked, uint64_t capacity) {
    return asked == -1 ? capacity : std::min<uint64_t>(asked, capacity);
  };
  request_.allowed.l1Size = within(l1Size, request_.chip.l1Size);
  request_.allowed.l0CSize = within(l0CSize, request_.chip.l0CSize);
  request_.allowed.ubSize = within(ubSize, request_.chip.ubSize);
  request_.bias_table_bytes = within(btSize, BiasTableBytes(request_.chip));
  return 0;
}

int32_t MatmulApiTilingBase::SetTraverse(MatrixTraverse traverse) {
  request_.traverse = traverse;
  return 0;
}

// Every tiling found suits both Norm and MDL, and the other two settings belong to older chips.
void MatmulApiTilingBase::SetMatmulConfigParams(const MatmulConfigParams& configParams) {
  request_.schedule = configParams.scheduleType;
  if (configParams.traverse != MatrixTraverse::NOSET) SetTraverse(configParams.traverse);
}

int64_t MatmulApiTilingBase::GetTiling(AscendC::tiling::TCubeTiling& tiling) {
  found_ = {};
  try {
    tiling = found_ = belay::detail::FindTiling(request_);
    WarnOfLongBase('M', request_.m, found_.singleCoreM);
    WarnOfLongBase('N', request_.n, found_.singleCoreN);
    return 0;
  } catch (const belay::detail::NoTiling& reason) {
    return Refuse("GetTiling", "{}", reason.what());
  }
}

int64_t MatmulApiTilingBase::GetTiling(optiling::TCubeTiling& tiling) {
  AscendC::tiling::TCubeTiling plain;
  if (GetTiling(plain) != 0) return -1;
  belay::detail::CopyTilingData(tiling, plain);
  return 0;
}

int32_t MatmulApiTilingBase::CountCores(int32_t& dim, int32_t& mDim, int32_t& nDim) const {
  if (found_.usedCoreNum == 0) return Refuse("GetCoreNum", "GetTiling must succeed first");
  dim = found_.usedCoreNum;
  mDim = CeilDivide(request_.m.length > 0 ? request_.m.length : found_.M, found_.singleCoreM);
  nDim = CeilDivide(request_.n.length > 0 ? request_.n.length : found_.N, found_.singleCoreN);
  return 0;
}

int32_t MultiCoreMatmulTiling::SetDim(int32_t dim) {
  request_.cores = dim;
  return dim > 0 ? 0 : Refuse("SetDim", "{} is not a number of cores", dim);
}

int32_t MultiCoreMatmulTiling::SetSingleShape(int32_t singleMIn, int32_t singleNIn, int32_t singleKIn) {
  std::tie(request_.m.single.exact, request_.n.single.exact, request_.k.single.exact) =
      std::tuple(singleMIn, singleNIn, singleKIn);
  return RequirePositiveOrUnset("SetSingleShape", {singleMIn, singleNIn, singleKIn});
}

int32_t MultiCoreMatmulTiling::SetSingleRange(int32_t maxM, int32_t maxN, int32_t maxK, int32_t minM, int32_t minN,
                                              int32_t minK) {
  std::tie(request_.m.single.most, request_.n.single.most, request_.k.single.most) = std::tuple(maxM, maxN, maxK);
  std::tie(request_.m.single.least, request_.n.single.least, request_.k.single.least) = std::tuple(minM, minN, minK);
  return RequirePositiveOrUnset("SetSingleRange", {maxM, maxN, maxK, minM, minN, minK});
}

int32_t MultiCoreMatmulTiling::SetAlignSplit(int32_t alignM, int32_t alignN, int32_t alignK) {
  std::tie(request_.m.single.multiple, request_.n.single.multiple, request_.k.single.multiple) =
      std::tuple(alignM, alignN, alignK);
  const int32_t least = std::min({alignM, alignN, alignK});
  return least >= -1 ? 0 : Refuse("SetAlignSplit", "{} is not an alignment", least);
}

int32_t MultiCoreMatmulTiling::GetSingleShape(int32_t& shapeM, int32_t& shapeN, int32_t& shapeK) const {
  if (found_.usedCoreNum == 0) return Refuse("GetSingleShape", "GetTiling must succeed first");
  std::tie(shapeM, shapeN, shapeK) = std::tuple(found_.singleCoreM, found_.singleCoreN, found_.singleCoreK);
  return 0;
}

}  // namespace matmul_tiling

int32_t MatmulGetTmpBufSizeV2(AscendC::tiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& bufSize) {
  bufSize.l1Size = std::max(bufSize.l1Size, tiling.shareL1Size);
  bufSize.l0cSize = std::max(bufSize.l0cSize, tiling.shareL0CSize);
  bufSize.ubSize = std::max({bufSize.ubSize, tiling.shareUbSize, 2 * tiling.transLength});
  return 0;
}

int32_t MatmulGetTmpBufSize(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& bufSize) {
  AscendC::tiling::TCubeTiling plain;
  belay::detail::CopyTilingData(plain, tiling);
  return MatmulGetTmpBufSizeV2(plain, bufSize);
}
