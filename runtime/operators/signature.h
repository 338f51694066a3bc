// An operator's definition, as it holds for one part.
#pragma once

#include <set>
#include <string>

#include "belay/chip/parts.h"
#include "belay/tiling/op/registry.h"

namespace belay::operators {

using detail::AttributeDefinition;
using detail::ParameterDefinition;

struct Signature {
  /// Whether any definition of a kernel names a part of this chip, or none names a part.
  bool SupportsChip() const { return families.empty() || !family.empty(); }
  /// The input that an output of the same name overwrites.
  std::optional<size_t> InputUpdatedBy(size_t output) const;
  /// Whether the operator has declared that its host functions read the values of an input.
  bool IsReadOnHost(size_t input) const;

  std::string type;
  const detail::Part* part;
  std::vector<ParameterDefinition> inputs, outputs;
  std::vector<AttributeDefinition> attributes;
  detail::Registry* registry;  ///< Null for the process's own.
  const detail::HostFunctions* functions;
  /// The tiling classes that its kernel may name, its own first.
  std::vector<detail::TilingClass> tiling_classes;
  std::string kernel_name;
  std::string kernel_file;  ///< Without its extension. Empty unless the definition gives it.
  std::string family;       ///< Of the configuration that was chosen.
  std::vector<std::string> families;
  bool launches_when_empty;
  bool matches_formats_strictly;
  /// The inputs and outputs for which the kernel of ND serves every format.
  std::set<std::string> take_any_format;
  /// Its kernel is a CpuKernel, which needs no tiling.
  bool runs_on_cpu = false;
};

/// Throws Error if the registry has no such definition.
Signature SignatureFor(const std::string& type, const detail::Part& part, detail::Registry* registry = nullptr);

/// The part that BELAY_SOC names, or else the chip's default one. Throws Error for an unknown name.
const detail::Part& SelectedPart(detail::Arch arch = detail::kDefaultArch);

/// Whether a name such as "ascend910b" or "Ascend910B1" is that of the part's family, or of a part in it.
bool IsOfFamily(std::string name, const detail::Part& part);

/// AddRMSNorm gives add_rms_norm.
std::string SnakeCase(std::string_view name);

template <typename Definition>
std::string NameOf(const Definition& definition) {
  return definition.name.GetString();
}

/// The index of the one with that name.
template <typename Definition>
std::optional<size_t> FindNamed(const std::vector<Definition>& definitions, std::string_view name) {
  for (size_t i = 0; i < definitions.size(); ++i) {
    if (definitions[i].name.GetString() == name) return i;
  }
  return std::nullopt;
}

}  // namespace belay::operators
