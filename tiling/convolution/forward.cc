#include <fmt/format.h>

#include "belay/tiling/convolution/conv3d_tiling.h"
#include "tiling/convolution/rules.h"
#include "tiling/log.h"

namespace Conv3dTilingApi {
namespace {

using namespace belay::detail::convolution;
using namespace ConvCommonApi;

Refusal JudgeTypes(const Request& request) {
  const ConvDtype type = MultipliedType(request.input_type);
  const Refusal refusals[] = {
      JudgeOperand("the input", request.input_type, ConvFormat::NDC1HWC0, type),
      JudgeOperand("the weights", request.weight_type, ConvFormat::FRACTAL_Z_3D, type),
      JudgeOperand("the bias", request.bias_type, ConvFormat::ND, type == ConvDtype::BF16 ? ConvDtype::FLOAT32 : type),
      JudgeOperand("the output", request.output_type, ConvFormat::NDC1HWC0, type, TPosition::CO1)};
  return FirstOf(refusals);
}

AscendC::tiling::TConv3DApiTiling Describe(const Request& request, const Extents& output) {
  AscendC::tiling::TConv3DApiTiling t;
  t.orgCi = t.cinOpt = request.input->channels;
  t.orgCo = t.coutOpt = request.weight->batch;
  t.groups = t.groupOpt = t.singleCoreGroupOpt = 1;
  Spread(request.input->size, t.orgDi, t.orgHi, t.orgWi);
  Spread(output, t.orgDo, t.orgHo, t.orgWo);
  Spread(request.weight->size, t.kernelD, t.kernelH, t.kernelW);
  Spread(request.stride, t.strideD, t.strideH, t.strideW);
  Spread(request.dilation, t.dilationD, t.dilationH, t.dilationW);
  Spread(request.before, t.padHead, t.padUp, t.padLeft);
  Spread(request.after, t.padTail, t.padDown, t.padRight);
  t.kernelHxkernelW = uint64_t{t.kernelH} * t.kernelW;
  t.orgHixWi = t.orgHi * t.orgWi;
  t.orgHoxWo = t.orgHo * t.orgWo;
  t.oriWixk0 = t.orgWi * kPlaneChannels;
  t.oriHixOriWixk0 = t.orgHi * t.oriWixk0;
  t.cin1xOriHixOriWixk0 = PlanesOf(t.orgCi) * t.oriHixOriWixk0;
  return t;
}

}  // namespace

int64_t Conv3dTiling::GetTiling(BELAY_TILING_OUTPUT(TConv3DApiTiling) tiling) const {
  const auto refuse = [](const std::string& reason) { return belay::detail::Refuse("GetTiling", "{}", reason); };
  if (!request_.input || !request_.weight || !single_weight_ || !single_output_)
    return refuse("call SetOrgInputShape, SetOrgWeightShape, SetSingleWeightShape and SetSingleOutputShape first");
  if (groups_ != 1) return refuse(fmt::format("groups is {}, and must be 1", groups_));
  Request request = request_;
  request.weight->channels = request.input->channels;
  Extents output;
  if (const Refusal refusal = JudgeShapes(request)) return refuse(*refusal);
  if (const Refusal refusal = JudgeTypes(request)) return refuse(*refusal);
  if (const Refusal refusal = FindOutputSize(request, output)) return refuse(*refusal);
  if (single_weight_->channels != request.input->channels || single_weight_->size != request.weight->size)
    return refuse("SetSingleWeightShape must give all of the input's channels and the whole filter");
  const auto [channels, depths, pixels] = *single_output_;
  if (std::min({channels, depths, pixels}) < 1 || channels > request.weight->batch || depths > output[0]) {
    return refuse(fmt::format(
        "a core's share of {} channels, {} depths and {} pixels is not a part of the output, which has {}, {} and {}",
        channels, depths, pixels, request.weight->batch, output[0], output[1] * output[2]));
  }

  AscendC::tiling::TConv3DApiTiling result = Describe(request, output);
  Spread(*single_output_, result.singleCoreCo, result.singleCoreDo, result.singleCoreM);
  Plan plan = PlanOf(result);
  if (const Refusal refusal = ChooseBlock(request.chip, plan, pixels, channels)) return refuse(*refusal);
  result.mL0 = result.mAL1 = plan.pixels;
  result.kL0 = result.kBL1 = plan.columns;
  result.nL0 = result.nBL1 = plan.channels;
  result.kAL1 = plan.PlanesInBlock() * plan.taps() * kPlaneChannels;
  tiling.Store(result);
  return 0;
}

}  // namespace Conv3dTilingApi
