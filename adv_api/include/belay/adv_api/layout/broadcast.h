// Routines that make a larger tensor from a smaller one, or from scalars.
#pragma once

#include "belay/adv_api/detail/routine.h"
#include "belay/basic_api/system/init_output.h"

namespace belay::detail {

struct BroadcastCall {
  AnyTensor dst, src, scratch;
  uint32_t dst_shape[2], src_shape[2];
  int32_t axis;
};

struct ArangeCall {
  AnyTensor dst;
  Scalar first, step;
  int32_t count;
};

BELAY_API void Run(const BroadcastCall& call) noexcept;
BELAY_API void Run(const ArangeCall& call) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Repeats src along `axis`, on which its extent is 1. The rows of dst are not padded.
template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[dim],
               const uint32_t srcShape[dim], const LocalTensor<uint8_t>& sharedTmpBuffer) {
  using namespace belay::detail;
  static_assert((dim == 1 || dim == 2) && axis >= 0 && axis < 2,
                "Broadcast takes one or two dimensions on " BELAY_ARCH_NAME);
  static_assert(kBitsOf<T> >= 8 && kBitsOf<T> <= (kTargetChip.has_vector_registers ? 64 : 32),
                "Broadcast does not take this element type on " BELAY_ARCH_NAME);
  RunRoutine(BroadcastCall{dst,
                           src,
                           sharedTmpBuffer,
                           {dim == 2 ? dstShape[0] : 1, dstShape[dim - 1]},
                           {dim == 2 ? srcShape[0] : 1, srcShape[dim - 1]},
                           dim == 2 ? axis : 1});
}

template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[dim],
               const uint32_t srcShape[dim]) {
  Broadcast<T, dim, axis>(dst, src, dstShape, srcShape, belay::detail::StackScratch());
}

/// Is the older spelling of Broadcast.
template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false, typename... Scratch>
void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[dim],
               const uint32_t srcShape[dim], const Scratch&... sharedTmpBuffer) {
  Broadcast<T, dim, axis>(dst, src, dstShape, srcShape, sharedTmpBuffer...);
}

/// Computes dst[i] = firstValue + i * diffValue. On dav-2201, a result of up to 32 bytes need not be aligned.
template <typename T>
void Arange(const LocalTensor<T>& dst, T firstValue, T diffValue, int32_t count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Arange, T, Extended(kArithmeticTypes, {DataType::kInt64}));
  RunRoutine(ArangeCall{dst, Scalar::Of(firstValue), Scalar::Of(diffValue), count});
}

/// Is the older name of Arange.
template <typename T>
void ArithProgression(const LocalTensor<T>& dst, T firstValue, T diffValue, int32_t count) {
  Arange(dst, firstValue, diffValue, count);
}

/// Fills `size` elements of global memory, through the UB that no buffer has taken.
template <typename T>
void Fill(const GlobalTensor<T>& dst, uint64_t size, T value) {
  constexpr uint64_t kMostAtOnce = uint64_t{1} << 30;
  for (uint64_t done = 0; done < size; done += kMostAtOnce)
    InitOutput(dst[done], Std::min(size - done, kMostAtOnce), value);
}

/// Is the older name of Fill for global memory.
template <typename T>
void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t size, T value) {
  Fill(dst, size, value);
}

}  // namespace AscendC
