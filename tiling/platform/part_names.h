#pragma once

#include <string_view>

#include "belay/chip/parts.h"

namespace belay::detail {

/// Null, with a message, for an unknown name.
const Part* FindPartOrLog(const char* name);
const Part& SelectedPartOrDefault();

/// The name by which an operator's definition knows the part, but for its case.
constexpr std::string_view FamilyOf(const Part& part) {
  if (part.arch == Arch::kDav3510) return "Ascend950";
  return std::string_view(part.name).starts_with("Ascend910_93") ? "Ascend910_93" : "Ascend910B";
}

}  // namespace belay::detail
