#pragma once

#include <string_view>

#include "belay/chip/parts.h"
#include "tiling/platform/figures.h"

namespace belay::detail {

/// Null, with a message, for an unknown name.
const Part* FindPartOrLog(const char* name);
const Part& SelectedPartOrDefault();

/// The name by which an operator's definition knows the part, but for its case.
constexpr std::string_view FamilyOf(const Part& part) {
  if (std::string_view(part.name).starts_with("Ascend910_93")) return "Ascend910_93";
  return kPlatformFigures.On(part.arch).family;
}

}  // namespace belay::detail
