#include "runtime/frontends/op/plan.h"

#include <fmt/format.h>

#include "runtime/base/log.h"
#include "runtime/compiler/cache/cache.h"

namespace belay::frontends {
namespace {

using operators::FindNamed;
using operators::ListNames;
using operators::NameOf;
using operators::ParameterDefinition;
using operators::Signature;

/// Tiling reads the values of small inputs only.
constexpr size_t kMostFilledForTiling = 4096;

/// The values that an option gives one parameter, in order.
template <typename Value>
std::vector<Value> ValuesFor(const std::string& name, const std::vector<Named<Value>>& settings) {
  std::vector<Value> values;
  for (const Named<Value>& setting : settings) {
    if (setting.name == name) values.push_back(setting.value);
  }
  return values;
}

template <typename Value>
void CheckNames(const Signature& signature, const std::vector<ParameterDefinition>& parameters, std::string_view option,
                const std::vector<Named<Value>>& settings) {
  for (const Named<Value>& setting : settings) {
    const std::optional<size_t> index = FindNamed(parameters, setting.name);
    if (!index)
      throw Error("{} names '{}', and for {} it takes {}", option, setting.name, signature.type, ListNames(parameters));
    if (parameters[*index].option != ops::DYNAMIC && ValuesFor(setting.name, settings).size() > 1)
      throw Error("{} names {} twice", option, setting.name);
  }
}

void CheckNames(const Signature& signature, const OpOptions& options) {
  CheckNames(signature, signature.inputs, "--input", options.inputs);
  CheckNames(signature, signature.outputs, "--output", options.output_files);
  CheckNames(signature, signature.outputs, "--expect", options.expected);
  CheckNames(signature, signature.outputs, "--shape", options.output_shapes);
  CheckNames(signature, signature.outputs, "--type", options.output_types);
  std::vector<ParameterDefinition> all = signature.inputs;
  all.insert(all.end(), signature.outputs.begin(), signature.outputs.end());
  CheckNames(signature, all, "--format", options.formats);
  CheckNames(signature, all, "--origin", options.origins);
  for (const std::string& name : options.omitted_outputs) {
    const std::optional<size_t> index = FindNamed(signature.outputs, name);
    if (!index || signature.outputs[*index].option != ops::OPTIONAL)
      throw Error("--omit takes an optional output, and those of {} are {}", signature.type,
                  ListNames(signature.outputs));
    if (!ValuesFor(name, options.output_files).empty() || !ValuesFor(name, options.expected).empty())
      throw Error("--omit leaves out {}, so --output and --expect cannot name it", name);
  }
}

}  // namespace

Plan::Plan(const operators::Operator& op, const OpOptions& options, Purpose purpose)
    : operator_(op), signature_(op.signature()), options_(options), purpose_(purpose) {
  CheckNames(signature_, options);
  for (const auto& [name, source] : options.inputs) {
    std::vector<operators::TensorView>& views = arguments_.inputs[name];
    Array& array = inputs_.emplace_back(Load("--input", name, views.size(), source, {}));
    array.bytes.reserve(1);  // Host code takes null for a missing value.
    views.push_back({.type = array.type, .shape = array.shape, .data = array.bytes.data(), .format = FormatOf(name)});
    SetOrigin(name, views);
  }
}

operators::Combination Plan::SuggestCombination() const {
  return operators::SuggestCombination(signature_, arguments_.inputs, HintsForOutputs());
}

operators::PreparedCall Plan::Prepare() {
  ReadAttributes();
  for (const auto& [output, input] : options_.in_place) arguments_.in_place[output] = input;
  for (const ParameterDefinition& input : signature_.inputs) {
    if (input.option == ops::REQUIRED && !arguments_.inputs.contains(NameOf(input))) {
      throw Error("{} needs --input {}=TENSOR; its inputs are {}", signature_.type, NameOf(input),
                  ListNames(signature_.inputs));
    }
  }
  for (const operators::InferredOutput& inferred : operator_.Infer(arguments_, HintsForOutputs())) {
    if (std::ranges::count(options_.omitted_outputs, inferred.name) == 0) AddOutput(inferred);
  }
  operators::Tensors views;
  for (PlannedOutput& output : outputs_) {
    Array& array = output.array;
    const std::string name = NameOf(signature_.outputs[output.parameter]);
    views[name].push_back({.type = array.type,
                           .shape = array.shape,
                           .data = output.is_read_back ? array.bytes.data() : nullptr,
                           .format = output.format});
    SetOrigin(name, views[name]);
  }
  return operator_.Prepare(arguments_, views);
}

void Plan::ReadAttributes() {
  for (const auto& [name, text] : options_.attributes) {
    const std::optional<size_t> index = FindNamed(signature_.attributes, name);
    if (!index)
      throw Error("{} has no attribute '{}'; it has {}", signature_.type, name, ListNames(signature_.attributes));
    const detail::AttributeType type = signature_.attributes[*index].default_value.type();
    arguments_.attributes.insert_or_assign(name,
                                           Within("--attr", name, text, [&] { return ParseAttribute(type, text); }));
  }
  for (const operators::AttributeDefinition& attribute : signature_.attributes) {
    if (attribute.is_required && !arguments_.attributes.contains(NameOf(attribute))) {
      throw Error("{} needs --attr {}=VALUE; its attributes are {}", signature_.type, NameOf(attribute),
                  ListNames(signature_.attributes));
    }
  }
}

operators::OutputHints Plan::HintsForOutputs() const {
  operators::OutputHints hints;
  for (const ParameterDefinition& output : signature_.outputs) {
    const std::string name = NameOf(output);
    // A dynamic output has as many tensors as any option names.
    hints[name] = {
        .format = FormatOf(name),
        .count = std::max(ValuesFor(name, options_.output_files).size(), ValuesFor(name, options_.expected).size())};
  }
  // Inference need not run for the sake of an output that is left out.
  for (const std::string& name : options_.omitted_outputs) hints[name].shapes = {{}};
  for (const auto& [name, type] : options_.output_types) hints[name].type = type;
  for (const auto& [name, text] : options_.output_shapes)
    hints[name].shapes.push_back(Within("--shape", name, text, [&] { return ParseShape(text, options_.extents); }));
  return hints;
}

void Plan::AddOutput(const operators::InferredOutput& inferred) {
  const std::string& name = inferred.name;
  if (inferred.other_type) {
    throw Error("{0} may be {1} or {2}, and the operator does not infer which; add --type {0}={1}", name,
                NameOf(inferred.type), NameOf(*inferred.other_type));
  }
  const size_t parameter = FindNamed(signature_.outputs, name).value();
  const bool is_dynamic = signature_.outputs[parameter].option == ops::DYNAMIC;
  PlannedOutput output = {.parameter = parameter,
                          .label = is_dynamic ? fmt::format("{}[{}]", name, inferred.instance) : name,
                          .format = inferred.format};
  if (const auto files = ValuesFor(name, options_.output_files); inferred.instance < files.size())
    output.file = files[inferred.instance];
  if (const auto sources = ValuesFor(name, options_.expected); inferred.instance < sources.size()) {
    output.expected = Load("--expect", name, inferred.instance, sources[inferred.instance],
                           {.type = inferred.type, .shape = inferred.shape});
  }
  if (!inferred.shape && !output.expected)
    throw Error("{} does not infer the shape of {}; add --shape {}=EXTENT,...", signature_.type, name, name);
  if (inferred.is_left_unset) {
    Log(LogLevel::kWarning,
        "the shape inference of {} leaves {} unset, so it is taken for a scalar; --shape {}=EXTENT,... gives it a "
        "shape",
        signature_.type, name, name);
  }
  const std::vector<int64_t>& shape = inferred.shape ? *inferred.shape : output.expected->shape;
  output.array = purpose_ == Purpose::kRun ? Array::Make(inferred.type, shape) : Array{inferred.type, shape};
  const bool asks_for_none = options_.output_files.empty() && options_.expected.empty();
  output.is_read_back =
      asks_for_none ? signature_.outputs[parameter].option != ops::OPTIONAL : output.expected || !output.file.empty();
  outputs_.push_back(std::move(output));
}

void Plan::SetOrigin(const std::string& name, std::vector<operators::TensorView>& views) const {
  const std::vector<Origin> origins = ValuesFor(name, options_.origins);
  if (views.size() > origins.size()) return;
  const Origin& origin = origins[views.size() - 1];
  views.back().origin_format = origin.format;
  views.back().origin_shape =
      Within("--origin", name, origin.shape, [&] { return ParseShape(origin.shape, options_.extents); });
}

std::optional<ge::Format> Plan::FormatOf(const std::string& name) const {
  const std::vector<ge::Format> formats = ValuesFor(name, options_.formats);
  return formats.empty() ? std::nullopt : std::optional(formats[0]);
}

Array Plan::Load(std::string_view option, const std::string& name, size_t instance, const TensorSource& source,
                 const TensorFileHints& likely) const {
  if (!source.file.empty()) return source.Read(options_.extents, likely);
  const std::string identity = fmt::format("{} {} {}", static_cast<int64_t>(options_.seed), name, instance);
  const uint64_t seed = compiler::Hash().Add(identity).number();
  const std::optional<size_t> input = option == "--input" ? FindNamed(signature_.inputs, name) : std::nullopt;
  return Within(option, name, source.Spell(), [&] {
    if (purpose_ == Purpose::kRun) return source.Generate(options_.extents, seed);
    if (input && signature_.IsReadOnHost(*input)) return source.Generate(options_.extents, seed, kMostFilledForTiling);
    return Array{*source.type, ParseShape(*source.shape, options_.extents)};
  });
}

}  // namespace belay::frontends
