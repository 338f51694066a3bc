#include <fmt/format.h>

#include <bit>

#include "belay/tiling/convolution/conv3d_tiling.h"
#include "tiling/convolution/rules.h"
#include "tiling/log.h"

namespace ConvBackpropApi {
namespace {

using namespace belay::detail::convolution;
using namespace ConvCommonApi;

int64_t Refuse(const std::string& reason) { return belay::detail::Refuse("GetTiling", "{}", reason); }

/// Sets one shape, unless it contradicts the others.
bool SetShape(const char* function, Request& request, std::optional<TensorExtents> Request::* tensor,
              const TensorExtents& shape) {
  Request changed = request;
  changed.*tensor = shape;
  if (const Refusal refusal = JudgeAgreement(changed)) return belay::detail::LogRefusal(function, *refusal), false;
  request = changed;
  return true;
}

/// `weight_type` is the type that the weights, or their gradient, must have.
Refusal JudgeTypes(const Request& request, ConvDtype weight_type) {
  const ConvDtype type = MultipliedType(request.output_type);
  const Refusal refusals[] = {
      JudgeOperand("the output's gradient", request.output_type, ConvFormat::NDC1HWC0, type),
      JudgeOperand("the input", request.input_type, ConvFormat::NDC1HWC0, type, TPosition::CO1),
      JudgeOperand("the weights", request.weight_type, ConvFormat::FRACTAL_Z_3D, weight_type, TPosition::CO1)};
  return FirstOf(refusals);
}

/// Fills the fields that the two gradients' tilings share.
void Describe(const Request& request, auto& t) {
  t.batch = request.input->batch;
  t.cin = request.input->channels;
  t.cout = request.output->channels;
  t.cin1G = PlanesOf(t.cin);
  t.cout1G = PlanesOf(t.cout);
  Spread(request.input->size, t.di, t.hi, t.wi);
  Spread(request.output->size, t.dout, t.ho, t.wo);
  Spread(request.weight->size, t.dk, t.hk, t.wk);
  Spread(request.stride, t.strideD, t.strideH, t.strideW);
  Spread(request.dilation, t.dilationD, t.dilationH, t.dilationW);
  Spread(request.before, t.padFront, t.padUp, t.padLeft);
  Spread(request.after, t.padBack, t.padDown, t.padRight);
  t.group = t.singleCoreGroup = t.singleCoreBatch = 1;
  t.al0Pbuffer = t.bl0Pbuffer = t.cl0Pbuffer = t.al1Pbuffer = t.bl1Pbuffer = 1;
  t.stepM = t.stepN = t.stepKa = t.stepKb = 1;
}

/// The shape that a transposed convolution gives.
Refusal InferInput(Request& request, const Extents& output_padding) {
  request.input = {request.output->batch, request.weight->channels, {}};
  for (size_t axis = 0; axis < 3; ++axis) {
    if (output_padding[axis] < 0 || output_padding[axis] >= std::max(request.stride[axis], request.dilation[axis]))
      return fmt::format("the output's padding along the {} must be less than the stride or the dilation",
                         kAxisNames[axis]);
    request.input->size[axis] = (request.output->size[axis] - 1) * request.stride[axis] +
                                (request.weight->size[axis] - 1) * request.dilation[axis] + 1 - request.before[axis] -
                                request.after[axis] + output_padding[axis];
  }
  return JudgeShapes(request);
}

/// The zeros before and after the spaced gradient, along each axis.
Refusal FindGradientPadding(const Request& request, Extents& before, Extents& after) {
  for (size_t axis = 0; axis < 3; ++axis) {
    before[axis] = (request.weight->size[axis] - 1) * request.dilation[axis] - request.before[axis];
    after[axis] =
        request.input->size[axis] + request.before[axis] - (request.output->size[axis] - 1) * request.stride[axis] - 1;
    if (axis == 0 ||
        (std::min(before[axis], after[axis]) >= 0 && std::max(before[axis], after[axis]) <= kLargestPadding))
      continue;
    return fmt::format("along the {}, the output's gradient would be padded by {} and {}, which must be from 0 to {}",
                       kAxisNames[axis], before[axis], after[axis], kLargestPadding);
  }
  if (request.stride[0] > request.weight->size[0])
    return "the stride along the depth must not exceed the filter's depth";
  return {};
}

}  // namespace

bool Conv3DBpInputTiling::SetWeightShape(int64_t cout, int64_t cin, int64_t d, int64_t h, int64_t w) {
  return SetShape(__func__, request_, &Request::weight, {cout, cin, {d, h, w}});
}

bool Conv3DBpInputTiling::SetInputShape(int64_t n, int64_t c, int64_t d, int64_t h, int64_t w) {
  if (output_padding_)
    return belay::detail::LogRefusal(__func__, "SetOutputPadding has decided the shape already"), false;
  return SetShape(__func__, request_, &Request::input, {n, c, {d, h, w}});
}

bool Conv3DBpInputTiling::SetGradOutputShape(int64_t n, int64_t c, int64_t d, int64_t h, int64_t w) {
  return SetShape(__func__, request_, &Request::output, {n, c, {d, h, w}});
}

bool Conv3DBpInputTiling::SetOutputPadding(int64_t outputPadD, int64_t outputPadH, int64_t outputPadW) {
  if (request_.input) return belay::detail::LogRefusal(__func__, "SetInputShape has decided the shape already"), false;
  output_padding_ = {outputPadD, outputPadH, outputPadW};
  return true;
}

int64_t Conv3DBpInputTiling::GetTiling(BELAY_TILING_OUTPUT(Conv3DBackpropInputTilingData) tiling) const {
  if (!request_.output) return Refuse("call SetGradOutputShape first");
  Request request = request_;
  Extents output, before, after;
  if (const Refusal refusal = JudgeShapes(request)) return Refuse(*refusal);
  if (const Refusal refusal = JudgeTypes(request, MultipliedType(request.output_type))) return Refuse(*refusal);
  if (const Refusal refusal =
          request.input ? FindOutputSize(request, output) : InferInput(request, output_padding_.value_or(Extents{})))
    return Refuse(*refusal);
  if (const Refusal refusal = FindGradientPadding(request, before, after)) return Refuse(*refusal);

  AscendC::tiling::Conv3DBackpropInputTilingData result;
  AscendC::tiling::TConv3DBackpropInputTiling& t = result.conv3DDxTiling;
  Describe(request, t);
  t.cin1 = t.cin1G;
  t.cout1 = t.singleCoreCout1 = t.cout1G;
  t.c0 = kPlaneChannels;
  t.c0Bits = std::countr_zero(t.c0);
  t.backpropPadUp = before[1], t.backpropPadLeft = before[2];
  Spread({std::max<int64_t>(after[0], 0), after[1], after[2]}, t.backpropPadTail, t.backpropPadDown,
         t.backpropPadRight);
  Plan plan = PlanOf(t);
  if (const Refusal refusal = ChooseBlock(request.chip, plan, plan.result_pixels(), t.cin)) return Refuse(*refusal);
  t.baseM = plan.pixels, t.baseK = plan.columns, t.baseN = plan.channels;
  t.baseD = t.baseBatch = t.baseGroup = t.stepBatch = t.stepGroup = t.singleCoreDin = t.singleCoreHo = 1;
  t.singleCoreM = uint64_t{std::clamp(t.baseM / t.wi, 1U, t.hi)} * t.wi;
  t.singleCoreCout = t.cout;
  t.singleCoreCin = t.baseN;
  t.singleCoreCin1 = PlanesOf(t.baseN);
  tiling.Store(result);
  return 0;
}

int64_t Conv3dBpFilterTiling::GetTiling(BELAY_TILING_OUTPUT(Conv3DBackpropFilterTilingData) tiling) const {
  if (!request_.input || !request_.output) return Refuse("call SetInputShape and SetGradOutputShape first");
  Extents output;
  if (const Refusal refusal = JudgeShapes(request_)) return Refuse(*refusal);
  if (const Refusal refusal = JudgeTypes(request_, ConvDtype::FLOAT32)) return Refuse(*refusal);
  if (const Refusal refusal = FindOutputSize(request_, output)) return Refuse(*refusal);

  AscendC::tiling::Conv3DBackpropFilterTilingData result;
  AscendC::tiling::TConv3DBpFilterTiling& t = result.dwTiling;
  Describe(request_, t);
  t.channelSize = t.m0 = t.k0 = t.n0 = kPlaneChannels;
  Plan plan = PlanOf(t);
  if (const Refusal refusal = ChooseBlock(request_.chip, plan, plan.result_pixels(), t.cout)) return Refuse(*refusal);
  t.baseK = plan.pixels, t.baseN = plan.columns, t.baseM = plan.channels;
  t.bl1Bound = plan.PlanesInBlock() * plan.StagedPlaneBytes() / kElementBytes;
  t.singleCoreDk = 1;
  t.singleCoreCout = t.baseM;
  t.singleCoreHo = t.ho;
  t.singleCoreCin = std::clamp<int64_t>(t.baseN / (plan.taps() * kPlaneChannels), 1, t.cin1G) * kPlaneChannels;
  result.params.totalL1Size = request_.chip.l1Size;
  result.basicBlockTiling = {t.singleCoreCout, static_cast<uint32_t>(t.singleCoreCin * plan.taps()), t.ho * t.wo};
  tiling.Store(result);
  return 0;
}

}  // namespace ConvBackpropApi
