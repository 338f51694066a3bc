// The forward convolution in three dimensions.
#pragma once

#include "belay/adv_api/convolution/detail/engine.h"

using AscendC::tiling::TConv3DApiTiling;

namespace ConvApi {

template <AscendC::TPosition POSITION, ConvCommonApi::ConvFormat FORMAT, typename TYPE>
struct ConvType {
  static constexpr AscendC::TPosition pos = POSITION;
  static constexpr ConvCommonApi::ConvFormat format = FORMAT;
  using T = TYPE;
};

struct ConvParam {};

}  // namespace ConvApi

namespace Conv3dApi {

struct Conv3dParam : ConvApi::ConvParam {};

template <class INPUT_TYPE, class WEIGHT_TYPE, class OUTPUT_TYPE,
          class BIAS_TYPE = ConvApi::ConvType<AscendC::TPosition::GM, ConvCommonApi::ConvFormat::ND, float>,
          class CONV_CFG = Conv3dParam>
class Conv3D {
  using Format = ConvCommonApi::ConvFormat;

 public:
  using InputT = typename INPUT_TYPE::T;
  using WeightT = typename WEIGHT_TYPE::T;
  using OutputT = typename OUTPUT_TYPE::T;
  using BiasT = typename BIAS_TYPE::T;

  static_assert(belay::detail::kTargetChip.writes_l0_without_l1 || belay::detail::kRefused<InputT>,
                "the convolution routines do not exist on " BELAY_ARCH_NAME);
  static_assert(belay::detail::convolution::IsGlobal<INPUT_TYPE, Format::NDC1HWC0>() &&
                    belay::detail::convolution::IsGlobal<OUTPUT_TYPE, Format::NDC1HWC0>() &&
                    belay::detail::convolution::IsGlobal<WEIGHT_TYPE, Format::FRACTAL_Z_3D>() &&
                    belay::detail::convolution::IsGlobal<BIAS_TYPE, Format::ND>(),
                "Conv3D takes global memory: images in NDC1HWC0, weights in FRACTAL_Z_3D and a bias in ND");
  static_assert((std::is_same_v<InputT, half> || std::is_same_v<InputT, bfloat16_t>) &&
                    std::is_same_v<InputT, WeightT> && std::is_same_v<InputT, OutputT>,
                "the input, the weights and the output of Conv3D are all half, or all bfloat16_t");

  /// Prepares the object. `tiling` points to a TConv3DApiTiling. Buffers come from the kernel's TPipe.
  void Init(const void* tiling) {
    const auto& fields = *static_cast<const TConv3DApiTiling*>(tiling);
    Start(engine_, belay::detail::convolution::PlanOf(fields), belay::detail::kDataTypeOf<InputT>);
    SetSingleOutputShape(fields.singleCoreCo, fields.singleCoreDo, fields.singleCoreM);
  }

  /// Sets the input, in NDC1HWC0. It starts at the first depth and row that this core's share reads.
  void SetInput(const AscendC::GlobalTensor<InputT>& input) { share_.image = belay::detail::AddressOf(input); }
  /// Sets the weights, in FRACTAL_Z_3D. They start at the first output channel of this core's share.
  void SetWeight(const AscendC::GlobalTensor<WeightT>& weight) { share_.operand = belay::detail::AddressOf(weight); }
  /// Sets a bias for each output channel. It is half for half operands, and float for bfloat16_t.
  void SetBias(const AscendC::GlobalTensor<BiasT>& bias) {
    static_assert(std::is_same_v<BiasT, std::conditional_t<std::is_same_v<InputT, half>, half, float>>,
                  "the bias of Conv3D is half for half operands, and float for bfloat16_t");
    share_.bias = belay::detail::AddressOf(bias);
    share_.bias_type = belay::detail::kDataTypeOf<BiasT>;
  }

  /// Sets the size of this core's share of the output, in channels, depths and pixels.
  void SetSingleOutputShape(uint64_t singleCo, uint64_t singleDo, uint64_t singleM) {
    share_.channels = static_cast<int64_t>(singleCo);
    share_.depths = static_cast<int64_t>(singleDo);
    share_.pixels = static_cast<int64_t>(singleM);
  }

  /// Says where this core's share starts. `diStartPos` counts depths of the padded input, and `mStartPos` pixels of the
  /// output.
  void SetInputStartPosition(int64_t diStartPos, int64_t mStartPos) {
    share_.first_depth = diStartPos;
    share_.first_pixel = mStartPos;
  }

  /// Computes this core's share of one image of the batch.
  void IterateAll(const AscendC::GlobalTensor<OutputT>& output, bool enPartialSum = false) {
    belay::detail::convolution::RequireUnset(enPartialSum, "enPartialSum");
    Convolve(engine_, share_, belay::detail::AddressOf(output));
  }

  /// Ends the convolution. IterateAll gives back its events itself, so nothing is left to release.
  void End() {}

 private:
  belay::detail::convolution::Engine engine_;
  belay::detail::convolution::Share share_;
};

}  // namespace Conv3dApi
