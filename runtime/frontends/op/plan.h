// Turns the options of `belay op` into a call whose outputs are known.
#pragma once

#include "runtime/frontends/op/values.h"
#include "runtime/frontends/operator_request.h"
#include "runtime/operators/call.h"

namespace belay::operators {

/// The --dim options that give one value.
NamedExtents FixedExtents(const compiler::OperatorRequest& request);

/// The combination that the types of the request's inputs suggest, though some may be missing.
Combination SuggestedCombination(const Signature& signature, const compiler::OperatorRequest& request);

struct Plan {
  std::vector<Array> inputs;                   ///< Beside the node's.
  std::vector<std::optional<Array>> expected;  ///< Beside the node's outputs, as are the files.
  std::vector<std::string> output_files;
  Combination combination;
  std::unique_ptr<Call> call;
};

/// Reads or generates the inputs, and infers the outputs. Larger inputs than `most_filled` elements stay zero.
Plan MakePlan(const Signature& signature, const compiler::OperatorRequest& request, size_t most_filled = SIZE_MAX);

/// The operator's parameters, attributes and types, for a reader.
std::string ListParameters(const Signature& signature);

}  // namespace belay::operators
