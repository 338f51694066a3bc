// The compiled part of the convolutions. Each call does nothing on a vector core.
#pragma once

#include "belay/basic_api/all.h"
#include "belay/tiling_data/convolution_plan.h"

namespace belay::detail::convolution {

/// What Init has set up.
struct Engine {
  Plan plan = {};
  DataType type = DataType::kOther;
  Address image, operand, bias, accumulator;  ///< In L1, but for the last.
  int64_t staged_planes = 0;
};

/// One core's share of a convolution. The addresses are those that the kernel gave; docs/convolution.md has where they
/// point.
struct Share {
  Address image, operand, bias;
  DataType bias_type = DataType::kOther;
  int64_t first_depth = 0, first_pixel = 0;
  int64_t depths = 0, pixels = 0, channels = 0, planes = 0;
};

/// How far Iterate has come. Kernels reach `isFirstIter_` as a member of `ctx`.
struct Progress {
  bool isFirstIter_ = true;
  bool has_product = false, has_ended = false;
  int64_t block = 0;
};

BELAY_API void Start(Engine& engine, const Plan& plan, DataType type) noexcept;

BELAY_API void Convolve(const Engine& engine, const Share& share, Address output) noexcept;

enum class Gradient : uint8_t { kOfInput, kOfFilter };

/// Computes the next block into L0C, if there is one.
BELAY_API bool Iterate(Gradient gradient, const Engine& engine, const Share& share, Progress& progress) noexcept;
BELAY_API void StoreBlock(Gradient gradient, const Engine& engine, const Share& share, Progress& progress,
                          Address output, uint8_t atomic) noexcept;

/// Stops the launch if a reserved parameter is set.
BELAY_API void RequireUnset(bool is_set, const char* name) noexcept;

template <typename Operand, ConvCommonApi::ConvFormat kFormat>
constexpr bool IsGlobal() {
  return Operand::pos == AscendC::TPosition::GM && Operand::format == kFormat;
}

/// The part of a gradient's interface that does not depend on which it is.
template <Gradient kGradient, typename T, typename Result>
class GradientBase {
  static_assert(kTargetChip.writes_l0_without_l1 || kRefused<T>,
                "the convolution routines do not exist on " BELAY_ARCH_NAME);
  static_assert(kDataTypeOf<T> == DataType::kHalf || kDataTypeOf<T> == DataType::kBFloat16,
                "a convolution multiplies half or bfloat16_t");

 public:
  /// Computes the next block of the gradient in L0C, or returns false if none is left. `enPartialSum` is reserved, and
  /// true stops the launch.
  template <bool sync = true>
  bool Iterate(bool enPartialSum = false) {
    RequireUnset(enPartialSum, "enPartialSum");
    return convolution::Iterate(kGradient, engine_, share_, ctx);
  }

  /// Stores the block that Iterate has computed. `enAtomic` is 1 to add the block to what `output` holds.
  template <bool sync = true>
  void GetTensorC(const AscendC::GlobalTensor<Result>& output, uint8_t enAtomic = kGradient == Gradient::kOfFilter,
                  bool enSequentialWrite = false) {
    RequireUnset(enSequentialWrite, "enSequentialWrite");
    StoreBlock(kGradient, engine_, share_, ctx, AddressOf(output), enAtomic);
  }

  /// Drops a block that was not stored. Belay holds no event between calls.
  void End() { ctx.has_product = false; }

  Progress ctx;

 protected:
  Engine engine_;
  Share share_;
};

}  // namespace belay::detail::convolution
