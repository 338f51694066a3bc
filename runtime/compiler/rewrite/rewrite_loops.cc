#include <set>

#include "runtime/compiler/rewrite/rewrite.h"

namespace belay::compiler {
namespace {

bool IsConstant(const TokenList& tokens, size_t open, const std::set<std::string_view>& spellings) {
  return tokens[open].partner == open + 2 && spellings.contains(tokens[open + 1].text);
}

/// Whether the condition has an initialiser, as in `while (Node* node = Next())`.
bool MayDeclare(const TokenList& tokens, size_t open) {
  for (size_t at = open + 1; at < tokens[open].partner; at = tokens.Skip(at)) {
    if (tokens[at - 1].is_identifier() && (tokens[at] == "{" || (tokens[at] == "=" && !tokens.Spells(at, "=="))))
      return true;
  }
  return false;
}

/// A `for` loop with a condition and a step is taken to count, and is left free for the compiler to vectorise.
bool MayWait(const TokenList& tokens, size_t open) {
  const size_t close = tokens[open].partner;
  for (size_t at = open + 1; at < close; at = tokens.Skip(at)) {
    if (tokens[at] == ";" && (tokens[at + 1] == ";" || at + 1 == close) && at != open + 1) return true;
  }
  return tokens[open + 1] == ";" && tokens[open + 2] == ";";
}

}  // namespace

void InjectPolls(const TokenList& tokens, const DeviceFunction& function, const RewriteSettings& settings,
                 Editor& editor) {
  const char* poll = settings.is_c ? "belay_poll()" : "::belay::detail::PollInLoop()";
  const std::string before_body = fmt::format(" if ({}, 0) {{}} else ", poll);
  std::set<size_t> ends_of_do;
  for (size_t at = function.body; at < tokens[function.body].partner; ++at) {
    const size_t open = at + 1;
    if (tokens[at] == "do") {
      const size_t end = SkipStatement(tokens, open);
      ends_of_do.insert(end);
      if (!IsConstant(tokens, end + 1, {"0", "false"})) editor.InsertAfter(at, before_body);
    } else if (tokens[open] != "(" || ends_of_do.contains(at)) {
      continue;
    } else if (tokens[at] == "while" && !IsConstant(tokens, open, {"1", "true"}) && !MayDeclare(tokens, open)) {
      // Before the condition, which may be the read that ends the wait.
      editor.InsertAfter(open, fmt::format("{}, ", poll));
    } else if (tokens[at] == "while" || (tokens[at] == "for" && MayWait(tokens, open))) {
      editor.InsertAfter(tokens[open].partner, before_body);
    }
  }
}

}  // namespace belay::compiler
