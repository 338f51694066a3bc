// The way out of L0C, with ReLU, conversion and a change of layout on the way. docs/cube.md gives the details.
#pragma once

#include "belay/basic_api/copy/params.h"
#include "belay/basic_api/tensor/global_tensor.h"
#include "belay/basic_api/tensor/local_tensor.h"
#include "belay/core/cube.h"
#include "belay/isa/target.h"

namespace AscendC {

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

/// Where the fixpipe puts a block in UB: all on one vector core, or half on each. These are the values of `dualDstCtl`.
enum class McgShfMode { SINGLE_DST_MODE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N, RESERVED };

struct FixpipeConfig {
  constexpr FixpipeConfig(CO2Layout layout, bool to_ub = false, bool /*reserved*/ = false)
      : format(layout), isToUB(to_ub) {}

  CO2Layout format;
  bool isToUB;
};

inline constexpr FixpipeConfig CFG_NZ = CO2Layout::NZ, CFG_ROW_MAJOR = CO2Layout::ROW_MAJOR,
                               CFG_COLUMN_MAJOR = CO2Layout::COLUMN_MAJOR;

struct FixpipeParamsV220 {
  constexpr FixpipeParamsV220() {}
  constexpr FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t src_stride, uint32_t dst_stride, bool relu)
      : nSize(columns), mSize(rows), srcStride(src_stride), dstStride(dst_stride), reluEn(relu) {}
  constexpr FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t src_stride, uint32_t dst_stride, bool relu,
                              QuantMode_t mode, int64_t scale, uint16_t matrices, uint16_t src_matrix,
                              uint16_t dst_matrix, uint8_t unit_flag, bool splits = false)
      : nSize(columns),
        mSize(rows),
        srcStride(src_stride),
        dstStride(dst_stride),
        reluEn(relu),
        quantPre(mode),
        deqScalar(static_cast<uint64_t>(scale)),
        ndNum(matrices),
        srcNdStride(src_matrix),
        dstNdStride(dst_matrix),
        unitFlag(unit_flag),
        isChannelSplit(splits) {}

  uint16_t nSize = 0, mSize = 0;
  uint16_t srcStride = 0;  ///< In rows, between strips of 16 columns: the product's m, rounded up to 16.
  uint32_t dstStride = 0;  ///< Row-major: in elements, between rows. NZ: in blocks, between strips.
  bool reluEn = false;
  QuantMode_t quantPre = NoQuant;  ///< Must match the two element types; it is never deduced.
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1, srcNdStride = 0,
           dstNdStride = 0;  ///< Row-major matrices, and their strides in KiB and in elements.
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};
using FixpipeParamsM300 = FixpipeParamsV220;
using FixpipeParamsM310 = FixpipeParamsV220;

/// FixpipeParamsV220 for DataCopy, which takes the rest from SetFixpipeNz2ndFlag, SetFixpipePreQuantFlag and
/// SetFixPipeConfig.
struct DataCopyCO12DstParams {
  constexpr DataCopyCO12DstParams() {}
  constexpr DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t dst_stride, uint16_t src_stride,
                                  QuantMode_t mode, uint8_t relu, bool splits, bool row_major)
      : nSize(columns),
        mSize(rows),
        srcStride(src_stride),
        dstStride(dst_stride),
        quantPre(mode),
        reluPre(relu),
        channelSplit(splits),
        nz2ndEn(row_major) {}

  uint16_t nSize = 0, mSize = 0, srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0, unitFlag = 0, sid = 0;
  uint8_t clipReluPre = 0, eltWiseOp = 0;  ///< For other chips.
  bool channelSplit = false, nz2ndEn = false;
};

struct QuantParams {
  constexpr QuantParams(QuantMode_t mode = NoQuant, uint64_t scale = 0) : quantPre(mode), deqScalar(scale) {}

  QuantMode_t quantPre;
  uint64_t deqScalar;
};

#if BELAY_HAS_EXTENDED_FIXPIPE
/// Row-major matrices, and their strides in rows of L0C and in elements.
struct Nz2NdParams {
  constexpr Nz2NdParams() {}
  constexpr Nz2NdParams(uint16_t matrices, uint16_t src_matrix, uint32_t dst_matrix)
      : ndNum(matrices), srcNdStride(src_matrix), dstNdStride(dst_matrix) {}

  uint16_t ndNum = 1, srcNdStride = 0;
  uint32_t dstNdStride = 0;
};
#else
struct Nz2NdParams {
  constexpr Nz2NdParams() {}
  constexpr Nz2NdParams(bool row_major, uint16_t matrices, uint16_t src_matrix, uint16_t dst_matrix, uint16_t columns)
      : nz2ndEn(row_major), ndNum(matrices), srcNdStride(src_matrix), dstNdStride(dst_matrix), originalNSize(columns) {}

  bool nz2ndEn = false;
  uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0, originalNSize = 0;
};

/// The oldest spelling: strips of a length in blocks, with gaps between them.
template <typename T = int32_t>
struct FixpipeParams {
  constexpr FixpipeParams() {}
  constexpr FixpipeParams(uint16_t strips, uint16_t length, uint16_t src_gap, uint32_t dst_gap)
      : cburstNum(strips), burstLen(length), srcStride(src_gap), dstStride(dst_gap) {}

  uint16_t cburstNum = 1, burstLen = 1, srcStride = 0;
  uint32_t dstStride = 0;
  QuantParams quantParams;
  Nz2NdParams nz2ndParams;
  bool reluEn = false;
  uint8_t unitFlag = 0;
};
#endif

}  // namespace AscendC

namespace belay::detail {

struct ProductOperands {
  Address dst, src;
  DataType dst_type, src_type;
};

/// `scales` is in L1, if there are any.
BELAY_API void StoreProduct(const ProductStore& insn, const Address* scales, UbTarget target) noexcept;
BELAY_API void RunFixpipe(const ProductOperands& operands, const AscendC::FixpipeParamsV220& params, bool row_major,
                          const Address* scales) noexcept;
BELAY_API void CopyProduct(const ProductOperands& operands, const AscendC::DataCopyCO12DstParams& params) noexcept;

template <typename Destination, typename U>
ProductOperands OperandsOfFixpipe(const Destination& dst, const AscendC::LocalTensor<U>& src) {
  MarkReaches<Unit::kCube>();
  return {AddressOf(dst), AddressOfProduct(src), kDataTypeOf<typename Destination::PrimType>,
          kDataTypeOf<AscendC::PrimT<U>>};
}

template <const AscendC::FixpipeConfig& kConfig>
constexpr bool IsRowMajor() {
  static_assert(kConfig.format != AscendC::CO2Layout::COLUMN_MAJOR && (kTargetChip.couples_cores || !kConfig.isToUB),
                "with FixpipeParamsV220, Fixpipe stores neither column-major nor to UB on " BELAY_ARCH_NAME);
  return kConfig.format == AscendC::CO2Layout::ROW_MAJOR;
}

#if !BELAY_HAS_EXTENDED_FIXPIPE
template <typename U>
constexpr AscendC::FixpipeParamsV220 Modernised(const AscendC::FixpipeParams<U>& old, uint32_t dst_element_bytes) {
  const AscendC::Nz2NdParams& nd = old.nz2ndParams;
  const auto rows = static_cast<uint16_t>(old.burstLen * kBlockBytes / kProductRowBytes);
  return {nd.nz2ndEn ? nd.originalNSize : static_cast<uint16_t>(old.cburstNum * kProductColumns),
          rows,
          static_cast<uint16_t>(RoundUpTo<uint32_t>(rows, kFractalRows) + old.srcStride * kFractalRows),
          old.dstStride + (nd.nz2ndEn ? 0 : old.burstLen * dst_element_bytes / 4),
          old.reluEn,
          old.quantParams.quantPre,
          static_cast<int64_t>(old.quantParams.deqScalar),
          nd.ndNum,
          nd.srcNdStride,
          nd.dstNdStride,
          old.unitFlag};
}
#endif

}  // namespace belay::detail

namespace AscendC {

/// Stores a product from L0C to global memory. `srcStride` counts rows of L0C. `dstStride` counts elements for a row-
/// major result, and 32-byte blocks for NZ.
template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>
void Fixpipe(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& intriParams) {
  using namespace belay::detail;
  RunFixpipe(OperandsOfFixpipe(dst, src), intriParams, IsRowMajor<config>(), nullptr);
}

/// Is the call above, with a quantisation word for each column in `cbufWorkspace`, which is in L1.
template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR, typename S = uint64_t>
void Fixpipe(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& cbufWorkspace,
             const FixpipeParamsV220& intriParams) {
  using namespace belay::detail;
  static_assert(std::is_same_v<PrimT<S>, uint64_t>, "the scales of Fixpipe are uint64_t");
  const Address scales = AddressOf(cbufWorkspace);
  RunFixpipe(OperandsOfFixpipe(dst, src), intriParams, IsRowMajor<config>(), &scales);
}

/// Is the bare instruction under Fixpipe. It takes its scales and its batch from the registers that the SetFixpipe
/// calls write.
template <typename T, typename U>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& intriParams) {
  belay::detail::CopyProduct(belay::detail::OperandsOfFixpipe(dst, src), intriParams);
}

/// Stores a product from L0C to L1. On dav-2201 the result there is always NZ. `srcStride` counts rows of L0C.
/// `dstStride` counts elements for a row-major result, and 32-byte blocks for NZ.
template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>
void Fixpipe(const LocalTensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& intriParams) {
  using namespace belay::detail;
  RunFixpipe(OperandsOfFixpipe(dst, src), intriParams, IsRowMajor<config>(), nullptr);
}

/// Is the call above, with a quantisation word for each column in `cbufWorkspace`, which is in L1.
template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR, typename S = uint64_t>
void Fixpipe(const LocalTensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& cbufWorkspace,
             const FixpipeParamsV220& intriParams) {
  using namespace belay::detail;
  static_assert(std::is_same_v<PrimT<S>, uint64_t>, "the scales of Fixpipe are uint64_t");
  const Address scales = AddressOf(cbufWorkspace);
  RunFixpipe(OperandsOfFixpipe(dst, src), intriParams, IsRowMajor<config>(), &scales);
}

/// Is the bare instruction under Fixpipe. It takes its scales and its batch from the registers that the SetFixpipe
/// calls write.
template <typename T, typename U>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& intriParams) {
  belay::detail::CopyProduct(belay::detail::OperandsOfFixpipe(dst, src), intriParams);
}

#if !BELAY_HAS_EXTENDED_FIXPIPE
template <typename T, typename U, template <typename> class Destination>
void Fixpipe(const Destination<T>& dst, const LocalTensor<U>& src, const FixpipeParams<PrimT<U>>& intriParams) {
  using namespace belay::detail;
  RunFixpipe(OperandsOfFixpipe(dst, src), Modernised(intriParams, sizeof(PrimT<T>)), intriParams.nz2ndParams.nz2ndEn,
             nullptr);
}

template <typename T, typename U, template <typename> class Destination>
void Fixpipe(const Destination<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& cbufWorkspace,
             const FixpipeParams<PrimT<U>>& intriParams) {
  using namespace belay::detail;
  const Address scales = AddressOf(cbufWorkspace);
  RunFixpipe(OperandsOfFixpipe(dst, src), Modernised(intriParams, sizeof(PrimT<T>)), intriParams.nz2ndParams.nz2ndEn,
             &scales);
}
#endif

/// Sets how many row-major matrices a DataCopy from L0C stores, and their strides. `srcNdStride` is in KiB, or on
/// dav-3510 in rows of L0C.
inline void SetFixpipeNz2ndFlag(uint16_t ndNum, uint16_t srcNdStride,
                                belay::detail::CopyField<uint16_t, uint32_t> dstNdStride) {
  using namespace belay::detail;
  CurrentCore().cube.batch = {ndNum, srcNdStride, dstNdStride, kTargetChip.batch_stride_unit};
}

/// Sets the quantisation word that a DataCopy from L0C uses for all columns.
inline void SetFixpipePreQuantFlag(uint64_t config) { belay::detail::CurrentCore().cube.scale = config; }

/// Names the quantisation words in the fixpipe buffer. `isUnitFlag` also lowers every unit flag of L0C.
template <typename T, bool setRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& preData, bool isUnitFlag = false) {
  using namespace belay::detail;
  static_assert(!setRelu, "the fixpipe takes no ReLU tensor on " BELAY_ARCH_NAME);
  CurrentCore().cube.scales_offset = preData.address_.bufferAddr;
  if (isUnitFlag) Issue(ClearUnitFlags{});
}

/// The ReLU tensor is reserved.
template <typename T>
void SetFixPipeConfig(const LocalTensor<T>& /*reluPre*/, const LocalTensor<T>& quantPre, bool isUnitFlag = false) {
  SetFixPipeConfig(quantPre, isUnitFlag);
}

template <typename T>
void SetFixPipeClipRelu(T) {
  static_assert(belay::detail::kRefused<T>, "SetFixPipeClipRelu does not exist on " BELAY_ARCH_NAME);
}

template <typename T>
void SetFixPipeAddr(const LocalTensor<T>&, uint16_t) {
  static_assert(belay::detail::kRefused<T>, "SetFixPipeAddr does not exist on " BELAY_ARCH_NAME);
}

}  // namespace AscendC
