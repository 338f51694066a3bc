// Works out an operator's outputs from its inputs.
#pragma once

#include "runtime/operators/arguments.h"

namespace belay::operators {

/// What a caller says of an output, in place of inference.
struct OutputHint {
  std::optional<ge::DataType> type;
  std::optional<ge::Format> format;
  size_t count = 1;                          ///< The number of tensors, for a dynamic output.
  std::vector<std::vector<int64_t>> shapes;  ///< Of the first of them.
};

using OutputHints = std::map<std::string, OutputHint>;

/// One tensor of an output.
struct InferredOutput {
  std::string name;
  size_t instance = 0;
  ge::DataType type = ge::DT_UNDEFINED;
  /// Set if the definition allows this type too, and nothing decides between the two.
  std::optional<ge::DataType> other_type;
  ge::Format format = ge::FORMAT_ND;
  /// Empty if the operator does not say. For an output that the kernel shapes, it is the largest shape.
  std::optional<std::vector<int64_t>> shape;
  /// The operator's shape inference never asked for this output, which therefore has a scalar's shape.
  bool is_left_unset = false;
};

/// In the order of the definition. Throws Error if the arguments do not fit it, or the operator refuses them.
std::vector<InferredOutput> InferOutputs(const Signature& signature, const Arguments& arguments,
                                         const OutputHints& hints);

/// The likeliest combination of types for these inputs, though some may be missing.
Combination SuggestCombination(const Signature& signature, const Tensors& inputs, const OutputHints& hints);

}  // namespace belay::operators
