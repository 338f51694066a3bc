#include "runtime/operators/inference.h"

#include "runtime/base/error.h"

namespace belay::operators {
namespace {

std::vector<OutputHint> OrderHints(const Signature& signature, const OutputHints& hints) {
  std::vector<OutputHint> ordered(signature.outputs.size());
  for (const auto& [name, hint] : hints) {
    const std::optional<size_t> index = FindNamed(signature.outputs, name);
    if (!index) throw Error("{} has no output '{}'; it has {}", signature.type, name, ListNames(signature.outputs));
    ordered[*index] = hint;
    ordered[*index].count = std::max({size_t{1}, hint.count, hint.shapes.size()});
    if (ordered[*index].count > 1 && signature.outputs[*index].option != ops::DYNAMIC)
      throw Error("{} of {} is one tensor, not {}", name, signature.type, ordered[*index].count);
  }
  return ordered;
}

Combination KnownTypesAndFormats(const OrderedTensors& inputs, const std::vector<OutputHint>& hints) {
  Combination known = {.inputs = TypesAndFormatsOf(inputs)};
  for (const OutputHint& hint : hints) known.outputs.push_back({.type = hint.type, .format = hint.format});
  return known;
}

Operands ShapelessOutputs(const std::vector<OutputHint>& hints, const Combination& combination) {
  Operands outputs;
  for (size_t i = 0; i < hints.size(); ++i)
    outputs.emplace_back(hints[i].count, gert::Tensor({}, {}, *combination.outputs[i].type));
  return outputs;
}

/// The combinations that remain after the operator's type inference. That counts only where the definition leaves a
/// choice, because aclnn callers never run it and so it is often wrong.
std::vector<Combination> NarrowByInferredTypes(Call& call, Combination known) {
  if (call.InferTypes()) {
    for (size_t parameter = 0; parameter < known.outputs.size(); ++parameter) {
      if (known.outputs[parameter].type) continue;
      Combination narrower = known;
      narrower.outputs[parameter].type = call.node().outputs.Find(parameter, 0)->GetDataType();
      if (!FindCombinations(call.signature(), narrower).empty()) known = std::move(narrower);
    }
  }
  return FindCombinations(call.signature(), known);
}

std::optional<ge::DataType> OtherType(const std::vector<Combination>& candidates, size_t parameter) {
  const Combination& chosen = candidates[0];
  for (const Combination& other : candidates) {
    if (other.inputs == chosen.inputs && other.outputs[parameter].type != chosen.outputs[parameter].type)
      return other.outputs[parameter].type;
  }
  return std::nullopt;
}

/// For an AI CPU operator, whose lists of types are sets that tie no output to an input. Without a function to infer
/// it, an output has the type of the first input with the same set. Otherwise this gives a second type that it may
/// have.
std::optional<ge::DataType> GuessCpuType(const Signature& signature, size_t output, Combination& known) {
  const auto set_of = [](const ParameterDefinition& each) {
    return std::set(each.types.values.begin(), each.types.values.end());
  };
  const std::vector<ge::DataType>& types = signature.outputs[output].types.values;
  if (known.outputs[output].type || signature.functions->infer_type != nullptr || types.size() == 1)
    return std::nullopt;
  for (size_t i = 0; i < signature.inputs.size(); ++i) {
    if (!known.inputs[i].type || set_of(signature.inputs[i]) != set_of(signature.outputs[output])) continue;
    known.outputs[output].type = known.inputs[i].type;
    return std::nullopt;
  }
  return types.empty() ? ge::DT_INT32 : types[1];
}

/// The shape of the input which an output follows or updates.
std::optional<std::vector<int64_t>> ShapeOfLeader(const Call& call, size_t parameter, size_t instance) {
  const Signature& signature = call.signature();
  const ParameterDefinition& output = signature.outputs[parameter];
  const bool follows = output.follows == ops::FollowType::ALL || output.follows == ops::FollowType::SHAPE;
  const std::optional<size_t> leader =
      follows ? FindNamed(signature.inputs, output.leader.GetString()) : signature.InputUpdatedBy(parameter);
  const gert::Tensor* input = leader ? call.node().inputs.Find(*leader, instance) : nullptr;
  if (input == nullptr) return std::nullopt;
  return ExtentsOf(input->GetStorageShape());
}

}  // namespace

std::vector<InferredOutput> InferOutputs(const Signature& signature, const Arguments& arguments,
                                         const OutputHints& named_hints) {
  const OrderedTensors inputs = OrderTensors(signature, signature.inputs, arguments.inputs);
  RequireTensors(signature, signature.inputs, inputs);
  const std::vector<OutputHint> hints = OrderHints(signature, named_hints);
  Combination known = KnownTypesAndFormats(inputs, hints);
  std::vector<std::optional<ge::DataType>> other_cpu_types(hints.size());
  for (size_t i = 0; signature.runs_on_cpu && i < hints.size(); ++i)
    other_cpu_types[i] = GuessCpuType(signature, i, known);
  const Combination likeliest = RequireCombinations(signature, known)[0];
  Call call(signature, ToOperands(inputs, likeliest.inputs), ShapelessOutputs(hints, likeliest),
            OrderAttributes(signature, arguments));

  const std::vector<Combination> candidates = NarrowByInferredTypes(call, known);
  auto tensor = call.node().outputs.tensors.begin();
  for (size_t parameter = 0; parameter < hints.size(); ++parameter) {
    for (size_t instance = 0; instance < hints[parameter].count; ++instance, ++tensor)
      tensor->SetDataType(*candidates[0].outputs[parameter].type);
  }

  const auto gives_every_shape = [](const OutputHint& hint) { return hint.shapes.size() == hint.count; };
  const bool has_inferred_shapes = !std::ranges::all_of(hints, gives_every_shape) && call.InferShapes();
  std::vector<InferredOutput> outputs;
  for (size_t parameter = 0; parameter < hints.size(); ++parameter) {
    const TypeAndFormat& kind = candidates[0].outputs[parameter];
    for (size_t instance = 0; instance < hints[parameter].count; ++instance) {
      std::optional<std::vector<int64_t>> shape =
          ExtentsOf(call.node().outputs.Find(parameter, instance)->GetOriginShape());
      bool is_left_unset = false;
      if (instance < hints[parameter].shapes.size()) {
        shape = hints[parameter].shapes[instance];
      } else if (has_inferred_shapes && !call.node().outputs_given_to_inference.contains(outputs.size())) {
        const std::optional<std::vector<int64_t>> leaders = ShapeOfLeader(call, parameter, instance);
        is_left_unset = !leaders;
        if (leaders) shape = leaders;
      } else if (!has_inferred_shapes || std::ranges::any_of(*shape, [](int64_t extent) { return extent < 0; })) {
        shape = ShapeOfLeader(call, parameter, instance);
      }
      outputs.push_back(
          {.name = NameOf(signature.outputs[parameter]),
           .instance = instance,
           .type = *kind.type,
           .other_type = signature.runs_on_cpu ? other_cpu_types[parameter] : OtherType(candidates, parameter),
           .format = *kind.format,
           .shape = std::move(shape),
           .is_left_unset = is_left_unset});
    }
  }
  return outputs;
}

Combination SuggestCombination(const Signature& signature, const Tensors& inputs, const OutputHints& hints) {
  const Combination known =
      KnownTypesAndFormats(OrderTensors(signature, signature.inputs, inputs), OrderHints(signature, hints));
  return RequireCombinations(signature, known)[0];
}

}  // namespace belay::operators
