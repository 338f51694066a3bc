// Matches the types and formats of a call against those that a definition lists.
#pragma once

#include "runtime/operators/signature.h"

namespace belay::operators {

/// The type and format of a parameter, as far as they are known.
struct TypeAndFormat {
  std::optional<ge::DataType> type;
  std::optional<ge::Format> format;

  auto operator<=>(const TypeAndFormat&) const = default;
};

/// A TypeAndFormat for each parameter of the definition, those that a call leaves out included.
struct Combination {
  std::vector<TypeAndFormat> inputs, outputs;
  size_t row = 0;  ///< Its place in the definition's lists.

  auto operator<=>(const Combination&) const = default;
};

/// The definition's combinations that agree with all that is `known`, the likeliest first. They leave nothing unknown.
std::vector<Combination> FindCombinations(const Signature& signature, const Combination& known);

/// The same, but throws an Error that lists the choices if there is none.
std::vector<Combination> RequireCombinations(const Signature& signature, const Combination& known);

/// A line for each combination, such as "x float16, axes int32|int64 -> y float16".
std::string ListCombinations(const Signature& signature);

/// As `belay op` spells it.
std::string NameOf(ge::DataType type);

/// Whether elements lie in the order of the shape, as in ND and NCHW.
bool IsPlain(ge::Format format);

}  // namespace belay::operators
