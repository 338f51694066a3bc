// Keeps a device function apart from a host function of the same name, as the vendor's two passes do.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "runtime/compiler/rewrite/rewrite.h"
#include "runtime/compiler/rewrite/scopes.h"

namespace belay::compiler {
namespace {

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

/// The device functions that have the signature and the namespace of a host function's definition.
std::set<std::string_view> FindTwinsOfDefinitions(const TokenList& tokens, std::span<const DeviceFunction> functions) {
  const std::vector<DeviceFunction> of_host = FindHostNamesakes(tokens, functions);
  if (of_host.empty()) return {};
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
    const bool is_member = IsWithinClass(host_scopes[host]);
    if (has_twin && !is_also_elsewhere && !is_member && !IsTemplate(tokens, of_host[host])) names.insert(name);
  }
  return names;
}

/// The device functions whose name the program also declares in a block of `extern "C"`.
std::set<std::string_view> FindNamesakesInC(const TokenList& tokens, std::span<const DeviceFunction> functions) {
  std::set<std::string_view> defined, clashing;
  std::set<size_t> declarators;
  for (const DeviceFunction& function : functions) {
    declarators.insert(function.name);
    if (!function.is_kernel && !tokens.SectionOf(function.name).is_sdk && !HasMarker(tokens, function, "__host__"))
      defined.insert(tokens[function.name].text);
  }
  for (size_t block = 0; !defined.empty() && block < tokens.size(); ++block) {
    if (tokens[block] != "extern" || tokens[block + 1] != "\"C\"" || tokens[block + 2] != "{") continue;
    // A kernel's own `exp` or `index` is an overload or a member, and other uses of the name must stay as they are.
    if (tokens.SectionOf(block).is_system || tokens.SectionOf(block).is_sdk) continue;
    for (size_t at = block + 3; at < tokens[block + 2].partner; at = tokens.Skip(at)) {
      const bool is_declared = tokens[at + 1] == "(" && tokens[tokens.Skip(at + 1)] == ";";
      if (is_declared && defined.contains(tokens[at].text) && !declarators.contains(at))
        clashing.insert(tokens[at].text);
    }
  }
  return clashing;
}

bool IsForBothSides(const TokenList& tokens, const DeviceFunction& function) {
  return HasMarker(tokens, function, "__host__") || HasMarker(tokens, function, "host");
}

/// Whether a function means the same once it is a template whose one parameter has a default.
bool MayBecomeTemplate(const TokenList& tokens, const DeviceFunction& function, std::string_view scope) {
  const bool is_local = HasMarker(tokens, function, "inline") || HasMarker(tokens, function, "constexpr") ||
                        HasMarker(tokens, function, "static");
  const bool is_plain = !IsTemplate(tokens, function) && !HasMarker(tokens, function, "extern") &&
                        !HasMarker(tokens, function, "operator") && tokens[function.name - 1] != "::";
  // The scope of an `extern "C"` block is named like that of a class.
  return is_local && is_plain && !IsWithinClass(scope) && !tokens.SectionOf(function.name).is_sdk;
}

}  // namespace

// Of two overloads that fit equally well, C++ prefers the one that is no template.
void LetDeviceOverloadsWinTies(const TokenList& tokens, std::span<const DeviceFunction> functions, Editor& editor) {
  if (std::ranges::none_of(functions, [&](const DeviceFunction& each) { return IsForBothSides(tokens, each); })) return;
  std::set<std::string_view> of_device, declared_apart;
  for (const DeviceFunction& function : functions) {
    if (!IsForBothSides(tokens, function)) {
      of_device.insert(tokens[function.name].text);
    } else if (tokens[function.body] != "{") {
      declared_apart.insert(tokens[function.name].text);
    }
  }
  // The SDK's functions are the device's, though they have no mark here.
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at + 1] == "(" && tokens.SectionOf(at).is_sdk) of_device.insert(tokens[at].text);
  }
  const std::vector<std::string> scopes = FindScopes(tokens, functions);
  for (size_t i = 0; i < functions.size(); ++i) {
    const std::string_view name = tokens[functions[i].name].text;
    if (IsForBothSides(tokens, functions[i]) && of_device.contains(name) && !declared_apart.contains(name) &&
        MayBecomeTemplate(tokens, functions[i], scopes[i]))
      editor.InsertBefore(functions[i].begin, "template <typename = void> ");
  }
}

bool RenameNamesakesOfHost(const TokenList& tokens, std::span<const DeviceFunction> functions, Editor& editor) {
  std::set<std::string_view> names = FindTwinsOfDefinitions(tokens, functions);
  names.merge(FindNamesakesInC(tokens, functions));
  if (names.empty()) return false;
  for (const DeviceFunction& function : functions) {
    for (size_t at = function.name; at < tokens.Skip(function.body); ++at) {
      if (!names.contains(tokens[at].text) || tokens.SectionOf(at).is_sdk) continue;
      const bool is_member = tokens[at - 1] == "." || tokens[at - 1] == "->";
      const bool is_of_library = tokens[at - 1] == "::" && (tokens[at - 2] == "AscendC" || tokens[at - 2] == "std");
      if (!is_member && !is_of_library) editor.Replace(at, fmt::format("{}_on_device", tokens[at].text));
    }
  }
  return true;
}

}  // namespace belay::compiler
