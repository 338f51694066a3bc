#include <map>

#include <algorithm>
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

/// In the name of a scope, it stands for one that is no namespace.
constexpr char kClassMark = '#';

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

/// Whether the tokens are only names with commas between them, once their address spaces are gone, and have some.
bool AreNamesInAddressSpaces(const TokenList& tokens, size_t first, size_t end) {
  size_t plain = 0;
  for (size_t at = first; at < end; ++at) {
    if (AddressSpaceOf(tokens[at])) continue;
    if (plain++ % 2 == 0 ? !tokens[at].is_identifier() : tokens[at] != ",") return false;
  }
  return plain < end - first;
}

/// A function's name and the types of its parameters.
std::string SignatureOf(const TokenList& tokens, const DeviceFunction& function) {
  std::string text;
  for (size_t at = function.name; at < tokens[function.parameters].partner; ++at) {
    const bool ends_parameter = tokens[at + 1] == "," || tokens[at + 1] == ")";
    const bool is_name = ends_parameter && tokens[at].is_identifier() && tokens[at - 1] != "(" && tokens[at - 1] != ",";
    if (!is_name) text += Spell(tokens, at, at + 1, AddressSpaces::kDropped);
  }
  return text;
}

/// The definitions outside device functions that have the name of one.
std::vector<DeviceFunction> FindHostNamesakes(const TokenList& tokens, std::span<const DeviceFunction> functions) {
  std::set<std::string_view> names;
  for (const DeviceFunction& function : functions) names.insert(tokens[function.name].text);
  std::vector<DeviceFunction> namesakes;
  auto next = functions.begin();
  for (size_t at = 1; at < tokens.size(); ++at) {
    for (; next != functions.end() && next->begin <= at; ++next) at = std::max(at, tokens.Skip(next->body) - 1);
    if (tokens[at + 1] != "(" || tokens[tokens.Skip(at + 1)] != "{" || tokens.SectionOf(at).is_system) continue;
    if (tokens[at - 1] != "::" && names.contains(tokens[at].text))
      namesakes.push_back({FindStatementStart(tokens, at), at, at + 1, tokens.Skip(at + 1)});
  }
  return namesakes;
}

bool IsTemplate(const TokenList& tokens, const DeviceFunction& function) {
  return tokens[function.begin] == "template";
}

}  // namespace

void RenameTwinsOfHostFunctions(const TokenList& tokens, std::span<const DeviceFunction> functions, Editor& editor) {
  const std::vector<DeviceFunction> of_host = FindHostNamesakes(tokens, functions);
  if (of_host.empty()) return;
  const std::vector<std::string> host_scopes = FindScopes(tokens, of_host), scopes = FindScopes(tokens, functions);
  std::set<std::string_view> names;
  for (size_t host = 0; host < of_host.size(); ++host) {
    const std::string_view name = tokens[of_host[host].name].text;
    bool has_twin = false, is_also_elsewhere = false;
    for (size_t device = 0; device < functions.size(); ++device) {
      const DeviceFunction& function = functions[device];
      if (tokens[function.name].text != name || tokens.SectionOf(function.name).is_sdk) continue;
      // Only the compiler could tell which of two scopes a call means.
      is_also_elsewhere |=
          scopes[device] != host_scopes[host] || function.is_kernel || HasMarker(tokens, function, "__host__");
      has_twin |= !IsTemplate(tokens, function) && SignatureOf(tokens, function) == SignatureOf(tokens, of_host[host]);
    }
    const bool is_member = host_scopes[host].find(kClassMark) != std::string::npos;
    if (has_twin && !is_also_elsewhere && !is_member && !IsTemplate(tokens, of_host[host])) names.insert(name);
  }
  for (const DeviceFunction& function : functions) {
    if (names.empty() || tokens.SectionOf(function.name).is_sdk) continue;
    for (size_t at = function.name; at < tokens.Skip(function.body); ++at) {
      const bool is_of_other = tokens[at - 1] == "." || tokens[at - 1] == "->" ||
                               (tokens[at - 1] == "::" && (tokens[at - 2] == "AscendC" || tokens[at - 2] == "std"));
      if (!is_of_other && names.contains(tokens[at].text))
        editor.Replace(at, fmt::format("{}_on_device", tokens[at].text));
    }
  }
}

void MergeSpecializations(const TokenList& tokens, Editor& editor) {
  // The index after the name of the latest template of each name.
  std::map<std::string_view, size_t> templates;
  const auto end_of = [&](size_t at) {
    while (at < tokens.size() && tokens[at] != ";") at = tokens.Skip(at);
    return at;
  };
  for (size_t at = 0; at < tokens.size(); ++at) {
    if ((tokens[at] != "struct" && tokens[at] != "class") || tokens[at - 1] != ">" || tokens.SectionOf(at).is_sdk)
      continue;
    const std::string_view name = tokens[at + 1].text;
    if (tokens[at + 2] == "{" || tokens[at + 2] == ":") templates[name] = at + 2;
    const size_t body = tokens[at + 2] == "<" ? tokens.SkipAngles(at + 2) : 0;
    const bool is_partial = tokens[at - 2] != "<";
    if (body == 0 || !is_partial || !templates.contains(name) || !AreNamesInAddressSpaces(tokens, at + 3, body - 1))
      continue;
    const size_t begin = tokens.FindAngleOpening(at - 1) - 1;
    const size_t primary = templates[name];
    const size_t primary_begin = tokens.FindAngleOpening(primary - 3) - 1;
    // With other parameters, it specialises something besides the address space.
    if (Spell(tokens, begin, at, AddressSpaces::kKept) !=
        Spell(tokens, primary_begin, primary - 2, AddressSpaces::kKept))
      continue;
    if (Spell(tokens, body, end_of(body), AddressSpaces::kDropped) !=
        Spell(tokens, primary, end_of(primary), AddressSpaces::kDropped)) {
      editor.Refuse(at + 1, fmt::format("this specialisation of {} differs from the template only in address space and "
                                        "has another body, and Belay cannot tell the two apart",
                                        name));
    }
    editor.Erase(begin, end_of(body) + 1);
  }
}

void DropDeclarationsOfBuiltIns(const TokenList& tokens, Editor& editor) {
  constexpr std::string_view kBuiltIns[] = {"get_block_idx", "get_block_num", "get_subblockid", "get_subblockdim"};
  for (size_t at = 0; at < tokens.size(); ++at) {
    const bool is_declaration = tokens[at + 1] == "(" && tokens[at + 3] == ";" && tokens[at - 1].text.ends_with("_t");
    if (is_declaration && std::ranges::count(kBuiltIns, tokens[at].text) != 0)
      editor.Erase(FindStatementStart(tokens, at), at + 4);
  }
}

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
