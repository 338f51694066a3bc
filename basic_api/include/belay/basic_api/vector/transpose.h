#pragma once

#include "belay/basic_api/tensor/local_tensor.h"
#include "belay/isa/target.h"
#include "belay/isa/vector_permute.h"

namespace AscendC {

/// Transpose takes NONE and the last three. The rest belong to the high-level routine.
enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,  // Then the layouts of attention:
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,  // Four dimensions from three.
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,  // Any matrix whose sides are multiples of 16.
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,  // 16 by 16.
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
};

struct TransposeParamsExt {
  constexpr TransposeParamsExt() = default;
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dst_high, bool src_high, uint8_t repeats, uint16_t dst_stride,
                                 uint16_t src_stride)
      : dstHighHalf(dst_high),
        srcHighHalf(src_high),
        repeatTimes(repeats),
        dstRepStride(dst_stride),
        srcRepStride(src_stride) {}

  bool dstHighHalf = false, srcHighHalf = false;  ///< The half of each block that 8-bit elements use.
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0, srcRepStride = 0;  ///< In blocks. A lone repeat starts one stride on, so give it 0.
};

}  // namespace AscendC

namespace belay::detail {

BELAY_API void TransposeChannels(Address dst, Address src, Address scratch, const AscendC::TransposeParamsExt& params,
                                 uint32_t element_bits) noexcept;

template <typename T>
constexpr uint32_t TransposedBits() {
  constexpr uint32_t kBits = kBitsOf<AscendC::PrimT<T>>;
  static_assert(kBits == 8 || kBits == 16 || kBits == 32,
                "a transposition takes elements of 8, 16 or 32 bits on " BELAY_ARCH_NAME);
  return kBits;
}

template <typename T>
Address AddressOfBlock(const AscendC::LocalTensor<T>& block) {
  return AddressOf(block);
}

/// The vendor's compiler follows these addresses back to their tensors, so auto-sync covers them.
inline Address AddressOfBlock(const volatile void* block) {
  Address address = AddressOfPointer(Memory::kUb, block);
  address.from_tensor = true;
  return address;
}

inline Address AddressOfBlock(uint64_t block) { return AddressOfBlock(reinterpret_cast<void*>(block)); }

template <typename T, typename Block>
void IssueBlockTranspose(const Block* dst, const Block* src, const AscendC::TransDataTo5HDParams& params) {
  BlockTranspose insn = {TransposedBits<T>(),
                         params.repeatTimes,
                         params.dstRepStride,
                         params.srcRepStride,
                         params.dstHighHalf,
                         params.srcHighHalf,
                         {},
                         {}};
  for (uint32_t i = 0; i < kTransposedBlocks; ++i) {
    insn.dst[i] = AddressOfBlock(dst[i]);
    insn.src[i] = AddressOfBlock(src[i]);
  }
  Issue(insn);
}

}  // namespace belay::detail

namespace AscendC {

/// Transposes a 16 by 16 matrix. `dst` may be `src`.
template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  using namespace belay::detail;
  static_assert(kBitsOf<PrimT<T>> == 16, "Transpose takes 16-bit elements on " BELAY_ARCH_NAME);
  Issue(MatrixTranspose{16, AddressOf(dst), AddressOf(src), 1, kTransposedBlocks, kTransposedBlocks});
}

/// Between NCHW and NHWC. A plane of H by W elements must be whole blocks.
template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
               const TransposeParamsExt& transposeParams) {
  using namespace belay::detail;
  MarkReaches<Unit::kVector>();
  TransposeChannels(AddressOf(dst), AddressOf(src), AddressOf(sharedTmpBuffer), transposeParams, TransposedBits<T>());
}

/// Takes the 16 source blocks as the rows of a matrix, and stores its columns. A 32-bit column fills two blocks.
template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[16], const LocalTensor<T> (&srcList)[16],
                    const TransDataTo5HDParams& nchwconvParams) {
  belay::detail::IssueBlockTranspose<T>(dstList, srcList, nchwconvParams);
}

/// The lists hold results of GetPhyAddr.
template <typename T>
void TransDataTo5HD(const uint64_t dstList[16], const uint64_t srcList[16],
                    const TransDataTo5HDParams& nchwconvParams) {
  belay::detail::IssueBlockTranspose<T>(dstList, srcList, nchwconvParams);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& nchwconvParams) {
  using namespace belay::detail;
  if (!RunsHere(Unit::kVector)) return;
  uint64_t lists[2][kTransposedBlocks];
  for (uint32_t i = 0; i < kTransposedBlocks; ++i) {
    lists[0][i] = dst.GetValue(i);
    lists[1][i] = src.GetValue(i);
  }
  IssueBlockTranspose<T>(lists[0], lists[1], nchwconvParams);
}

/// Is TransDataTo5HD. It is undocumented, but production kernels call it.
template <typename T>
void TransDataTo5HDImpl(T* const dstList[16], T* const srcList[16], const TransDataTo5HDParams& nchwconvParams) {
  belay::detail::IssueBlockTranspose<T>(dstList, srcList, nchwconvParams);
}

template <typename T>
void TransDataTo5HDImpl(const uint64_t dstList[16], const uint64_t srcList[16],
                        const TransDataTo5HDParams& nchwconvParams) {
  TransDataTo5HD<T>(dstList, srcList, nchwconvParams);
}

}  // namespace AscendC
