#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "runtime/compiler/rewrite/rewrite.h"
#include "runtime/compiler/rewrite/scopes.h"

namespace belay::compiler {
namespace {

/// Whether the tokens are only names with commas between them, once their address spaces are gone, and have some.
bool AreNamesInAddressSpaces(const TokenList& tokens, size_t first, size_t end) {
  size_t plain = 0;
  for (size_t at = first; at < end; ++at) {
    if (AddressSpaceOf(tokens[at])) continue;
    if (plain++ % 2 == 0 ? !tokens[at].is_identifier() : tokens[at] != ",") return false;
  }
  return plain < end - first;
}

struct Parameter {
  std::string_view name;
  std::optional<detail::Memory> space;
};

/// Of a function or a template. Empty unless each has a name and no default, and none is a pack.
std::optional<std::vector<Parameter>> ReadParameters(const TokenList& tokens, size_t first, size_t end) {
  std::vector<Parameter> parameters;
  std::optional<detail::Memory> space;
  for (size_t at = first; at <= end;
       at = tokens[at] == "<" ? std::max(tokens.SkipAngles(at), at + 1) : tokens.Skip(at)) {
    if (tokens[at] == "=" || tokens[at].text.starts_with('.')) return std::nullopt;
    if (!space) space = AddressSpaceOf(tokens[at]);
    if (at != end && tokens[at] != ",") continue;
    const bool has_type = tokens[at - 2] != "," && at - 1 != first;
    if (!tokens[at - 1].is_identifier() || !has_type) return std::nullopt;
    parameters.push_back({tokens[at - 1].text, std::exchange(space, std::nullopt)});
  }
  return parameters;
}

std::string ListNames(const std::vector<Parameter>& parameters) {
  std::string names;
  for (const Parameter& parameter : parameters) names.append(names.empty() ? "" : ", ").append(parameter.name);
  return names;
}

/// The test that a call of `first` is meant for `other`. Empty unless each pointer in which they differ is global in
/// one and on chip in the other, since a bare offset does not say which on-chip memory it is in.
std::string TestOfAddresses(const std::vector<Parameter>& first, const std::vector<Parameter>& other) {
  std::string test;
  for (size_t i = 0; i < other.size(); ++i) {
    if (first[i].space == other[i].space) continue;
    const bool is_global = other[i].space == detail::Memory::kGlobal;
    if (!first[i].space || !other[i].space || is_global == (first[i].space == detail::Memory::kGlobal)) return "";
    test += fmt::format("{}{}::belay::detail::IsOnChip({})", test.empty() ? "" : " && ", is_global ? "!" : "",
                        first[i].name);
  }
  return test;
}

/// The head of a definition, without address spaces and without what are surely the names of its parameters.
/// Overloads often spell `int` in both ways.
std::string SpellWithoutNames(const TokenList& tokens, const DeviceFunction& function) {
  static const std::set<std::string_view> kBeforeTypes = {"const",  "volatile", "unsigned", "signed", "long", "short",
                                                          "struct", "typename", "::",       ",",      "("};
  const size_t close = tokens[function.parameters].partner;
  std::string text = Spell(tokens, function.begin, function.parameters, AddressSpaces::kDropped);
  for (size_t at = function.parameters, next = 0; at <= function.body; at = next) {
    next = tokens[at] == "<" ? std::max(tokens.SkipAngles(at), at + 1) : at + 1;
    const bool ends_parameter = at < close && (next == close || tokens[next] == ",");
    const bool is_name = ends_parameter && tokens[at].is_identifier() && !kBeforeTypes.contains(tokens[at - 1].text) &&
                         !AddressSpaceOf(tokens[at - 1]);
    if (!is_name) text += tokens[at] == "int32_t" ? "int " : Spell(tokens, at, next, AddressSpaces::kDropped);
  }
  return text;
}

std::vector<std::optional<detail::Memory>> AddressSpacesIn(const TokenList& tokens, const DeviceFunction& function) {
  std::vector<std::optional<detail::Memory>> spaces;
  for (size_t at = function.begin; at < function.body; ++at) {
    if (AddressSpaceOf(tokens[at]) || tokens[at] == ",") spaces.push_back(AddressSpaceOf(tokens[at]));
  }
  return spaces;
}

/// Gives `other` a tag as its first parameter, and makes `first` pass it the calls whose addresses fit it. Returns
/// false if that cannot be done.
bool DispatchByAddress(const TokenList& tokens, const DeviceFunction& first, const DeviceFunction& other,
                       bool is_member, Editor& editor) {
  const auto parameters_of = [&](const DeviceFunction& function) {
    return ReadParameters(tokens, function.parameters + 1, tokens[function.parameters].partner);
  };
  const auto ours = parameters_of(first), theirs = parameters_of(other);
  if (other.is_kernel || tokens[other.name - 1] == "::" || tokens[other.name + 1] != "(" || !ours || !theirs)
    return false;
  const std::string test = TestOfAddresses(*ours, *theirs);
  std::string callee(tokens[other.name].text);
  if (tokens[other.begin] == "template") {
    const auto arguments = ReadParameters(tokens, other.begin + 2, tokens.SkipAngles(other.begin + 1) - 1);
    if (!arguments) return false;
    callee += "<" + ListNames(*arguments) + ">";
  }
  if (test.empty()) return false;

  const std::string tag = fmt::format("::belay::detail::OverloadTag<{}>", other.name - first.name);
  editor.InsertAfter(other.parameters, tag + ", ");
  editor.InsertAfter(first.body, fmt::format(" if ({}) return {}({}(), {}); ", test, callee, tag, ListNames(*ours)));
  if (is_member) return true;
  std::string declaration;
  for (size_t at = other.begin; at < other.body;) {
    const size_t after_marker = SkipFunctionMarker(tokens, at);
    if (after_marker == at) declaration += JoinTokens(tokens, at, at + 1) + (at == other.parameters ? tag + ", " : "");
    const bool is_joined = tokens[at].kind == TokenKind::kPunctuation &&
                           tokens[at + 1].text.data() == tokens[at].text.data() + tokens[at].text.size();
    if (!is_joined) declaration += ' ';
    at = std::max(after_marker, at + 1);
  }
  editor.InsertBefore(first.begin, declaration + "; ");
  return true;
}

}  // namespace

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
    // That is the type of the vendor's `half`, so a source may declare it again.
    const bool names_half = (tokens[at - 1] == "=" && tokens[at - 2] == "half") || tokens[at + 1] == "half";
    if (tokens[at] == "__fp16" && names_half) editor.Replace(at, "_Float16");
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
    // Declarations that differ only in names may stand together.
    const std::string head = tokens[function.body] == "{"
                                 ? SpellWithoutNames(tokens, function)
                                 : Spell(tokens, function.begin, function.body + 1, AddressSpaces::kDropped);
    const DeviceFunction& first = *seen.emplace(scopes[i] + head, &function).first->second;
    if (AddressSpacesIn(tokens, first) == AddressSpacesIn(tokens, function)) {
      kept.push_back(function);
    } else if (Spell(tokens, first.parameters, end_of(first), AddressSpaces::kDropped) ==
               Spell(tokens, function.parameters, end_of(function), AddressSpaces::kDropped)) {
      editor.Erase(function.begin, end_of(function));
      if (settings.instrumented) editor.InsertBefore(first.name, " /*merged*/");
    } else if (const bool is_member = IsWithinClass(scopes[i]);
               !settings.is_c && DispatchByAddress(tokens, first, function, is_member, editor)) {
      kept.push_back(function);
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
