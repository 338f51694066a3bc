#include "runtime/operators/arguments.h"

#include <fmt/format.h>

#include "runtime/base/error.h"

namespace belay::operators {
namespace {

using detail::AttributeType;

/// FRACTAL_NZ keeps a matrix of M by N as [N / n0, M / m0, m0, n0].
gert::Shape OriginShape(const TensorView& view, ge::Format format) {
  if (view.origin_shape) return ToShape(*view.origin_shape);
  const std::vector<int64_t>& stored = view.shape;
  const size_t rank = stored.size();
  if (format != ge::FORMAT_FRACTAL_NZ || rank < 4) return ToShape(stored);
  return ToShape({stored.begin(), stored.end() - 4})
      .AppendDim(stored[rank - 3] * stored[rank - 2])
      .AppendDim(stored[rank - 4] * stored[rank - 1]);
}

}  // namespace

OrderedTensors OrderTensors(const Signature& signature, const std::vector<ParameterDefinition>& parameters,
                            const Tensors& tensors) {
  OrderedTensors ordered(parameters.size());
  for (const auto& [name, views] : tensors) {
    const std::optional<size_t> index = FindNamed(parameters, name);
    if (!index) throw Error("{} has no tensor '{}' here; it takes {}", signature.type, name, ListNames(parameters));
    if (views.size() > 1 && parameters[*index].option != ops::DYNAMIC)
      throw Error("{} of {} takes one tensor, and got {}", name, signature.type, views.size());
    for (const TensorView& view : views) {
      if (std::ranges::any_of(view.shape, [](int64_t extent) { return extent < 0; }))
        throw Error("{} cannot have the shape [{}]", name, fmt::join(view.shape, ", "));
    }
    ordered[*index] = views;
  }
  return ordered;
}

void RequireTensors(const Signature& signature, const std::vector<ParameterDefinition>& parameters,
                    const OrderedTensors& tensors) {
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (tensors[i].empty() && parameters[i].option == ops::REQUIRED)
      throw Error("{} needs the tensor {}", signature.type, operators::NameOf(parameters[i]));
  }
}

std::vector<detail::Attribute> OrderAttributes(const Signature& signature, const Arguments& arguments) {
  for (const auto& [name, value] : arguments.attributes) {
    if (!FindNamed(signature.attributes, name))
      throw Error("{} has no attribute '{}'; it has {}", signature.type, name, ListNames(signature.attributes));
  }
  std::vector<detail::Attribute> ordered;
  for (const AttributeDefinition& definition : signature.attributes) {
    const std::string name = operators::NameOf(definition);
    const auto given = arguments.attributes.find(name);
    const bool is_given = given != arguments.attributes.end();
    if (!is_given && definition.is_required) throw Error("{} needs the attribute {}", signature.type, name);
    const detail::Attribute& value = ordered.emplace_back(is_given ? given->second : definition.default_value);
    if (value.type() != definition.default_value.type()) {
      throw Error("the attribute {} of {} has the type {}, not {}", name, signature.type,
                  NameOf(definition.default_value.type()), NameOf(value.type()));
    }
  }
  return ordered;
}

std::vector<TypeAndFormat> TypesAndFormatsOf(const OrderedTensors& tensors) {
  std::vector<TypeAndFormat> kinds;
  for (const std::vector<TensorView>& views : tensors)
    kinds.push_back(views.empty() ? TypeAndFormat() : TypeAndFormat{.type = views[0].type, .format = views[0].format});
  return kinds;
}

Operands ToOperands(const OrderedTensors& tensors, const std::vector<TypeAndFormat>& kinds) {
  Operands operands(tensors.size());
  for (size_t i = 0; i < tensors.size(); ++i) {
    for (const TensorView& view : tensors[i]) {
      const ge::Format format = view.format.value_or(kinds[i].format.value());
      gert::StorageShape shape;
      shape.MutableStorageShape() = ToShape(view.shape);
      shape.MutableOriginShape() = OriginShape(view, format);
      const gert::StorageFormat formats = {view.origin_format.value_or(IsPlain(format) ? format : ge::FORMAT_ND),
                                           format};
      operands[i].emplace_back(shape, formats, gert::kOnHost, view.type, view.data);
    }
  }
  return operands;
}

std::string_view NameOf(AttributeType type) {
  // clang-format off
  switch (type) {
    case AttributeType::kBool: return "bool";
    case AttributeType::kInt: return "int";
    case AttributeType::kFloat: return "float";
    case AttributeType::kString: return "string";
    case AttributeType::kBoolList: return "list of bool";
    case AttributeType::kIntList: return "list of int";
    case AttributeType::kFloatList: return "list of float";
    case AttributeType::kIntLists: return "list of lists of int";
  }
  // clang-format on
  __builtin_unreachable();
}

std::string ListNames(const std::vector<ParameterDefinition>& parameters) {
  std::vector<std::string> names;
  for (const ParameterDefinition& each : parameters) {
    std::string& name = names.emplace_back(operators::NameOf(each));
    if (each.option == ops::OPTIONAL) name += " (optional)";
    if (each.option == ops::DYNAMIC) name += " (dynamic)";
  }
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

std::string ListNames(const std::vector<AttributeDefinition>& attributes) {
  std::vector<std::string> names;
  for (const AttributeDefinition& each : attributes) {
    names.push_back(fmt::format("{} ({}{})", operators::NameOf(each), each.is_required ? "" : "optional ",
                                NameOf(each.default_value.type())));
  }
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace belay::operators
