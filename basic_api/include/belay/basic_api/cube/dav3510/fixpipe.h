// Fixpipe as dav-3510 spells it, with column-major results and the path to UB.
#pragma once

#include "belay/basic_api/cube/fixpipe.h"

namespace AscendC {

/// Column-major matrices. The strides of the source are in rows of L0C: between matrices, and between their rows.
struct Nz2DnParams {
  constexpr Nz2DnParams() {}
  constexpr Nz2DnParams(uint16_t matrices, uint16_t src_matrix, uint32_t dst_matrix, uint16_t src_row)
      : dnNum(matrices), srcNzMatrixStride(src_matrix), dstDnMatrixStride(dst_matrix), srcNzC0Stride(src_row) {}

  uint16_t dnNum = 1, srcNzMatrixStride = 0;
  uint32_t dstDnMatrixStride = 0;
  uint16_t srcNzC0Stride = 0;
};

enum class ReluMode { NO_RELU, NORMAL_RELU, SCALAR_RELU, VECTOR_RELU };
enum class ClipReluMode { NOCLIP_RELU, CLIP_RELU };

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
  constexpr FixpipeParamsArch3510() {}
  constexpr FixpipeParamsArch3510(uint16_t columns, uint16_t rows, uint16_t src_stride, uint32_t dst_stride)
      : nSize(columns), mSize(rows), srcStride(src_stride), dstStride(dst_stride) {}

  uint16_t nSize = 0, mSize = 0;
  uint16_t srcStride = 0;  ///< In rows, between strips of 16 columns.
  uint32_t dstStride = 0;  ///< In elements, between rows, columns or strips.
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  bool reluEn = false, isChannelSplit = false;
  uint8_t unitFlag = 0;
  uint8_t dualDstCtl = 0;   ///< To UB: 1 gives each vector core half of the rows, and 2 half of the columns.
  bool subBlockId = false;  ///< Otherwise, the vector core that gets them all.
  std::conditional_t<format == CO2Layout::NZ, uint8_t,
                     std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>
      params = {};
  ReluMode preReluMode = ReluMode::NO_RELU;
  ClipReluMode preClipReluMode = ClipReluMode::NOCLIP_RELU;
  uint64_t reluScalar = 0, vectorRelu = 0;
};

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsC310 : FixpipeParamsArch3510<format> {
  using FixpipeParamsArch3510<format>::FixpipeParamsArch3510;
};

/// Kernels define constants of these names for themselves, so they stay out of AscendC.
namespace Impl {
inline constexpr FixpipeConfig CFG_ROW_MAJOR_UB = {CO2Layout::ROW_MAJOR, true}, CFG_NZ_UB = {CO2Layout::NZ, true};
}  // namespace Impl

}  // namespace AscendC

namespace belay::detail {

template <AscendC::CO2Layout kFormat>
void RunFixpipe(const ProductOperands& operands, const AscendC::FixpipeParamsArch3510<kFormat>& p,
                const Address* scales) {
  using AscendC::CO2Layout;
  if (!RunsHere(Unit::kCube)) return;
  CheckRange("dualDstCtl", p.dualDstCtl, 0, 2);
  CheckRange("preReluMode", static_cast<int>(p.preReluMode), 0, static_cast<int>(AscendC::ReluMode::SCALAR_RELU));
  CheckRange("preClipReluMode", static_cast<int>(p.preClipReluMode), 0, 0);
  const ProductLayout layout = ProductLayoutOf(operands.dst, kFormat != CO2Layout::NZ, p.isChannelSplit);
  ProductStore insn = {operands.dst,
                       operands.src,
                       operands.dst_type,
                       operands.src_type,
                       p.mSize,
                       p.nSize,
                       p.srcStride,
                       p.dstStride,
                       kFormat == CO2Layout::COLUMN_MAJOR ? ProductLayout::kColumns : layout,
                       p.quantPre,
                       p.reluEn || p.preReluMode == AscendC::ReluMode::NORMAL_RELU,
                       static_cast<UnitFlag>(p.unitFlag)};
  insn.stride_counts_elements = true;
  CubeRegisters& registers = CurrentCore().cube;
  if constexpr (kFormat == CO2Layout::ROW_MAJOR) {
    registers.batch = {p.params.ndNum, p.params.srcNdStride, p.params.dstNdStride, kProductRowBytes};
  } else if constexpr (kFormat == CO2Layout::COLUMN_MAJOR) {
    registers.batch = {p.params.dnNum, p.params.srcNzMatrixStride, p.params.dstDnMatrixStride, kProductRowBytes,
                       p.params.srcNzC0Stride};
  }
  if (ScalesAllColumns(p.quantPre)) registers.scale = p.deqScalar;
  if (p.preReluMode == AscendC::ReluMode::SCALAR_RELU) {
    insn.slope_kind = Slope::kScalar;
    registers.slope = static_cast<uint32_t>(p.reluScalar);
  }
  StoreProduct(insn, scales, static_cast<UbTarget>(p.dualDstCtl != 0 ? p.dualDstCtl + 1 : int{p.subBlockId}));
}

}  // namespace belay::detail

namespace AscendC {

/// Stores a product from L0C, with the parameters of dav-3510. `dst` is in global memory, L1 or UB.
template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR, template <typename> class Destination>
void Fixpipe(const Destination<T>& dst, const LocalTensor<U>& src,
             const FixpipeParamsArch3510<config.format>& intriParams) {
  belay::detail::RunFixpipe(belay::detail::OperandsOfFixpipe(dst, src), intriParams, nullptr);
}

template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR, template <typename> class Destination>
void Fixpipe(const Destination<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& cbufWorkspace,
             const FixpipeParamsArch3510<config.format>& intriParams) {
  using namespace belay::detail;
  const Address scales = AddressOf(cbufWorkspace);
  RunFixpipe(OperandsOfFixpipe(dst, src), intriParams, &scales);
}

}  // namespace AscendC
