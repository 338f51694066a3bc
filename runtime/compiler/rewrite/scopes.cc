#include "runtime/compiler/rewrite/scopes.h"

#include <fmt/format.h>

namespace belay::compiler {
namespace {

/// In the name of a scope, it stands for one that is no namespace.
constexpr char kClassMark = '#';

}  // namespace

std::string Spell(const TokenList& tokens, size_t first, size_t end, AddressSpaces spaces) {
  std::string text;
  for (size_t at = first; at < end; ++at) {
    if (spaces == AddressSpaces::kKept || !AddressSpaceOf(tokens[at])) text.append(tokens[at].text).push_back(' ');
  }
  return text;
}

std::vector<std::string> FindScopes(const TokenList& tokens, std::span<const DeviceFunction> functions) {
  std::vector<std::string> scopes;
  std::vector<std::pair<size_t, std::string>> open = {{tokens.size(), ""}};
  size_t at = 0;
  for (const DeviceFunction& function : functions) {
    while (at < function.begin) {
      const bool encloses = tokens[at] == "{" && tokens[at].partner > function.begin;
      while (open.back().first < at) open.pop_back();
      if (encloses) {
        const size_t start = FindStatementStart(tokens, at);
        const bool reopens = tokens[start] == "namespace";
        open.emplace_back(tokens[at].partner,
                          open.back().second + (reopens ? Spell(tokens, start, at, AddressSpaces::kKept)
                                                        : fmt::format("{}{} ", kClassMark, at)));
      }
      at = encloses ? at + 1 : tokens.Skip(at);
    }
    while (open.back().first < function.begin) open.pop_back();
    scopes.push_back(open.back().second);
  }
  return scopes;
}

bool IsWithinClass(std::string_view scope) { return scope.find(kClassMark) != std::string_view::npos; }

}  // namespace belay::compiler
