// Loads of whole fractals, which are 16 rows of 32 bytes, and fills of the cube's memories.
#pragma once

#include "belay/basic_api/copy/data_copy_pad.h"
#include "belay/core/cube.h"
#include "belay/isa/cube_load.h"
#include "belay/isa/target.h"

namespace AscendC {

/// Counts fractals.
struct LoadData2DParams {
  constexpr LoadData2DParams() {}
  constexpr LoadData2DParams(uint16_t first, uint8_t repeats, uint16_t src_stride, uint8_t stream, uint16_t dst_gap,
                             bool transposes, uint8_t descends)
      : startIndex(first),
        srcStride(src_stride),
        dstGap(dst_gap),
        repeatTimes(repeats),
        sid(stream),
        addrMode(descends),
        ifTranspose(transposes) {}

  uint16_t startIndex = 0;
  uint16_t srcStride = 0;  ///< From start to start.
  uint16_t dstGap = 0;     ///< From end to start.
  uint8_t repeatTimes = 0, sid = 0;
  uint8_t addrMode = 0;      ///< From global memory to L1, 1 walks the source backwards.
  bool ifTranspose = false;  ///< From L1, transposes each fractal of 16-bit elements.
};
using LoadData2dParams = LoadData2DParams;

/// The source counts squares of 16, 32 or 64 elements a side; the destination counts fractals.
struct LoadData2dTransposeParams {
  constexpr LoadData2dTransposeParams() {}
  constexpr LoadData2dTransposeParams(uint16_t first, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap,
                                      uint16_t fractal_gap, uint8_t descends = 0)
      : startIndex(first),
        srcStride(src_stride),
        dstGap(dst_gap),
        dstFracGap(fractal_gap),
        repeatTimes(repeats),
        addrMode(descends) {}

  uint16_t startIndex = 0, srcStride = 0;
  uint16_t dstGap = 0;      ///< From the end of one square's first fractal to the start of the next's.
  uint16_t dstFracGap = 0;  ///< Between the fractals of one square.
  uint8_t repeatTimes = 0, addrMode = 0;
};

/// For dav-3510: a rectangle of a matrix in NZ. Counts fractals, and the strides are along k.
struct LoadData2DParamsV2 {
  constexpr LoadData2DParamsV2() {}
  constexpr LoadData2DParamsV2(uint32_t m_start, uint32_t k_start, uint16_t m_step, uint16_t k_step, int32_t src_stride,
                               uint16_t dst_stride, bool transposes, uint8_t stream)
      : mStartPosition(m_start),
        kStartPosition(k_start),
        mStep(m_step),
        kStep(k_step),
        dstStride(dst_stride),
        srcStride(src_stride),
        ifTranspose(transposes),
        sid(stream) {}

  uint32_t mStartPosition = 0, kStartPosition = 0;
  uint16_t mStep = 0, kStep = 0, dstStride = 0;
  int32_t srcStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

/// Counts 32-byte blocks in L1, and fractals in L0A and L0B.
template <typename T>
struct InitConstValueParams {
  constexpr InitConstValueParams() {}
  constexpr InitConstValueParams(uint16_t repeats, uint16_t length, uint16_t gap, T value)
      : repeatTimes(repeats), blockNum(length), dstGap(gap), initValue(value) {}
  constexpr InitConstValueParams(uint16_t repeats, T value) : repeatTimes(repeats), initValue(value) {}

  uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
  T initValue = T{};
};

}  // namespace AscendC

namespace belay::detail {

BELAY_API void LoadFractals(Address dst, Address src, const AscendC::LoadData2DParams& params,
                            uint32_t element_bits) noexcept;

template <typename T>
constexpr uint32_t LoadedBits() {
  constexpr uint32_t kBits = kBitsOf<AscendC::PrimT<T>>;
  static_assert(kBits <= 32, "the cube's loads take elements of at most 32 bits on " BELAY_ARCH_NAME);
  return kBits;
}

}  // namespace belay::detail

namespace AscendC {

/// Loads whole fractals from L1 or global memory into L0A or L0B, or from global memory into L1. The parameters count
/// fractals of 512 bytes.
template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& loadDataParams) {
  using namespace belay::detail;
  MarkReaches<Unit::kCube>();
  LoadFractals(AddressOf(dst), AddressOf(src), loadDataParams, LoadedBits<T>());
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParams& loadDataParams) {
  using namespace belay::detail;
  MarkReaches<Unit::kCube>();
  LoadFractals(AddressOf(dst), AddressOf(src), loadDataParams, LoadedBits<T>());
}

/// `src` is in L1, or else in global memory, from where nothing is transposed. A transposition takes whole squares.
template <typename T, template <typename> class Source>
void LoadData(const LocalTensor<T>& dst, const Source<T>& src, const LoadData2DParamsV2& loadDataParams) {
  using namespace belay::detail;
  static_assert(kTargetChip.has_rectangle_loads || kRefused<T>,
                "LoadData does not take LoadData2DParamsV2 on " BELAY_ARCH_NAME);
  const LoadData2DParamsV2& p = loadDataParams;
  const Address from = AddressOf(src);
  Issue(RectangleLoad{AddressOf(dst),
                      from,
                      LoadedBits<T>(),
                      {p.mStartPosition, p.kStartPosition, p.mStep, p.kStep, p.srcStride, p.dstStride},
                      p.ifTranspose && from.memory != Memory::kGlobal});
}

/// Transposes squares made of one fractal (16-bit elements), two (8 or 32 bits) or four (4 bits).
template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& loadDataParams) {
  using namespace belay::detail;
  const LoadData2dTransposeParams& p = loadDataParams;
  Issue(FractalLoad{AddressOf(dst),
                    AddressOf(src),
                    LoadedBits<T>(),
                    {p.startIndex, p.repeatTimes, p.srcStride, p.dstGap, p.addrMode != 0, p.dstFracGap},
                    true});
}

/// Loads a sparse right operand and its positions, for MmadWithSparse. It takes adjacent fractals, so only `startIndex`
/// and `repeatTimes` apply.
template <typename T = int8_t, typename U = uint8_t>
void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& idx,
                        const LoadData2DParams& loadDataParam) {
  using namespace belay::detail;
  static_assert(kTargetChip.has_sparse_products || kRefused<T>,
                "LoadDataWithSparse does not exist on " BELAY_ARCH_NAME);
  static_assert(std::is_same_v<PrimT<T>, int8_t> && std::is_same_v<PrimT<U>, uint8_t>,
                "LoadDataWithSparse takes int8_t elements and uint8_t indices");
  Issue(SparseLoad{AddressOf(dst), AddressOf(src), SparsePositionsOf(AddressOf(dst)), AddressOf(idx),
                   loadDataParam.startIndex, loadDataParam.repeatTimes});
}

/// Copies from L1 to the bias table. `blockLen` counts 64 bytes of `src`, or on dav-3510 32.
template <typename T, typename U>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& repeatParams) {
  using namespace belay::detail;
  if constexpr (std::is_same_v<PrimT<T>, PrimT<U>>) {
    Issue(BurstCopy::OfBlocks(AddressOf(dst), AddressOf(src), BurstsOf(repeatParams), kBitsOf<PrimT<T>>, {},
                              CopyUnitOf(AddressOf(dst).memory, kTargetArch)));
  } else if constexpr (std::is_same_v<PrimT<T>, float> &&
                       Takes<PrimT<U>>(Extended({DataType::kHalf}, {DataType::kBFloat16}))) {
    Issue(BiasWidening{AddressOf(dst), AddressOf(src), BurstsOf(repeatParams), kDataTypeOf<PrimT<U>>, kTargetArch});
  } else {
    // The device's compiler takes any pair, so kernels have such calls in branches that never run.
    Fail(FindingKind::kBadParameter, "DataCopy does not convert a bias between these types on " BELAY_ARCH_NAME);
  }
}

/// Fills blocks of L1, or fractals of L0A or L0B, with a value of 16 or 32 bits. It runs on MTE2 for L1, and on MTE1
/// for L0A and L0B.
template <typename T, typename U = PrimT<T>>
void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& initConstValueParams) {
  using namespace belay::detail;
  static_assert(std::is_same_v<PrimT<T>, U>, "the value of Fill must have the tensor's element type");
  // The vendor's compiles for any type, so kernels have such calls in branches that they never take.
  if (kBitsOf<U> != 16 && kBitsOf<U> != 32 && RunsHere(Unit::kCube))
    Fail(FindingKind::kBadParameter, "the elements must have 16 or 32 bits; the device fills nothing with others");
  const InitConstValueParams<U>& p = initConstValueParams;
  Issue(MatrixFill{AddressOf(dst), p.repeatTimes, p.blockNum, p.dstGap, kBitsOf<U>,
                   static_cast<uint32_t>(Scalar::Of(p.initValue).bits)});
}

/// Is the older name of Fill.
template <typename T, typename U = PrimT<T>>
void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& initConstValueParams) {
  Fill(dst, initConstValueParams);
}

}  // namespace AscendC
