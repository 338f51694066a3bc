// What a caller gives an operator, by the names in its definition.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operators/call.h"

namespace belay::operators {

/// A tensor that the caller owns. Its elements lie in row-major order, and those of less than a byte are packed.
struct TensorView {
  ge::DataType type = ge::DT_UNDEFINED;
  std::vector<int64_t> shape;  ///< As it is stored.
  void* data = nullptr;
  /// By default, the plainest that the operator takes.
  std::optional<ge::Format> format;
  /// For a format such as FRACTAL_NZ, the shape that the stored one stands for. By default it has no padding.
  std::optional<std::vector<int64_t>> origin_shape;
  std::optional<ge::Format> origin_format;
};

/// A dynamic parameter may have several tensors, and an optional one may be left out.
using Tensors = std::map<std::string, std::vector<TensorView>>;

struct Arguments {
  Tensors inputs;
  /// One that is left out has its default.
  std::map<std::string, detail::Attribute> attributes;
  /// For outputs that the caller lets share the memory of an input, the name of that input.
  std::map<std::string, std::string> in_place = {};
};

// The rest puts arguments in the order of the definition. Each function throws Error for one that does not fit it.

/// The tensors of each parameter.
using OrderedTensors = std::vector<std::vector<TensorView>>;

OrderedTensors OrderTensors(const Signature& signature, const std::vector<ParameterDefinition>& parameters,
                            const Tensors& tensors);
void RequireTensors(const Signature& signature, const std::vector<ParameterDefinition>& parameters,
                    const OrderedTensors& tensors);
std::vector<detail::Attribute> OrderAttributes(const Signature& signature, const Arguments& arguments);

/// The type and the format of each parameter, as far as its tensors give them.
std::vector<TypeAndFormat> TypesAndFormatsOf(const OrderedTensors& tensors);

/// The tensors as host functions see them. `kinds` give the formats that the views leave open.
Operands ToOperands(const OrderedTensors& tensors, const std::vector<TypeAndFormat>& kinds);

/// Such as "list of int".
std::string_view NameOf(detail::AttributeType type);

/// Such as "x, bias (optional)" and "axis (int)", for messages.
std::string ListNames(const std::vector<ParameterDefinition>& parameters);
std::string ListNames(const std::vector<AttributeDefinition>& attributes);

}  // namespace belay::operators
