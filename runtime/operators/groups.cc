#include "runtime/operators/groups.h"

#include "runtime/host/for_libraries.h"

namespace belay::operators {

std::vector<size_t> GroupAttributesOf(const Signature& signature) {
  const detail::RegistryScope scope(signature.registry);
  const ops::OpDef* const definition = detail::FindDefinition(signature.type.c_str());
  if (definition == nullptr) return {};
  std::vector<size_t> indices;
  for (const ge::AscendString& name : definition->belay_communication.belay_group_attributes) {
    const std::optional<size_t> index = FindNamed(signature.attributes, name.GetString());
    if (!index || signature.attributes[*index].default_value.type() != detail::AttributeType::kString)
      throw Error("{} gives HcclGroup '{}', and has no string attribute of that name", signature.type,
                  name.GetString());
    indices.push_back(*index);
  }
  return indices;
}

void UseGroupsOf(const Call& call, void* stream) {
  const Signature& signature = call.signature();
  std::vector<std::string> names;
  for (const size_t index : GroupAttributesOf(signature)) names.emplace_back(call.node().GetAttrs()->GetStr(index));
  if (names.empty()) return;
  if (const std::string cause = detail::UseGroupsInNextLaunch(names, *signature.part, stream); !cause.empty()) {
    throw Error("{} communicates, and {}; give it the name from HcclGetCommName, or run it with belay op --ranks N",
                signature.type, cause);
  }
}

}  // namespace belay::operators
