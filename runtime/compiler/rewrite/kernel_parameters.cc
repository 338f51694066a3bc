#include "runtime/compiler/rewrite/kernel_parameters.h"

#include <algorithm>
#include <array>

#include "runtime/compiler/rewrite/device_functions.h"

namespace belay::compiler {
namespace {

bool NamesNoType(const Token& token) {
  constexpr std::array<std::string_view, 7> kWords = {"const", "volatile", "struct",  "class",
                                                      "enum",  "union",    "typename"};
  return std::ranges::count(kWords, token.text) != 0 || (token.text.starts_with("__") && token.text.ends_with("__"));
}

bool IsTypeKeyword(const Token& token) {
  constexpr std::array<std::string_view, 8> kWords = {"int",    "long",     "short",  "char",
                                                      "double", "unsigned", "signed", "__restrict"};
  return std::ranges::count(kWords, token.text) != 0;
}

}  // namespace

std::vector<size_t> FindParameterNames(const TokenList& tokens, size_t open) {
  const size_t close = tokens[open].partner;
  std::vector<size_t> names;
  for (size_t at = open + 1; at < close; ++at) {
    bool has_type = false;
    bool in_default = false;
    size_t name = 0;
    while (at < close && tokens[at] != ",") {
      const Token& token = tokens[at];
      in_default = in_default || token == "=";
      size_t next = SkipAttribute(tokens, at);
      if (next == at && token == "<") next = std::max(at, tokens.SkipAngles(at));
      if (next == at && !in_default && token.is_identifier() && !NamesNoType(token)) {
        name = has_type && tokens[at - 1] != "::" && tokens[at + 1] != "::" && !IsTypeKeyword(token) ? at : 0;
        has_type = true;
      }
      at = next != at ? next : tokens.Skip(at);
    }
    if (name != 0) names.push_back(name);
  }
  return names;
}

}  // namespace belay::compiler
