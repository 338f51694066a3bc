#pragma once

#include <functional>
#include <optional>

#include "runtime/compiler/rewrite/lexer.h"

namespace belay::compiler {

/// Tokens from `first` up to `end`.
struct TokenRange {
  size_t first, end;
};

/// The arguments between the bracket at `open` and its partner. An empty last one is dropped.
std::vector<TokenRange> SplitArguments(const TokenList& tokens, size_t open);

using NameLookup = std::function<std::optional<uint64_t>(std::string_view)>;

/// The value of an expression of unsigned integers, much as the preprocessor would give it. None if it is anything
/// else, or has a name that `lookup` does not know.
std::optional<uint64_t> Evaluate(const TokenList& tokens, TokenRange range, const NameLookup& lookup);

}  // namespace belay::compiler
