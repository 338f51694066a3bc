// The arguments of the Softmax family. A statistic that a routine does not have is absent.
#pragma once

#include "belay/adv_api/softmax/shape.h"

namespace belay::detail {

enum class SoftmaxKind : uint8_t {
  kPlain,
  kLog,
  kSimple,  ///< Takes its maximum and sum from `in_max` and `in_sum`.
  kFlash,
  kFlashV2,  ///< Does not divide by the sum.
};

struct SoftmaxCall {
  SoftmaxKind kind;
  SoftmaxShape shape;
  AnyTensor dst, src, scratch;
  AnyTensor sum = {}, max = {};
  AnyTensor in_sum = {}, in_max = {};
  bool updates = false;  ///< Whether a flash kind continues from `in_sum` and `in_max`.
  AnyTensor exp_max = {}, max_of_src = {};
};

struct SoftmaxFlashV3Call {
  SoftmaxCall common;
  AnyTensor mean, in_mean;
  uint32_t loop_count, splits;
  float alpha;
};

struct SoftmaxGradCall {
  SoftmaxShape shape;
  AnyTensor dst, grad, src, scratch;
  bool stops_at_sum;
};

struct AdjustSoftmaxCall {
  SoftmaxShape shape;
  AnyTensor result, max;
  uint32_t from;
  Scalar to;
};

BELAY_API void Run(const SoftmaxCall& call) noexcept;
BELAY_API void Run(const SoftmaxFlashV3Call& call) noexcept;
BELAY_API void Run(const SoftmaxGradCall& call) noexcept;
BELAY_API bool Run(const AdjustSoftmaxCall& call) noexcept;

/// The statistics of half rows may be float.
template <typename T, typename Statistic>
inline constexpr bool kTakesSoftmaxTypes =
    kHalfAndFloat.Contains(kDataTypeOf<T>) && (std::is_same_v<Statistic, T> || std::is_same_v<Statistic, float>);

}  // namespace belay::detail
