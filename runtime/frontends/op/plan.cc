#include "runtime/frontends/op/plan.h"

#include <fmt/format.h>

#include "runtime/base/error.h"
#include "runtime/compiler/cache/cache.h"

namespace belay::operators {
namespace {

using compiler::OperatorRequest;
using Settings = std::vector<std::vector<std::string>>;

std::string ListNames(const std::vector<ParameterDefinition>& parameters) {
  std::vector<std::string> names;
  for (const ParameterDefinition& each : parameters)
    names.push_back(NameOf(each) + (each.option == ops::OPTIONAL  ? " (optional)"
                                    : each.option == ops::DYNAMIC ? " (dynamic)"
                                                                  : ""));
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

std::string ListNames(const std::vector<AttributeDefinition>& attributes) {
  std::vector<std::string> names;
  for (const AttributeDefinition& each : attributes)
    names.push_back(
        fmt::format("{} ({}{})", NameOf(each), each.is_required ? "" : "optional ", NameOf(each.default_value.type())));
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

/// Puts the option and its value before the message of a mistake in them.
template <typename Parse>
auto Within(std::string_view option, std::string_view name, std::string_view value, Parse parse) {
  try {
    return parse();
  } catch (const Error& error) {
    throw Error("{} {}={}: {}", option, name, value, error.what());
  }
}

/// The values that an option gives each parameter, in the order of the definition.
Settings SettingsFor(const Signature& signature, const std::vector<ParameterDefinition>& parameters,
                     std::string_view option, const std::vector<std::string>& settings) {
  Settings values(parameters.size());
  for (const std::string& text : settings) {
    const Setting setting = ParseSetting(option, text);
    const std::optional<size_t> index = FindNamed(parameters, setting.name);
    if (!index)
      throw Error("{} names '{}', and for {} it takes {}", option, setting.name, signature.type, ListNames(parameters));
    if (!values[*index].empty() && parameters[*index].option != ops::DYNAMIC)
      throw Error("{} names {} twice", option, setting.name);
    values[*index].push_back(setting.value);
  }
  return values;
}

std::vector<detail::Attribute> ReadAttributes(const Signature& signature, const OperatorRequest& request) {
  std::vector<std::optional<detail::Attribute>> given(signature.attributes.size());
  for (const std::string& text : request.attributes) {
    const Setting setting = ParseSetting("--attr", text);
    const std::optional<size_t> index = FindNamed(signature.attributes, setting.name);
    if (!index)
      throw Error("{} has no attribute '{}'; it has {}", signature.type, setting.name, ListNames(signature.attributes));
    given[*index] = Within("--attr", setting.name, setting.value, [&] {
      return ParseAttribute(signature.attributes[*index].default_value.type(), setting.value);
    });
  }
  std::vector<detail::Attribute> attributes;
  for (size_t i = 0; i < given.size(); ++i) {
    const AttributeDefinition& definition = signature.attributes[i];
    if (!given[i] && definition.is_required)
      throw Error("{} needs --attr {}=VALUE; its attributes are {}", signature.type, NameOf(definition),
                  ListNames(signature.attributes));
    attributes.push_back(given[i].value_or(definition.default_value));
  }
  return attributes;
}

/// FRACTAL_NZ keeps a matrix of M by N as [N / n0, M / m0, m0, n0].
gert::Shape OriginShape(const std::vector<int64_t>& stored, ge::Format format) {
  const size_t rank = stored.size();
  if (format != ge::FORMAT_FRACTAL_NZ || rank < 4) return ToShape(stored);
  return ToShape({stored.begin(), stored.end() - 4})
      .AppendDim(stored[rank - 3] * stored[rank - 2])
      .AppendDim(stored[rank - 4] * stored[rank - 1]);
}

void SetLayout(gert::Tensor& tensor, const std::vector<int64_t>& stored, ge::Format format) {
  tensor.MutableFormat() = {IsPlain(format) ? format : ge::FORMAT_ND, format};
  tensor.MutableStorageShape() = ToShape(stored);
  tensor.MutableOriginShape() = OriginShape(stored, format);
}

class Planner {
 public:
  Planner(const Signature& signature, const OperatorRequest& request, size_t most_filled)
      : signature_(signature), request_(request), most_filled_(most_filled) {}

  Plan Run() {
    const std::vector<detail::Attribute> attributes = ReadAttributes(signature_, request_);
    RequireInputs();
    ReadKinds();
    ReadInputs();
    std::vector<Combination> candidates = RequireCombinations(signature_, known_);
    plan_.call = std::make_unique<Call>(signature_, MakeInputs(candidates[0]), MakeOutputs(candidates[0]), attributes);
    ChooseOutputTypes(std::move(candidates));
    ChooseOutputShapes();
    return std::move(plan_);
  }

  Combination Suggest() {
    ReadKinds();
    ReadInputs();
    return RequireCombinations(signature_, known_)[0];
  }

 private:
  void RequireInputs() const {
    for (size_t i = 0; i < inputs_.size(); ++i) {
      if (inputs_[i].empty() && signature_.inputs[i].option == ops::REQUIRED)
        throw Error("{} needs --input {}=TENSOR; its inputs are {}", signature_.type, NameOf(signature_.inputs[i]),
                    ListNames(signature_.inputs));
    }
  }

  void ReadKinds() {
    std::vector<ParameterDefinition> all = signature_.inputs;
    all.insert(all.end(), signature_.outputs.begin(), signature_.outputs.end());
    const Settings formats = SettingsFor(signature_, all, "--format", request_.formats);
    const Settings types = SettingsFor(signature_, signature_.outputs, "--type", request_.types);
    for (size_t i = 0; i < all.size(); ++i) {
      Kind& kind = (i < inputs_.size() ? known_.inputs : known_.outputs).emplace_back();
      if (!formats[i].empty()) kind.format = ParseFormat(formats[i][0]);
      if (i >= inputs_.size() && !types[i - inputs_.size()].empty())
        kind.type = ParseType(types[i - inputs_.size()][0]);
    }
  }

  Array Load(std::string_view option, const std::string& name, const std::string& text, size_t instance,
             const TensorFileHints& likely = {}) const {
    const TensorSource source = Within(option, name, text, [&] { return TensorSource::Parse(text); });
    if (!source.file.empty()) return source.Read(extents_, likely);
    const uint64_t seed = compiler::Hash().Add(fmt::format("{} {} {}", seed_, name, instance)).number();
    return Within(option, name, text, [&] { return source.Generate(extents_, seed, most_filled_); });
  }

  void ReadInputs() {
    for (size_t i = 0; i < inputs_.size(); ++i) {
      for (size_t n = 0; n < inputs_[i].size(); ++n) {
        const Array& array = plan_.inputs.emplace_back(Load("--input", NameOf(signature_.inputs[i]), inputs_[i][n], n));
        if (n == 0) known_.inputs[i].type = array.type;
      }
    }
  }

  Operands MakeInputs(const Combination& combination) {
    Operands operands(inputs_.size());
    auto array = plan_.inputs.begin();
    for (size_t i = 0; i < inputs_.size(); ++i) {
      for (size_t n = 0; n < inputs_[i].size(); ++n, ++array) {
        array->bytes.reserve(1);  // Host code takes null for a missing value.
        gert::Tensor& tensor =
            operands[i].emplace_back(gert::Tensor({}, {}, gert::kOnHost, array->type, array->bytes.data()));
        SetLayout(tensor, array->shape, known_.inputs[i].format.value_or(*combination.inputs[i].format));
      }
    }
    return operands;
  }

  /// A dynamic output has as many tensors as any option names.
  Operands MakeOutputs(const Combination& combination) {
    Operands operands;
    for (size_t i = 0; i < files_.size(); ++i) {
      const size_t count = std::max({size_t{1}, files_[i].size(), expected_[i].size(), shapes_[i].size()});
      operands.emplace_back(count, gert::Tensor({}, {}, *combination.outputs[i].type));
      for (size_t n = 0; n < count; ++n) {
        places_.emplace_back(i, n);
        plan_.output_files.push_back(n < files_[i].size() ? files_[i][n] : "");
      }
    }
    return operands;
  }

  /// Inference counts only where the definition leaves a choice, because aclnn callers never run it and so it is often
  /// wrong.
  void ChooseOutputTypes(std::vector<Combination> candidates) {
    std::vector<gert::Tensor>& outputs = plan_.call->node().outputs.tensors;
    const bool has_inferred = plan_.call->InferTypes();
    for (size_t at = 0; has_inferred && at < outputs.size(); ++at) {
      Combination narrower = known_;
      std::optional<ge::DataType>& type = narrower.outputs[places_[at].first].type;
      type = type.value_or(outputs[at].GetDataType());
      if (std::vector<Combination> left = FindCombinations(signature_, narrower); !left.empty()) {
        candidates = std::move(left);
        known_ = narrower;
      }
    }
    plan_.combination = candidates[0];
    for (size_t at = 0; at < outputs.size(); ++at) {
      const size_t parameter = places_[at].first;
      const ge::DataType type = *plan_.combination.outputs[parameter].type;
      for (const Combination& other : candidates) {
        if (other.outputs[parameter].type == type || other.inputs != plan_.combination.inputs) continue;
        throw Error("{0} may be {1} or {2}, and the operator does not infer which; add --type {0}={1}",
                    NameOf(signature_.outputs[parameter]), NameOf(type), NameOf(*other.outputs[parameter].type));
      }
      outputs[at].SetDataType(type);
    }
  }

  /// A raw file is taken to have the output's type, and its shape if that is known.
  void ReadExpected(size_t at, const std::optional<std::vector<int64_t>>& shape) {
    const auto [parameter, n] = places_[at];
    std::optional<Array>& expected = plan_.expected.emplace_back();
    if (n >= expected_[parameter].size()) return;
    expected = Load("--expect", NameOf(signature_.outputs[parameter]), expected_[parameter][n], n,
                    {.type = plan_.combination.outputs[parameter].type, .shape = shape});
  }

  /// Where inference gives none: that of the input which the output follows or updates.
  std::optional<std::vector<int64_t>> FallbackShape(size_t at) const {
    const auto [parameter, n] = places_[at];
    const ParameterDefinition& output = signature_.outputs[parameter];
    const bool follows = output.follows == ops::FollowType::ALL || output.follows == ops::FollowType::SHAPE;
    const std::optional<size_t> leader =
        follows ? FindNamed(signature_.inputs, output.leader.GetString()) : signature_.InputUpdatedBy(parameter);
    if (const gert::Tensor* input = leader ? plan_.call->node().inputs.Find(*leader, n) : nullptr)
      return ExtentsOf(input->GetStorageShape());
    return std::nullopt;
  }

  void ChooseOutputShapes() {
    const auto is_given = [&](const auto& place) { return place.second < shapes_[place.first].size(); };
    const bool has_inferred = !std::ranges::all_of(places_, is_given) && plan_.call->InferShapes();
    for (size_t at = 0; at < places_.size(); ++at) {
      const auto [parameter, n] = places_[at];
      const std::string name = NameOf(signature_.outputs[parameter]);
      gert::Tensor& tensor = plan_.call->node().outputs.tensors[at];
      std::optional<std::vector<int64_t>> shape = ExtentsOf(tensor.GetOriginShape());
      if (is_given(places_[at])) {
        shape =
            Within("--shape", name, shapes_[parameter][n], [&] { return ParseShape(shapes_[parameter][n], extents_); });
      } else if (!has_inferred || std::ranges::any_of(*shape, [](int64_t extent) { return extent < 0; })) {
        shape = FallbackShape(at);
      }
      ReadExpected(at, shape);
      if (!shape && plan_.expected[at]) shape = plan_.expected[at]->shape;
      if (!shape)
        throw Error("{} does not infer the shape of {}; add --shape {}=EXTENT,...", signature_.type, name, name);
      SetLayout(tensor, *shape, *plan_.combination.outputs[parameter].format);
    }
  }

  const Signature& signature_;
  const OperatorRequest& request_;
  const size_t most_filled_;
  const NamedExtents extents_ = FixedExtents(request_);
  const int64_t seed_ = request_.seed.empty() ? 0 : ParseInteger(request_.seed.back());
  const Settings inputs_ = SettingsFor(signature_, signature_.inputs, "--input", request_.inputs);
  const Settings files_ = SettingsFor(signature_, signature_.outputs, "--output", request_.outputs);
  const Settings expected_ = SettingsFor(signature_, signature_.outputs, "--expect", request_.expected);
  const Settings shapes_ = SettingsFor(signature_, signature_.outputs, "--shape", request_.shapes);
  /// The parameter and the instance of each output tensor.
  std::vector<std::pair<size_t, size_t>> places_;
  Combination known_;
  Plan plan_;
};

}  // namespace

NamedExtents FixedExtents(const OperatorRequest& request) {
  NamedExtents extents;
  for (const std::string& text : request.extents) {
    const Setting setting = ParseSetting("--dim", text);
    if (!SplitRange(setting.value) || request.sweep.empty())
      extents[setting.name] = Within("--dim", setting.name, setting.value, [&] { return ParseInteger(setting.value); });
  }
  return extents;
}

Combination SuggestedCombination(const Signature& signature, const OperatorRequest& request) {
  return Planner(signature, request, 0).Suggest();
}

Plan MakePlan(const Signature& signature, const OperatorRequest& request, size_t most_filled) {
  return Planner(signature, request, most_filled).Run();
}

std::string ListParameters(const Signature& signature) {
  return fmt::format("{} on {}\ninputs: {}\noutputs: {}\nattributes: {}\ntypes:{}", signature.type,
                     signature.part->name, ListNames(signature.inputs), ListNames(signature.outputs),
                     ListNames(signature.attributes), ListCombinations(signature));
}

}  // namespace belay::operators
