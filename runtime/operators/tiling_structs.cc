#include "runtime/operators/tiling_structs.h"

#include <fmt/format.h>

#include <set>

namespace belay::operators {
namespace {

using detail::TilingField;

std::string TypeOfNumber(const TilingField& field) {
  const size_t bits = 8 * field.element_bytes;
  if (field.kind == TilingField::Kind::kBool) return "bool";
  if (field.kind == TilingField::Kind::kFloat && bits == 16) return "half";
  if (field.kind == TilingField::Kind::kFloat) return bits == 32 ? "float" : "double";
  return fmt::format("{}int{}_t", field.kind == TilingField::Kind::kSigned ? "" : "u", bits);
}

/// Appends a class after those that it holds. The first class of each name is kept, so another operator's cannot take
/// the place of this one's.
void Define(const optiling::TilingDef& tiling, std::set<std::string>& defined, std::string& text) {
  const std::string name = tiling.GetTilingClassName();
  if (name.starts_with("AscendC::") || !defined.insert(name).second) return;
  std::string fields;
  tiling.belay_visit([&](const TilingField& field) {
    if (field.is_nested()) Define(field.NestedIn(tiling), defined, text);
    const std::string type = field.is_nested() ? field.NestedIn(tiling).GetTilingClassName() : TypeOfNumber(field);
    const std::string extent = field.length != 0 ? fmt::format("[{}]", field.length) : "";
    // The fields are visited from the last to the first.
    fields.insert(0, fmt::format(" {} {}{} = {{}};", type, field.name, extent));
  });
  text += fmt::format("belay_host_struct(struct {} {{{} }} __attribute__((aligned(8)));)\n", name, fields);
}

}  // namespace

TilingStructs DefineTilingStructs(const Signature& signature, uint64_t key) {
  TilingStructs structs;
  std::set<std::string> defined;
  for (const detail::TilingClass& each : signature.tiling_classes) {
    const std::shared_ptr<optiling::TilingDef> instance = each.make();
    Define(*instance, defined, structs.definitions);
    const bool is_for_key = each.registered_as == fmt::format("{}_{}", signature.type, key);
    if (is_for_key || (each.registered_as == signature.type && structs.name_for_key.empty()))
      structs.name_for_key = instance->GetTilingClassName();
  }
  return structs;
}

}  // namespace belay::operators
