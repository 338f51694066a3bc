// Reads the ASCENDC_TPL_* declarations of an operator's kernel, to find the instantiation that a tiling key stands for.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "runtime/compiler/rewrite/editor.h"

namespace belay::operators {

struct KeyedInstantiation {
  std::string arguments;             ///< What goes between the angle brackets.
  std::string task_type;             ///< Such as KERNEL_TYPE_AIV_ONLY, or empty.
  std::string tiling_struct;         ///< Or empty.
  std::set<uint64_t> selected_keys;  ///< Every key that ASCENDC_TPL_SEL selects.
};

/// Erases the declarations. None if there are none. Refuses a key that they do not select.
std::optional<KeyedInstantiation> DecodeTemplateKey(const compiler::TokenList& tokens, uint64_t key,
                                                    compiler::Editor& editor);

}  // namespace belay::operators
