#include "runtime/frontends/op/describe.h"

#include <fmt/format.h>

#include "runtime/operators/arguments.h"

namespace belay::frontends {
namespace {

using operators::NameOf;

constexpr int kJsonVersion = 1;

std::string ListParameters(const std::vector<operators::ParameterDefinition>& parameters) {
  std::vector<std::string> items;
  for (const operators::ParameterDefinition& each : parameters) {
    const char* kind = each.option == ops::DYNAMIC ? "dynamic" : each.option == ops::OPTIONAL ? "optional" : "required";
    items.push_back(fmt::format(R"({{"name": {:?}, "kind": "{}", "shaped_by_kernel": {}}})", NameOf(each), kind,
                                each.is_shaped_by_kernel));
  }
  return fmt::format("[{}]", fmt::join(items, ", "));
}

}  // namespace

std::string DescribeOperator(const operators::Signature& signature) {
  using operators::ListNames;
  return fmt::format("{} on {}\ninputs: {}\noutputs: {}\nattributes: {}\ntypes:{}\n", signature.type,
                     signature.part->name, ListNames(signature.inputs), ListNames(signature.outputs),
                     ListNames(signature.attributes), operators::ListCombinations(signature));
}

std::string DescribeOperatorAsJson(const operators::Signature& signature) {
  std::vector<std::string> attributes;
  for (const operators::AttributeDefinition& each : signature.attributes) {
    attributes.push_back(fmt::format(R"({{"name": {:?}, "type": "{}", "required": {}}})", NameOf(each),
                                     NameOf(each.default_value.type()), each.is_required));
  }
  return fmt::format(
      "{{\"version\": {}, \"type\": {:?}, \"soc\": \"{}\", \"inputs\": {}, \"outputs\": {}, \"attributes\": [{}]}}\n",
      kJsonVersion, signature.type, signature.part->name, ListParameters(signature.inputs),
      ListParameters(signature.outputs), fmt::join(attributes, ", "));
}

}  // namespace belay::frontends
