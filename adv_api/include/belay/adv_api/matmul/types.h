// The template arguments of a Matmul, other than its configuration.
#pragma once

#include "belay/adv_api/matmul/config.h"
#include "belay/basic_api/tensor/local_tensor.h"
#include "belay/isa/target.h"

namespace AscendC {

/// Describes one operand. `ISTRANS` only permits transposing: SetTensorA and SetTensorB decide.
template <TPosition POSITION, CubeFormat FORMAT, typename TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false, TPosition SRCPOS = TPosition::GM>
struct MatmulType {
  using T = TYPE;
  static constexpr TPosition pos = POSITION, srcPos = SRCPOS;
  static constexpr CubeFormat format = FORMAT;
  static constexpr LayoutMode layout = LAYOUT;
  static constexpr bool isTrans = ISTRANS, ibShare = IBSHARE;
};

/// A transposed int8 B that holds two of every four elements along K. SetSparseIndex says which.
template <TPosition POSITION, TPosition INDEX_POSITION, CubeFormat FORMAT, typename TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false>
struct SparseMatmulType : MatmulType<POSITION, FORMAT, TYPE, ISTRANS, LAYOUT, IBSHARE> {
  static constexpr TPosition indexPosition = INDEX_POSITION;
};

/// An operand of small floats, of which each 32 along K share a scale. SetTensorScaleA or SetTensorScaleB gives those.
template <TPosition POSITION, TPosition SCALE_POSITION, CubeFormat FORMAT, typename TYPE, bool ISTRANS = false,
          TPosition SRCPOS = TPosition::GM, CubeFormat SCALE_FORMAT = FORMAT, bool SCALE_ISTRANS = ISTRANS,
          TPosition SCALE_SRCPOS = SRCPOS>
struct MatmulTypeWithScale : MatmulType<POSITION, FORMAT, TYPE, ISTRANS, LayoutMode::NONE, false, SRCPOS> {
  static constexpr TPosition scalePosition = SCALE_POSITION, srcScalePos = SCALE_SRCPOS;
  static constexpr CubeFormat scaleFormat = SCALE_FORMAT;
  static constexpr bool isScaleTrans = SCALE_ISTRANS;
};

/// The element type of L0C for operands of T.
template <typename T>
struct GetMmDstType {
  using Type = Std::conditional_t<belay::detail::IsInteger(belay::detail::kDataTypeOf<T>), int32_t, float>;
};

/// What a callback that stores a block of C is told of it.
struct DataCopyOutParams {
  uint8_t quantMode = 0;
  uint16_t cBurstNum = 0;  ///< Strips of 16 columns.
  uint16_t burstLen = 0;   ///< Of a strip in L0C, in 32-byte blocks.
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;  ///< As Fixpipe takes it.
  uint16_t oriNSize = 0;   ///< The columns, if C is row-major.
  bool enUnitFlag = false;
  uint64_t quantScalar = 0;
  int curM = 0, curN = 0;  ///< In blocks.
  uint64_t cbufWorkspaceAddr = 0;
};

}  // namespace AscendC

namespace belay::detail::gemm {

using StoreCallback = void (*)(const void* gm, const AscendC::LocalTensor<int8_t>& co1Local,
                               const void* dataCopyOutParams, uint64_t tilingPtr, uint64_t dataPtr);
/// `row` and `col` count the pieces that the configuration loads at once; `rows` and `columns` count elements.
using LoadCallback = void (*)(const AscendC::LocalTensor<int8_t>& matrix, const void* gm, int row, int col, int rows,
                              int columns, uint64_t tilingPtr, uint64_t dataPtr);

/// Which base blocks of C a policy computes.
enum class Triangle : uint8_t { kWhole, kUpper, kLower };

/// How each block of C is shared between the UBs of two vector cores.
enum class Split : uint8_t { kNone, kRows, kColumns };

/// How a policy has the engine go through a product.
struct Traversal {
  Triangle triangle = Triangle::kWhole;
  bool loads_a_by_rows = false;
  Split split = Split::kNone;
};

}  // namespace belay::detail::gemm

namespace AscendC {

/// Replaces any of the moves of C, A and B. A callback runs on the cube core.
template <belay::detail::gemm::StoreCallback DataCopyOut = nullptr, belay::detail::gemm::LoadCallback CopyA1 = nullptr,
          belay::detail::gemm::LoadCallback CopyB1 = nullptr>
struct MatmulCallBackFunc {
  static constexpr auto DataCopyOutPtr = DataCopyOut;
  static constexpr auto CopyA1Ptr = CopyA1, CopyB1Ptr = CopyB1;
};

namespace Impl {

inline constexpr int32_t QUEUE_DEPTH = 1, DB_OFF = 1, DB_ON = 2;
inline constexpr int32_t L1_SIZE = belay::detail::CapacityInThisPass(belay::detail::Memory::kL1);

}  // namespace Impl
}  // namespace AscendC

namespace matmul = AscendC;
