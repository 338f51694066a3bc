#pragma once

#include <vector>

#include "runtime/compiler/rewrite/lexer.h"

namespace belay::compiler {

/// The tokens that name the parameters in the list that opens at `open`. Unnamed parameters are left out.
std::vector<size_t> FindParameterNames(const TokenList& tokens, size_t open);

}  // namespace belay::compiler
