#include "runtime/compiler/rewrite/rewrite.h"

namespace belay::compiler {
namespace {

bool EndsDeclarator(const TokenList& tokens, size_t at) {
  return tokens[at] == "[" || tokens[at] == "," || tokens[at] == ";" || tokens[at] == "__attribute__";
}

/// The names that the statement at `qualifier` declares as objects, and its semicolon in `end`.
/// Empty if it declares pointers or references, or is no declaration.
std::vector<size_t> FindDeclaredObjects(const TokenList& tokens, size_t qualifier, size_t& end) {
  std::vector<size_t> names;
  for (end = qualifier + 1; tokens[end] != ";";) {
    const Token& token = tokens[end];
    if (const size_t next = SkipAttribute(tokens, end); next != end) {
      end = next;
    } else if (token == "<" && tokens.SkipAngles(end) != 0) {
      end = tokens.SkipAngles(end);
    } else if (token == "decltype") {
      end = tokens.Skip(end + 1);
    } else if (token.is_identifier() || token == "::" || token == "[" || token == ",") {
      if (token.is_identifier() && EndsDeclarator(tokens, end + 1)) names.push_back(end);
      end = tokens.Skip(end);
    } else {
      if (token != "=" && token != "{") names.clear();
      break;
    }
  }
  return names;
}

bool DeclaresType(const TokenList& tokens, size_t start, size_t qualifier) {
  for (size_t at = start; at < qualifier; ++at) {
    if (tokens[at] == "typedef" || tokens[at] == "=" || tokens[at] == "<" || tokens[at] == "*") return true;
  }
  return false;
}

/// C has no references, so the name becomes a pointer to the array, and each use of it is dereferenced.
void DereferenceUses(const TokenList& tokens, size_t name, size_t from, Editor& editor) {
  int depth = 0;
  for (size_t at = from; at < tokens.size() && depth >= 0; ++at) {
    if (tokens[at] == "{") ++depth;
    if (tokens[at] == "}") --depth;
    if (tokens[at] == tokens[name].text && tokens[at - 1] != "." && tokens[at - 1] != "->")
      editor.Replace(at, fmt::format("(*{})", tokens[name].text));
  }
}

}  // namespace

// `__ubuf__ T a[N];` becomes `typedef T belay_array_7[N];`, and `a` a reference to the core's storage of that type.
void RewriteOnChipArrays(const TokenList& tokens, const DeviceFunction& function, const RewriteSettings& settings,
                         Editor& editor) {
  for (size_t at = function.body; at < tokens[function.body].partner; ++at) {
    const std::optional<detail::Memory> memory = AddressSpaceOf(tokens[at]);
    if (!memory || memory == detail::Memory::kGlobal) continue;
    const size_t start = FindStatementStart(tokens, at);
    if (tokens[start - 1] == "(" || DeclaresType(tokens, start, at)) continue;
    size_t end = 0;
    const std::vector<size_t> names = FindDeclaredObjects(tokens, at, end);
    if (names.empty()) continue;
    if (tokens[end] != ";") editor.Refuse(at, "an on-chip array cannot have an initialiser");
    bool is_dynamic = false;
    for (size_t word = start; word < names.front(); ++word) {
      is_dynamic = is_dynamic || tokens[word] == "extern";
      if (tokens[word] == "static" || tokens[word] == "extern") editor.Erase(word, word + 1);
      if (tokens[word] != "alignas" && tokens[word] != "_Alignas") continue;
      // A typedef takes only this spelling.
      editor.Replace(word, "__attribute__((aligned");
      editor.InsertAfter(tokens[word + 1].partner, "))");
    }
    editor.InsertBefore(start, "typedef ");
    for (const size_t name : names) {
      const std::string type = fmt::format("belay_array_{}", name - function.body);
      editor.Replace(name, type);
      const std::string size = is_dynamic ? "0" : fmt::format("sizeof({})", type);
      if (settings.is_c) {
        editor.InsertAfter(
            end, fmt::format(
                     " static char {1}_site; {1}* const {0} = belay_on_chip_array(&{1}_site, {2}, {3}, _Alignof({1}));",
                     tokens[name].text, type, detail::Index(*memory), size));
        DereferenceUses(tokens, name, end, editor);
      } else {
        editor.InsertAfter(
            end, fmt::format(" auto& {0} = ::belay::detail::OnChipArray<{1}>([] {{}}, {2}, {3}, alignof({1}));",
                             tokens[name].text, type, detail::Index(*memory), size));
      }
    }
  }
}

}  // namespace belay::compiler
