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

}  // namespace

void RewriteBlockLocals(const TokenList& tokens, Editor& editor) {
  std::set<std::string_view> names;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (SkipMarker(tokens, at) != at) {
      at = RewriteDeclaration(tokens, at, names, editor);
    } else if (!names.empty() && names.contains(tokens[at].text) && tokens[at - 1] != "." && tokens[at - 1] != "->" &&
               !tokens.SectionOf(at).is_system) {
      editor.InsertAfter(at, "()");
    }
  }
}

}  // namespace belay::compiler
