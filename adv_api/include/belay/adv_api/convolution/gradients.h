// The gradients of a convolution in three dimensions.
#pragma once

#include "belay/adv_api/convolution/detail/engine.h"

using AscendC::tiling::Conv3DBackpropFilterTilingData;
using AscendC::tiling::Conv3DBackpropInputTilingData;
using AscendC::tiling::TConv3DBackpropInputTiling;
using AscendC::tiling::TConv3DBpFilterTiling;

namespace ConvBackpropApi {

template <AscendC::TPosition POSITION, ConvCommonApi::ConvFormat FORMAT, typename T>
struct ConvType {
  static constexpr AscendC::TPosition pos = POSITION;
  static constexpr ConvCommonApi::ConvFormat format = FORMAT;
  using Type = T;
};

template <class WEIGHT_TYPE, class INPUT_TYPE, class GRAD_OUTPUT_TYPE, class GRAD_INPUT_TYPE>
class Conv3DBackpropInput
    : public belay::detail::convolution::GradientBase<belay::detail::convolution::Gradient::kOfInput,
                                                      typename WEIGHT_TYPE::Type, typename GRAD_INPUT_TYPE::Type> {
  using Format = ConvCommonApi::ConvFormat;
  using T = typename WEIGHT_TYPE::Type;
  static_assert(belay::detail::convolution::IsGlobal<WEIGHT_TYPE, Format::FRACTAL_Z_3D>() &&
                    belay::detail::convolution::IsGlobal<GRAD_OUTPUT_TYPE, Format::NDC1HWC0>() &&
                    belay::detail::convolution::IsGlobal<GRAD_INPUT_TYPE, Format::NDC1HWC0>(),
                "Conv3DBackpropInput takes global memory: weights in FRACTAL_Z_3D and gradients in NDC1HWC0");
  static_assert(std::is_same_v<T, typename GRAD_OUTPUT_TYPE::Type> && std::is_same_v<T, typename GRAD_INPUT_TYPE::Type>,
                "the weights and the gradients of Conv3DBackpropInput have one type");

 public:
  /// Takes the host's tiling, and its buffers from the kernel's TPipe.
  void Init(const TConv3DBackpropInputTiling* tiling) {
    Start(this->engine_, belay::detail::convolution::PlanOf(*tiling), belay::detail::kDataTypeOf<T>);
  }

  /// Sets the weights, in FRACTAL_Z_3D. They start at the first input channel of this core's share.
  void SetWeight(const AscendC::GlobalTensor<T>& weight) { this->share_.operand = belay::detail::AddressOf(weight); }
  /// Sets the output's gradient, in NDC1HWC0. It starts at depth 0, and at the first row that this core's share reads.
  void SetGradOutput(const AscendC::GlobalTensor<T>& gradOutput) {
    this->share_.image = belay::detail::AddressOf(gradOutput);
  }

  /// Sets the size of this core's share. M counts pixels of one depth of the input, N its channels, and K the output's
  /// channels times the filter's volume.
  void SetSingleShape(uint64_t singleShapeM, uint64_t singleShapeK, uint32_t singleShapeN) {
    const auto& plan = this->engine_.plan;
    const int64_t plane = plan.depth.filter * plan.taps() * belay::detail::convolution::kPlaneChannels;
    this->share_.pixels = static_cast<int64_t>(singleShapeM);
    this->share_.planes = plane == 0 ? 0 : static_cast<int64_t>(singleShapeK) / plane;
    this->share_.channels = singleShapeN;
  }

  /// Says where this core's share starts. `curHoStartIdx` is the first row of the input, less the tiling's
  /// `backpropPadUp`.
  void SetStartPosition(uint32_t curDinStartIdx, int32_t curHoStartIdx) {
    const auto& plan = this->engine_.plan;
    this->share_.first_depth = curDinStartIdx;
    this->share_.first_pixel = (curHoStartIdx + plan.height.lead) * plan.width.places;
  }
};

template <class INPUT_TYPE, class WEIGHT_TYPE, class GRAD_OUTPUT_TYPE, class GRAD_WEIGHT_TYPE>
class Conv3DBackpropFilter
    : public belay::detail::convolution::GradientBase<belay::detail::convolution::Gradient::kOfFilter,
                                                      typename INPUT_TYPE::Type, float> {
  using Format = ConvCommonApi::ConvFormat;
  using T = typename INPUT_TYPE::Type;
  static_assert(belay::detail::convolution::IsGlobal<INPUT_TYPE, Format::NDC1HWC0>() &&
                    belay::detail::convolution::IsGlobal<GRAD_OUTPUT_TYPE, Format::NDC1HWC0>() &&
                    belay::detail::convolution::IsGlobal<GRAD_WEIGHT_TYPE, Format::FRACTAL_Z_3D>(),
                "Conv3DBackpropFilter takes global memory: images in NDC1HWC0 and the result in FRACTAL_Z_3D");
  static_assert(std::is_same_v<T, typename GRAD_OUTPUT_TYPE::Type> &&
                    std::is_same_v<typename GRAD_WEIGHT_TYPE::Type, float>,
                "the operands of Conv3DBackpropFilter have one type, and its result is float");

 public:
  /// Takes the host's tiling, and its buffers from the kernel's TPipe.
  void Init(const TConv3DBpFilterTiling* tiling) {
    Start(this->engine_, belay::detail::convolution::PlanOf(*tiling), belay::detail::kDataTypeOf<T>);
  }

  /// Sets one depth of the input, in NDC1HWC0. It starts at the share's first channel, and at the first row that the
  /// share reads.
  void SetInput(const AscendC::GlobalTensor<T>& input) { this->share_.image = belay::detail::AddressOf(input); }
  /// Sets one depth of the output's gradient, in NDC1HWC0. It starts at the share's first channel and row.
  void SetGradOutput(const AscendC::GlobalTensor<T>& gradOutput) {
    this->share_.operand = belay::detail::AddressOf(gradOutput);
  }

  /// Sets the size of this core's share. M counts the output's channels, N the input's times the filter's area, and K
  /// pixels in whole rows of the output.
  void SetSingleShape(uint64_t singleCoreM, uint64_t singleCoreN, uint64_t singleCoreK) {
    const auto& plan = this->engine_.plan;
    if (plan.taps() == 0) return;
    this->share_.channels = static_cast<int64_t>(singleCoreM);
    this->share_.planes = belay::detail::convolution::PlanesOf(static_cast<int64_t>(singleCoreN) / plan.taps());
    this->share_.pixels = static_cast<int64_t>(singleCoreK) / plan.width.places * plan.width.places;
  }

  /// Sets the row of the output at which this core's share starts.
  void SetStartPosition(uint32_t hoStartIdx) {
    this->share_.first_pixel = hoStartIdx * this->engine_.plan.width.places;
  }
};

}  // namespace ConvBackpropApi
