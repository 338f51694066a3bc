#include "runtime/operators/signature.h"

#include <dlfcn.h>

#include "runtime/base/error.h"
#include "runtime/base/loaded_code.h"
#include "runtime/base/settings.h"
#include "tiling/platform/part_names.h"

namespace belay::operators {
namespace {

/// A configuration may restate a parameter's types and formats for its own parts.
std::vector<ParameterDefinition> Merge(const std::deque<ops::OpParamDef>& general,
                                       const std::deque<ops::OpParamDef>& special) {
  std::vector<ParameterDefinition> merged;
  for (const ops::OpParamDef& each : general) merged.push_back(each.belay_definition);
  for (const ops::OpParamDef& each : special) {
    const ParameterDefinition& change = each.belay_definition;
    const std::optional<size_t> index = FindNamed(merged, NameOf(change));
    ParameterDefinition& parameter = index ? merged[*index] : merged.emplace_back(change);
    if (change.option) parameter.option = change.option;
    if (change.form != ParameterDefinition::Form::kTensor) parameter.form = change.form;
    if (!change.types.values.empty()) parameter.types = change.types;
    if (!change.formats.values.empty()) parameter.formats = change.formats;
    if (!change.initial_values.empty()) parameter.initial_values = change.initial_values;
    parameter.is_shaped_by_kernel = parameter.is_shaped_by_kernel || change.is_shaped_by_kernel;
  }
  for (ParameterDefinition& parameter : merged) parameter.option = parameter.option.value_or(ops::REQUIRED);
  return merged;
}

template <typename Function>
const void* ModuleOf(Function* function) {
  Dl_info module = {};
  dladdr(reinterpret_cast<const void*>(function), &module);
  return module.dli_fbase;
}

/// Operators share classes that are registered under other names. In the process's registry only those count that are
/// in one library with the tiling function, or else loading a package would change the kernels of all others.
std::vector<detail::TilingClass> TilingClassesOf(const Signature& signature) {
  std::vector<detail::TilingClass> own;
  std::vector<detail::TilingClass> shared;
  for (const detail::TilingClass& each : detail::RegisteredTilingClasses()) {
    if (each.registered_as == signature.type ||
        std::string_view(each.registered_as).starts_with(signature.type + "_")) {
      own.push_back(each);
    } else if (signature.registry != nullptr || ModuleOf(each.make) == ModuleOf(signature.functions->tiling)) {
      shared.push_back(each);
    }
  }
  own.insert(own.end(), shared.begin(), shared.end());
  return own;
}

}  // namespace

bool Signature::IsReadOnHost(size_t input) const {
  return inputs[input].form != ParameterDefinition::Form::kTensor ||
         std::ranges::count(functions->inputs_read_on_host, static_cast<int32_t>(input)) != 0;
}

std::optional<size_t> Signature::InputUpdatedBy(size_t output) const {
  return FindNamed(inputs, NameOf(outputs[output]));
}

bool IsOfFamily(std::string name, const detail::Part& part) {
  std::string family(detail::FamilyOf(part));
  for (std::string* text : {&name, &family}) std::ranges::transform(*text, text->begin(), tolower);
  return name.starts_with(family) || (family == "ascend950" && name.starts_with("ascend910_95"));
}

Signature SignatureFor(const std::string& type, const detail::Part& part, detail::Registry* registry) {
  const detail::RegistryScope scope(registry);
  const ops::OpDef* definition = detail::FindDefinition(type.c_str());
  if (definition == nullptr) throw Error("no OP_ADD({}) is linked into this program", type);
  Signature signature = {.type = type,
                         .part = &part,
                         .registry = registry,
                         .functions = &detail::HostFunctionsOf(type.c_str()),
                         .launches_when_empty = definition->belay_ai_core.belay_launches_when_empty,
                         .matches_formats_strictly = definition->belay_matches_formats_strictly};

  // The part's own configuration, or else that of another part with the same chip.
  ops::OpAICoreConfig config;
  for (const auto& [name, candidate] : definition->belay_ai_core.belay_configs) {
    const std::string& family = signature.families.emplace_back(name.GetString());
    const bool has_chip = std::ranges::any_of(
        detail::kParts, [&](const detail::Part& each) { return each.arch == part.arch && IsOfFamily(family, each); });
    if (!IsOfFamily(family, part) && !(has_chip && signature.family.empty())) continue;
    signature.family = family;
    config = candidate;
  }

  signature.inputs = Merge(definition->belay_inputs, config.belay_inputs);
  signature.outputs = Merge(definition->belay_outputs, config.belay_outputs);
  for (const size_t output : signature.functions->outputs_shaped_by_kernel) {
    if (output < signature.outputs.size()) signature.outputs[output].is_shaped_by_kernel = true;
  }
  for (const ops::OpAttrDef& each : definition->belay_attributes) signature.attributes.push_back(each.belay_definition);
  signature.tiling_classes = TilingClassesOf(signature);
  signature.kernel_file = config.belay_kernel_file.GetString();
  signature.kernel_name =
      config.belay_kernel_name.GetLength() != 0 ? config.belay_kernel_name.GetString() : SnakeCase(type);
  return signature;
}

const detail::Part& SelectedPart(detail::Arch arch) {
  const detail::Part* part = PartNamedBy(ProcessSettings().soc);
  return part != nullptr ? *part : *detail::FindPart(detail::ArchitectureOf(arch).default_part);
}

std::string SnakeCase(std::string_view name) {
  std::string snake;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool starts_word = i > 0 && isupper(name[i]) && name[i - 1] != '_' &&
                             (!isupper(name[i - 1]) || (i + 1 < name.size() && islower(name[i + 1])));
    if (starts_word) snake += '_';
    snake += static_cast<char>(tolower(name[i]));
  }
  return snake;
}

}  // namespace belay::operators
