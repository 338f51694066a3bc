#include "runtime/compiler/rewrite/device_functions.h"

#include <algorithm>

namespace belay::compiler {
namespace {

using detail::Memory;

constexpr std::string_view kPlainMarkers[] = {
    "__simd_vf__", "__simd_callee__", "__simt_vf__", "__simt_callee__", "__global__",
    "__aicore__",  "__host__",        "__vector__",  "__cube__",        "__aicpu__",
    "__callee__",  "__tf__",          "__sk__",      "__no_return__",   "__disable_kernel_type_autoinfer__"};
constexpr std::string_view kMarkersWithArguments[] = {"__launch_bounds__", "__maxnreg__", "__mix__", "__schedmode__"};

constexpr std::pair<std::string_view, Memory> kAddressSpaces[] = {
    {"__gm__", Memory::kGlobal},    {"__ubuf__", Memory::kUb},     {"__cbuf__", Memory::kL1},
    {"__ca__", Memory::kL0A},       {"__cb__", Memory::kL0B},      {"__cc__", Memory::kL0C},
    {"__biasbuf__", Memory::kBias}, {"__fbuf__", Memory::kFixpipe}};

bool IsReservedWord(const Token& token) { return token.text.starts_with("__") && token.text.ends_with("__"); }

/// `[aicore]` or `[host, aicore]`. A subscript by a variable of that name is never followed by a name.
bool IsBracketedMarker(const TokenList& tokens, size_t open) {
  const size_t close = tokens[open].partner;
  if (close <= open + 1 ||
      !(tokens[close + 1].is_identifier() || tokens[close + 1] == "::" || tokens[close + 1] == "~"))
    return false;
  for (size_t at = open + 1; at < close; ++at) {
    if (tokens[at] != "aicore" && tokens[at] != "host" && tokens[at] != ",") return false;
  }
  return true;
}

}  // namespace

std::optional<DeviceFunction> FindDeclarator(const TokenList& tokens, size_t at) {
  size_t name = at;
  while (tokens[at].kind != TokenKind::kEnd && tokens[at] != ";" && tokens[at] != "{" && tokens[at] != "=") {
    if (const size_t next = std::max(SkipFunctionMarker(tokens, at), SkipAttribute(tokens, at)); next != at) {
      at = next;
    } else if (tokens[at] == "decltype") {
      at = tokens.Skip(at + 1);
    } else if (tokens[at] == "operator") {
      name = at;
      for (at += 2; tokens[at].kind != TokenKind::kEnd && tokens[at] != "(";) ++at;
    } else if (tokens[at] == "(") {
      return DeviceFunction{.name = name, .parameters = at};
    } else if (tokens[at] == "<") {
      at = std::max(tokens.SkipAngles(at), at + 1);
    } else {
      if (tokens[at].is_identifier()) name = at;
      at = tokens.Skip(at);
    }
  }
  return std::nullopt;
}

size_t FindBody(const TokenList& tokens, size_t parameters) {
  bool in_initializers = false;
  size_t at = parameters;
  for (; tokens[at].kind != TokenKind::kEnd && tokens[at] != ";"; at = tokens.Skip(at)) {
    in_initializers = in_initializers || tokens[at] == ":";
    const bool initializes_member = in_initializers && (tokens[at - 1].is_identifier() || tokens[at - 1] == ">");
    if (tokens[at] == "{" && !initializes_member) break;
  }
  return at;
}

std::vector<std::string> ErasedWords() {
  std::vector<std::string> words = {"__kfc_workspace__", "__ssbuf__", "KERNEL_TASK_TYPE_DEFAULT(...)"};
  words.insert(words.end(), std::begin(kPlainMarkers), std::end(kPlainMarkers));
  for (const std::string_view marker : kMarkersWithArguments) words.push_back(std::string(marker) + "(...)");
  for (const auto& [word, memory] : kAddressSpaces) words.emplace_back(word);
  return words;
}

size_t SkipFunctionMarker(const TokenList& tokens, size_t index) {
  const Token& token = tokens[index];
  if (token == "[") return IsBracketedMarker(tokens, index) ? tokens.Skip(index) : index;
  if (!IsReservedWord(token)) return index;
  if (std::ranges::count(kPlainMarkers, token.text) != 0) return index + 1;
  return std::ranges::count(kMarkersWithArguments, token.text) != 0 && tokens[index + 1] == "(" ? tokens.Skip(index + 1)
                                                                                                : index;
}

bool HasMarker(const TokenList& tokens, const DeviceFunction& function, std::string_view marker) {
  for (size_t at = function.begin; at < function.parameters; ++at) {
    if (tokens[at] == marker) return true;
  }
  return false;
}

size_t SkipAttribute(const TokenList& tokens, size_t index) {
  if ((tokens[index] == "__attribute__" || tokens[index] == "alignas" || tokens[index] == "_Alignas") &&
      tokens[index + 1] == "(")
    return tokens.Skip(index + 1);
  return tokens[index] == "[" && tokens[index + 1] == "[" ? tokens.Skip(index) : index;
}

std::optional<Memory> AddressSpaceOf(const Token& token) {
  if (!IsReservedWord(token)) return std::nullopt;
  for (const auto& [word, memory] : kAddressSpaces) {
    if (token == word) return memory;
  }
  return std::nullopt;
}

std::string JoinTokens(const TokenList& tokens, size_t first, size_t end) {
  std::string text;
  for (size_t at = first; at < end; ++at) {
    if (at > first && tokens.OffsetOf(at - 1) + tokens[at - 1].text.size() != tokens.OffsetOf(at)) text += ' ';
    if (!AddressSpaceOf(tokens[at])) text += tokens[at].text;
  }
  return text;
}

size_t SkipStatement(const TokenList& tokens, size_t at) {
  const Token& first = tokens[at];
  if (first == "{") return tokens.Skip(at);
  if (first == "do") return tokens.Skip(SkipStatement(tokens, at + 1) + 1) + 1;
  if (first == "if" || first == "for" || first == "while" || first == "switch") {
    const size_t end = SkipStatement(tokens, tokens.Skip(tokens[at + 1] == "constexpr" ? at + 2 : at + 1));
    return first == "if" && tokens[end] == "else" ? SkipStatement(tokens, end + 1) : end;
  }
  while (at < tokens.size() && tokens[at] != ";") at = tokens.Skip(at);
  return at + 1;
}

size_t FindStatementStart(const TokenList& tokens, size_t index) {
  while (index > 0) {
    const Token& before = tokens[index - 1];
    const bool opens_bracket = before.partner > index - 1;
    if (before == ";" || before == "}" || before == ":" || opens_bracket) break;
    index = before.partner;
  }
  return index;
}

std::vector<DeviceFunction> FindDeviceFunctions(const TokenList& tokens) {
  std::vector<DeviceFunction> functions;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (SkipFunctionMarker(tokens, at) == at || tokens[at] == "__host__") continue;
    std::optional<DeviceFunction> function = FindDeclarator(tokens, at);
    if (!function) continue;
    function->begin = FindStatementStart(tokens, at);
    function->body = FindBody(tokens, function->parameters);
    for (; at < function->parameters; ++at) function->is_kernel = function->is_kernel || tokens[at] == "__global__";
    functions.push_back(*function);
  }
  return functions;
}

}  // namespace belay::compiler
