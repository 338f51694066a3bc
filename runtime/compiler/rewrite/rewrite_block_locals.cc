#include <algorithm>
#include <map>

#include "runtime/compiler/rewrite/rewrite.h"

namespace belay::compiler {
namespace {

/// The index after `__BLOCK_LOCAL__` or `[[block_local]]`, or else `at`.
size_t SkipMarker(const TokenList& tokens, size_t at) {
  if (tokens[at] == "__BLOCK_LOCAL__") return at + 1;
  return tokens[at] == "[" && tokens[at + 1] == "[" && tokens[at + 2] == "block_local" ? tokens.Skip(at) : at;
}

/// Turns `T name;` into a function that returns the core's own T. Returns the index of the semicolon.
size_t RewriteDeclaration(const TokenList& tokens, size_t marker, std::set<std::string_view>& names, Editor& editor) {
  const size_t first = FindStatementStart(tokens, marker);
  size_t name = 0, end = SkipMarker(tokens, marker);
  for (; tokens[end] != ";" && tokens[end] != "="; end = tokens.Skip(end)) {
    if (tokens[end].kind == TokenKind::kEnd) return end;
    if (tokens[end].is_identifier()) name = end;
  }
  if (tokens[end] == "=") {
    const bool is_zero = (tokens[end + 1] == "0" || tokens[end + 1] == "nullptr" || tokens[end + 1] == "false") &&
                         tokens[end + 2] == ";";
    if (!is_zero) editor.Refuse(end, "a __BLOCK_LOCAL__ variable starts as zero; give it its value in the kernel");
    editor.Erase(end, end + 2);
    end += 2;
  }
  if (!names.insert(tokens[name].text).second) {
    editor.Erase(first, end);
    return end;
  }
  editor.Erase(marker, SkipMarker(tokens, marker));
  for (size_t at = first; at < name; ++at) {
    if (tokens[at] == "inline" || tokens[at] == "__inline__" || tokens[at] == "static" || tokens[at] == "extern")
      editor.Erase(at, at + 1);
  }
  editor.InsertBefore(first, "typedef ");
  editor.Replace(name, fmt::format("belay_type_of_{}", tokens[name].text));
  // The comments mark both functions as device code, for the rules of the device language.
  editor.InsertAfter(
      end, fmt::format(
               " extern \"C\" /*aicore*/ void* belay_block_local(const void*, size_t); "
               "inline /*aicore*/ belay_type_of_{0}& {0}() "
               "{{ static char key; return *(belay_type_of_{0}*)belay_block_local(&key, sizeof(belay_type_of_{0})); }}",
               tokens[name].text));
  return end;
}

/// The innermost bracket around a token, or a place outside the list.
size_t FindEnclosing(const TokenList& tokens, size_t at) {
  for (--at; at < tokens.size() && tokens[at].partner <= at;) at = size_t{tokens[at].partner} - 1;
  return at;
}

/// The token before the type that stands in front of `name`, or none if no type does.
std::optional<size_t> SkipTypeBefore(const TokenList& tokens, size_t name) {
  static const std::set<std::string_view> kNotTypes = {"return", "else", "case", "do", "sizeof",
                                                       "goto",   "not",  "and",  "or"};
  size_t at = name - 1;
  bool has_name = false;
  for (; at < tokens.size() && !kNotTypes.contains(tokens[at].text); --at) {
    if (tokens[at] == ">" && tokens.FindAngleOpening(at) != tokens.size()) {
      at = tokens.FindAngleOpening(at);
    } else if (tokens[at].is_identifier()) {
      has_name = true;
    } else if (tokens[at] != "*" && tokens[at] != "&" && tokens[at] != "::") {
      break;
    }
  }
  return has_name && !kNotTypes.contains(tokens[at].text) ? std::optional(at) : std::nullopt;
}

/// If the name at `at` declares a parameter, a variable or a member, the index at which that goes out of scope.
std::optional<size_t> FindEndOfHiding(const TokenList& tokens, std::span<const DeviceFunction> functions, size_t at) {
  const std::optional<size_t> before = SkipTypeBefore(tokens, at);
  if (!before || tokens[at - 1] == "::") return std::nullopt;
  const size_t open = FindEnclosing(tokens, at);
  if (tokens[open] == "{") {
    const Token& start = tokens[*before];
    const bool starts_statement =
        start == ";" || start == "{" || start == "}" || (start == ":" && tokens[at + 1] == ";");
    // `a * b` and `a & b` may also be items of a braced list.
    const bool is_item = tokens[at + 1] == "," || tokens[at + 1] == "}";
    return starts_statement && (!is_item || tokens[at - 1].is_identifier())
               ? std::optional<size_t>(tokens[open].partner)
               : std::nullopt;
  }
  if (tokens[open] != "(") return std::nullopt;
  if (tokens[open - 1] == "for" && *before == open) return SkipStatement(tokens, open - 1);
  const bool is_parameter = tokens[at - 1].is_identifier() || tokens[open - 1] == "]" ||
                            std::ranges::count(functions, open, &DeviceFunction::parameters) != 0;
  const bool starts_parameter = *before == open || tokens[*before] == ",";
  return is_parameter && starts_parameter ? std::optional<size_t>(tokens[FindBody(tokens, open)].partner)
                                          : std::nullopt;
}

}  // namespace

void RewriteBlockLocals(const TokenList& tokens, std::span<const DeviceFunction> functions, Editor& editor) {
  std::set<std::string_view> names;
  std::map<std::string_view, size_t> hidden_until;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (SkipMarker(tokens, at) != at) {
      at = RewriteDeclaration(tokens, at, names, editor);
      continue;
    }
    const std::string_view name = tokens[at].text;
    if (!names.contains(name) || tokens[at - 1] == "." || tokens[at - 1] == "->" || tokens.SectionOf(at).is_system)
      continue;
    if (const std::optional<size_t> end = FindEndOfHiding(tokens, functions, at))
      hidden_until[name] = std::max(hidden_until[name], *end);
    if (at >= hidden_until[name] || tokens[at - 1] == "::") editor.InsertAfter(at, "()");
  }
}

}  // namespace belay::compiler
