#include "tiling/convolution/rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "belay/chip/architecture.h"
#include "tiling/platform/figures.h"

namespace belay::detail::convolution {
namespace {

using ConvCommonApi::ConvDtype;

constexpr int64_t kLargestLength = 1'000'000;

Refusal JudgeRange(std::string_view what, int64_t value, int64_t least, int64_t most) {
  if (value >= least && value <= most) return {};
  return fmt::format("{} is {}, and must be from {} to {}", what, value, least, most);
}

Refusal JudgeTensor(const char* name, const std::optional<TensorExtents>& tensor) {
  if (!tensor) return {};
  const auto [depth, height, width] = tensor->size;
  for (const int64_t length : {tensor->batch, tensor->channels, depth, height, width}) {
    if (Refusal refusal = JudgeRange(fmt::format("a length of {}", name), length, 1, kLargestLength)) return refusal;
  }
  return JudgeRange(fmt::format("the area of {}", name), height * width, 1, INT32_MAX);
}

Refusal JudgeAxis(const Request& request, size_t axis) {
  // The depth is walked by a loop, and the other two by an instruction with narrow fields.
  const auto most = [&](int64_t in_instruction) { return axis == 0 ? kLargestLength : in_instruction; };
  const struct {
    const char* name;
    int64_t value, least, most;
  } attributes[] = {{"the filter", request.weight->size[axis], 1, most(511)},
                    {"the stride", request.stride[axis], 1, most(63)},
                    {"the dilation", request.dilation[axis], 1, most(255)},
                    {"the padding", request.before[axis], 0, most(kLargestPadding)},
                    {"the padding", request.after[axis], 0, most(kLargestPadding)}};
  for (const auto& each : attributes) {
    if (Refusal refusal =
            JudgeRange(fmt::format("{} along the {}", each.name, kAxisNames[axis]), each.value, each.least, each.most))
      return refusal;
  }
  return {};
}

}  // namespace

PlatformInfo InfoOf(const platform_ascendc::PlatformAscendC& platform) {
  using enum platform_ascendc::CoreMemType;
  const auto size_of = [&](platform_ascendc::CoreMemType memory) {
    uint64_t size = 0;
    platform.GetCoreMemSize(memory, size);
    return size;
  };
  return {platform.GetSocVersion(),
          size_of(L1),
          size_of(L0_C),
          size_of(UB),
          size_of(L0_A),
          size_of(L0_B),
          size_of(BT),
          size_of(FB)};
}

TilingBase::TilingBase() : TilingBase(platform_ascendc::PlatformAscendC(nullptr)) {}

Refusal JudgeShapes(const Request& request) {
  const Architecture& chip = ArchitectureOf(request.chip.socVersion);
  if (!chip.writes_l0_without_l1) return fmt::format("{} has no convolution routines", chip.name);
  if (!request.weight) return "the shape of the weights has not been set";
  for (const auto& [name, tensor] : {std::pair("the input", request.input),
                                     {"the weights", request.weight},
                                     {"the output's gradient", request.output}}) {
    if (Refusal refusal = JudgeTensor(name, tensor)) return refusal;
  }
  for (size_t axis = 0; axis < 3; ++axis) {
    if (Refusal refusal = JudgeAxis(request, axis)) return refusal;
  }
  if (Refusal refusal = JudgeRange("the filter's height times its width",
                                   request.weight->size[1] * request.weight->size[2], 1, UINT16_MAX / kPlaneChannels))
    return refusal;
  return JudgeAgreement(request);
}

Refusal JudgeAgreement(const Request& request) {
  const auto &input = request.input, &weight = request.weight, &output = request.output;
  if (input && weight && input->channels != weight->channels)
    return fmt::format("the input has {} channels, and the weights take {}", input->channels, weight->channels);
  if (output && weight && output->channels != weight->batch)
    return fmt::format("the output's gradient has {} channels, and the weights give {}", output->channels,
                       weight->batch);
  if (input && output && input->batch != output->batch)
    return fmt::format("the input has a batch of {}, and the output's gradient of {}", input->batch, output->batch);
  return {};
}

Refusal JudgeOperand(const char* name, const std::optional<OperandType>& operand, ConvCommonApi::ConvFormat format,
                     ConvDtype type, ConvCommonApi::TPosition position) {
  using enum ConvCommonApi::ConvFormat;
  if (!operand) return {};
  if (operand->format != format)
    return fmt::format("{} must have the format {}", name,
                       format == ND         ? "ND"
                       : format == NDC1HWC0 ? "NDC1HWC0"
                                            : "FRACTAL_Z_3D");
  if (operand->type != type) {
    return fmt::format("with these operands, {} must have the type {}", name,
                       type == ConvDtype::FLOAT16 ? "FLOAT16"
                       : type == ConvDtype::BF16  ? "BF16"
                                                  : "FLOAT32");
  }
  // A result is described by where it is made or by where it goes.
  if (operand->position != position && operand->position != ConvCommonApi::TPosition::GM)
    return fmt::format("{} must be in global memory", name);
  return {};
}

ConvDtype MultipliedType(const std::optional<OperandType>& operand) {
  return operand && operand->type == ConvDtype::BF16 ? ConvDtype::BF16 : ConvDtype::FLOAT16;
}

Refusal FindOutputSize(const Request& request, Extents& size) {
  for (size_t axis = 0; axis < 3; ++axis) {
    const int64_t padded = request.before[axis] + request.input->size[axis] + request.after[axis];
    const int64_t reach = (request.weight->size[axis] - 1) * request.dilation[axis] + 1;
    if (reach > padded)
      return fmt::format("the dilated filter has a {} of {}, and the padded input only of {}", kAxisNames[axis], reach,
                         padded);
    size[axis] = (padded - reach) / request.stride[axis] + 1;
    if (request.output && request.output->size[axis] != size[axis]) {
      return fmt::format("the output's gradient has a {} of {}, where the input and the filter give {}",
                         kAxisNames[axis], request.output->size[axis], size[axis]);
    }
  }
  return {};
}

Refusal ChooseBlock(const PlatformInfo& chip, Plan& plan, int64_t pixels, int64_t channels) {
  const auto fits = [&] {
    const auto l0_bytes = static_cast<int64_t>(std::min(chip.l0ASize, chip.l0BSize));
    const int64_t area = std::max(plan.pixels * plan.columns, plan.channels * std::max(plan.pixels, plan.columns));
    return area * kElementBytes <= l0_bytes && plan.LeastL1Bytes() <= static_cast<int64_t>(chip.l1Size) &&
           plan.channels * std::max(plan.pixels, plan.columns) * sizeof(float) <= chip.l0CSize;
  };
  const auto halve = [](int64_t& length) { length = RoundUpTo(length / 2, kPlaneChannels); };
  plan.channels = std::min<int64_t>(RoundUpTo(channels, kPlaneChannels), 128);
  plan.pixels = std::min<int64_t>(RoundUpTo(pixels, kPlaneChannels), 256);
  plan.columns = std::min<int64_t>(plan.planes * plan.taps() * kPlaneChannels, 256);
  while (!fits()) {
    int64_t& longest =
        *std::ranges::max({&plan.columns, &plan.pixels, &plan.channels}, {}, [](const int64_t* each) { return *each; });
    if (longest == kPlaneChannels) {
      return fmt::format("the least block needs {} bytes of L1 for whole rows of the image, and the chip has {}",
                         plan.LeastL1Bytes(), chip.l1Size);
    }
    halve(longest);
  }
  return {};
}

}  // namespace belay::detail::convolution
