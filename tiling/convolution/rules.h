// The limits that all the convolutions share. Each function gives the reason for a refusal, or nothing.
#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "belay/tiling/convolution/detail/request.h"
#include "belay/tiling_data/convolution_plan.h"

namespace belay::detail::convolution {

using Refusal = std::optional<std::string>;

inline constexpr const char* kAxisNames[] = {"depth", "height", "width"};
/// What the load that unfolds an image can take along its height and its width.
inline constexpr int64_t kLargestPadding = 255;

inline Refusal FirstOf(std::span<const Refusal> refusals) {
  const auto first = std::ranges::find_if(refusals, &Refusal::has_value);
  return first != refusals.end() ? *first : Refusal();
}

/// Stores three lengths, which have been judged, in fields of a tiling.
void Spread(const Extents& lengths, auto& first, auto& second, auto& third) {
  first = lengths[0], second = lengths[1], third = lengths[2];
}

/// Judges the chip, the shapes that are set, and the attributes.
Refusal JudgeShapes(const Request& request);
/// Whether the shapes that are set agree on the batch and the channels.
Refusal JudgeAgreement(const Request& request);
/// An operand whose type was never set passes.
Refusal JudgeOperand(const char* name, const std::optional<OperandType>& operand, ConvCommonApi::ConvFormat format,
                     ConvCommonApi::ConvDtype type, ConvCommonApi::TPosition position = ConvCommonApi::TPosition::GM);

/// The type of the operands that are multiplied: bfloat16 if `operand` says so, and otherwise half.
ConvCommonApi::ConvDtype MultipliedType(const std::optional<OperandType>& operand);

/// Works out the output's size from the input and the weights, and holds it against the output if that is set.
Refusal FindOutputSize(const Request& request, Extents& size);

/// Gives the plan the largest block that the chip holds.
Refusal ChooseBlock(const PlatformInfo& chip, Plan& plan, int64_t pixels, int64_t channels);

}  // namespace belay::detail::convolution
