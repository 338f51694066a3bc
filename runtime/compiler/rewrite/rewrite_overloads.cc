#include <map>

#include "runtime/compiler/rewrite/rewrite.h"

namespace belay::compiler {
namespace {

enum class AddressSpaces : uint8_t { kKept, kDropped };

std::string Spell(const TokenList& tokens, size_t first, size_t end, AddressSpaces spaces) {
  std::string text;
  for (size_t at = first; at < end; ++at) {
    if (spaces == AddressSpaces::kKept || !AddressSpaceOf(tokens[at])) text.append(tokens[at].text).push_back(' ');
  }
  return text;
}

/// Names the scope of each function. The parts of a reopened namespace get one name.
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
        open.emplace_back(
            tokens[at].partner,
            open.back().second + (reopens ? Spell(tokens, start, at, AddressSpaces::kKept) : fmt::format("{} ", at)));
      }
      at = encloses ? at + 1 : tokens.Skip(at);
    }
    while (open.back().first < function.begin) open.pop_back();
    scopes.push_back(open.back().second);
  }
  return scopes;
}

}  // namespace

std::vector<DeviceFunction> MergeOverloads(const TokenList& tokens, std::span<const DeviceFunction> functions,
                                           const RewriteSettings& settings, Editor& editor) {
  const std::vector<std::string> scopes = FindScopes(tokens, functions);
  const auto end_of = [&](const DeviceFunction& function) { return tokens.Skip(function.body); };
  std::map<std::string, const DeviceFunction*> seen;
  std::vector<DeviceFunction> kept;
  for (size_t i = 0; i < functions.size(); ++i) {
    const DeviceFunction& function = functions[i];
    const DeviceFunction& first =
        *seen.emplace(scopes[i] + Spell(tokens, function.begin, function.body + 1, AddressSpaces::kDropped), &function)
             .first->second;
    if (Spell(tokens, first.begin, first.body, AddressSpaces::kKept) ==
        Spell(tokens, function.begin, function.body, AddressSpaces::kKept)) {
      kept.push_back(function);
    } else if (Spell(tokens, first.body, end_of(first), AddressSpaces::kDropped) ==
               Spell(tokens, function.body, end_of(function), AddressSpaces::kDropped)) {
      editor.Erase(function.begin, end_of(function));
      if (settings.instrumented) editor.InsertBefore(first.name, " /*merged*/");
    } else {
      editor.Refuse(function.name, fmt::format("the overloads of {} differ only in address space and have different "
                                               "bodies, which Belay cannot tell apart; give them different names",
                                               tokens[function.name].text));
    }
  }
  return kept;
}

}  // namespace belay::compiler
